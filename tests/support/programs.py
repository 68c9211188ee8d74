"""Real programs, built from source with and without a profile."""
from pathlib import Path

from support.cache import cached
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run

WORDS_SOURCES = sorted((PROGRAMS / "words").glob("*.c"))
# What a link of "words" takes, in a directory from words_objects. unused.o stays in the archive.
WORDS_INPUTS = ["main.o", "source.o", "print.o", "libwords.a"]
WORDS_MEMBERS = ["table.o", "hash.o", "unused.o"]

GTEST = Path("/usr/src/googletest/googletest")
GTEST_FLAGS = ["-O2", f"-I{GTEST}", f"-I{GTEST}/include"]
GTEST_SOURCES = [GTEST / name for name in [
    "src/gtest-all.cc", "src/gtest_main.cc", "samples/sample1.cc", "samples/sample2.cc",
    "samples/sample1_unittest.cc", "samples/sample2_unittest.cc"]]
GTEST_OBJECTS = [source.stem + ".o" for source in GTEST_SOURCES]


def train(directory, program, *arguments):
    """Runs an instrumented program and leaves its profile in directory/train.profdata."""
    run(program, *arguments, cwd=directory, env={"LLVM_PROFILE_FILE": directory / "train.profraw"})
    run("llvm-profdata-22", "merge", "-o", "train.profdata", "train.profraw", cwd=directory)
    return directory / "train.profdata"


@cached("words")
def words_trained(directory, instrumentation):
    """Holds the instrumented "app" and its train.profdata."""
    run(CLANG, "-O2", instrumentation, WORDS_SOURCES, "-o", "app", cwd=directory)
    train(directory, "./app")


def words_profile(instrumentation="-fprofile-generate"):
    return words_trained(instrumentation) / "train.profdata"


@cached("words")
def words_objects(directory, *flags):
    """Holds every object compiled with -O2 and `flags`, libwords.a, and "app", linked plainly."""
    run(CLANG, "-O2", flags, "-c", WORDS_SOURCES, cwd=directory)
    run("ar", "rcs", "libwords.a", WORDS_MEMBERS, cwd=directory)
    run(CLANG, flags, WORDS_INPUTS, "-o", "app", cwd=directory)


def words_optimized(*flags):
    """As words_objects, with a fresh profile and the block map."""
    return words_objects(f"-fprofile-use={words_profile()}", *MAP_FLAGS, *flags)


@cached()
def gtest_trained(directory, instrumentation):
    """Holds googletest with two of its samples, instrumented, as "app", and its train.profdata."""
    run(CLANGXX, GTEST_FLAGS, instrumentation, GTEST_SOURCES, "-o", "app", cwd=directory)
    train(directory, "./app")


@cached()
def gtest_objects(directory, *flags):
    """Holds GTEST_OBJECTS compiled with `flags`, and "app", linked plainly. Takes 15 seconds."""
    run(CLANGXX, GTEST_FLAGS, flags, "-c", GTEST_SOURCES, cwd=directory)
    run(CLANGXX, flags, GTEST_OBJECTS, "-o", "app", cwd=directory)


def gtest_optimized():
    """As gtest_objects, with a fresh profile, the block map and debug information."""
    profile = gtest_trained("-fprofile-generate") / "train.profdata"
    return gtest_objects(f"-fprofile-use={profile}", *MAP_FLAGS, "-g")
