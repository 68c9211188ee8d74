"""Duktape, a JavaScript engine in one C file of about 800 functions, built with a profile."""
from pathlib import Path

from support.cache import cached
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, run

DUKTAPE = Path("/usr/share/duktape")
SOURCES = [DUKTAPE / "duktape.c", PROGRAMS / "script/main.c"]
FLAGS = ["-O2", f"-I{DUKTAPE}"]


@cached("script")
def duktape_trained(directory):
    """Holds the instrumented "app" and its train.profdata."""
    run(CLANG, FLAGS, "-fprofile-generate", SOURCES, "-lm", "-o", "app", cwd=directory)
    run("./app", input=(PROGRAMS / "script/train.js").read_text(), cwd=directory,
        env={"LLVM_PROFILE_FILE": "train.profraw"})
    run("llvm-profdata-22", "merge", "-o", "train.profdata", "train.profraw", cwd=directory)


@cached("script")
def duktape_optimized(directory, *flags):
    """Holds duktape.o, main.o and "app", with the profile and the block map. Takes a minute."""
    profile = duktape_trained() / "train.profdata"
    run(CLANG, FLAGS, f"-fprofile-use={profile}", MAP_FLAGS, flags, "-c", SOURCES, cwd=directory)
    run(CLANG, flags, "duktape.o", "main.o", "-lm", "-o", "app", cwd=directory)
