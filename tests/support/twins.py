"""Builds of tests/programs/twins, whose files and static functions share their names."""
import shutil

from support.cache import cached
from support.programs import train
from support.tools import CLANGXX, MAP_FLAGS, PROGRAMS, run

TWINS_UNITS = [f"d{number}/u" for number in range(6)]
TWINS_INPUTS = [f"{unit}.o" for unit in TWINS_UNITS] + ["main.o"]


def compile_twins(directory, *flags):
    sources = PROGRAMS / "twins"
    for number, unit in enumerate(TWINS_UNITS):
        (directory / unit).parent.mkdir()
        shutil.copy(sources / "unit.cc", directory / f"{unit}.cc")
        run(CLANGXX, "-O2", flags, f"-I{sources}", f"-DUNIT={number}", "-c", f"{unit}.cc",
            "-o", f"{unit}.o", cwd=directory)
    run(CLANGXX, "-O2", flags, "-c", sources / "main.cc", cwd=directory)


@cached("twins")
def twins_trained(directory):
    compile_twins(directory, "-fprofile-generate")
    run(CLANGXX, "-fprofile-generate", TWINS_INPUTS, "-o", "app", cwd=directory)
    train(directory, "./app")


@cached("twins")
def twins_objects(directory, *flags):
    """Holds TWINS_INPUTS, with a fresh profile and the block map."""
    compile_twins(directory, f"-fprofile-use={twins_trained()}/train.profdata", MAP_FLAGS, flags)
