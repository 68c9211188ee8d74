"""The program "edited", trained, and compiled through pgometa-cc."""
import shutil

from support.cache import cached
from support.tools import BUILD, CLANG, PROGRAMS, run

WRAPPER = BUILD / "bin/pgometa-cc"
COMPILER_LINKS = BUILD / "lib/pgometa/bin"
PROBE_CACHE = {"XDG_CACHE_HOME": BUILD}
SOURCES = ["main.c", "work.c"]
USE = ["-O2", "-fprofile-use=app.profdata"]
GENERATE = {"ir": "-fprofile-generate", "front-end": "-fprofile-instr-generate"}


def wrapped(directory, *arguments, env=None, **options):
    return run(WRAPPER, arguments, cwd=directory, env={**PROBE_CACHE, **(env or {})}, **options)


def train_in(directory, compiler, *arguments, merge=()):
    """Builds and runs an instrumented program there, and leaves app.profdata."""
    run(compiler, "-O2", arguments, "-o", "trainer", cwd=directory)
    run("./trainer", cwd=directory, env={"LLVM_PROFILE_FILE": "app.profraw"})
    run(f"llvm-profdata-{compiler.split('-')[-1]}", "merge", merge, "-o", "app.profdata",
        "app.profraw", cwd=directory)
    for name in ["trainer", "app.profraw"]:
        (directory / name).unlink()


@cached("edited")
def edited_trained(directory, kind, compiler):
    shutil.copytree(PROGRAMS / "edited", directory, dirs_exist_ok=True)
    train_in(directory, compiler, GENERATE[kind], SOURCES)


def edited_in(directory, kind="ir", compiler=CLANG):
    """Copies the sources and their app.profdata there."""
    shutil.copytree(edited_trained(kind, compiler), directory, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns(".complete"))
    return directory
