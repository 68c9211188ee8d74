"""The small programs of tests/programs/traced, trained on one run and built with the profile."""
from support.cache import cached
from support.programs import train
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run

TRACED = PROGRAMS / "traced"
# Left alone, clang inlines small helpers before it counts, as it cannot do with large ones.
FLAGS = ["-O2", "-mllvm", "-disable-preinline"]
TRAINING = {"coin.c": ("1200", "4"), "loops.c": ("marathon",)}


def compile_command(source):
    return [CLANGXX if source.endswith(".cc") else CLANG, *FLAGS, str(TRACED / source)]


def line_of(source, comment):
    text = (TRACED / source).read_text()
    return text.count("\n", 0, text.index(f"/* {comment} */")) + 1


@cached("traced")
def traced_trained(directory, source, arguments):
    run(compile_command(source), "-fprofile-generate", "-fprofile-update=atomic", "-o", "app",
        cwd=directory)
    train(directory, "./app", *arguments)


def profile_of(source, arguments=None):
    return traced_trained(source, TRAINING.get(source, ()) if arguments is None else arguments) / (
        "train.profdata")


@cached("traced")
def traced_built(directory, source, *flags):
    run(compile_command(source), MAP_FLAGS, "-g", flags, "-o", "app", cwd=directory)


def optimized(source, *flags, arguments=None):
    """The program, with the block map and debug information."""
    return traced_built(source, f"-fprofile-use={profile_of(source, arguments)}", *flags) / "app"
