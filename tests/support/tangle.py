"""Builds of tests/programs/tangle."""
import pytest

from support.cache import cached
from support.programs import train
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, run

SOURCES = [PROGRAMS / f"tangle/{name}.cc" for name in ["main", "left", "right"]]
OBJECTS = ["main.o", "left.o", "right.o"]
FLAGS = ["-O2", "-fPIC", "-fno-exceptions"]


@cached("tangle")
def tangle_trained(directory):
    """Holds the instrumented objects, "app" and its train.profdata."""
    run(CLANG, FLAGS, "-fprofile-generate", "-c", SOURCES, cwd=directory)
    run(CLANG, "-fprofile-generate", OBJECTS, "-o", "app", cwd=directory)
    train(directory, "./app")


def profile_flags():
    return [*FLAGS, f"-fprofile-use={tangle_trained() / 'train.profdata'}"]


@cached("tangle")
def tangle_objects(directory, *flags):
    """Holds OBJECTS, compiled with `flags` alone."""
    run(CLANG, flags, "-c", SOURCES, cwd=directory)


def copy_tangle(directory, *flags):
    """Puts OBJECTS, with a profile and the block map, in a test's own directory."""
    source = tangle_objects(*profile_flags(), *MAP_FLAGS, *flags)
    for name in OBJECTS:
        (directory / name).write_bytes((source / name).read_bytes())


@pytest.fixture
def work(tmp_path):
    copy_tangle(tmp_path)
    return tmp_path
