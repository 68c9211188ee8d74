"""Programs built by GCC. $PGOMETA_TEST_GCC names another native GCC than Debian's."""
import os
import shutil

from support.cache import cached
from support.programs import WORDS_MEMBERS
from support.tools import BUILD, PROGRAMS, run

GCC = os.environ.get("PGOMETA_TEST_GCC", "gcc")
GXX = "g++".join(GCC.rsplit("gcc", 1))
CROSS_GXX = "aarch64-linux-gnu-g++"
SPECS = f"-specs={BUILD}/lib/pgometa/gcc.specs"
FILTER = BUILD / "lib/pgometa/gcc.specs.d/pgometa-as"

WORDS_NAMES = sorted(source.name for source in (PROGRAMS / "words").glob("*.c"))
# A replacement in hash.c that changes the control flow of hash_word().
HASH_WORD_EDIT = ("while (*word)", "if (!*word)\n\t\t__builtin_abort();\n\twhile (*word)")


def copy_training(trained, directory):
    """The sources and their .gcda files. GCC names static functions by their relative paths."""
    directory.mkdir(exist_ok=True)
    for file in trained.iterdir():
        if file.suffix in [".c", ".cc", ".h", ".gcda"]:
            shutil.copy(file, directory)
    return directory


@cached("gcc/shapes.cc")
def shapes_trained(directory, compiler, *flags):
    shutil.copy(PROGRAMS / "gcc/shapes.cc", directory)
    run(compiler, "-O2", flags, "-fprofile-generate", "-c", "shapes.cc", cwd=directory)
    run(compiler, "-fprofile-generate", "shapes.o", "-o", "app", cwd=directory)
    emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"] if compiler == CROSS_GXX else []
    run(emulator, "./app", cwd=directory)


@cached("words")
def words_trained(directory, compiler):
    shutil.copytree(PROGRAMS / "words", directory, dirs_exist_ok=True)
    run(compiler, "-O2", "-fprofile-generate", "-c", WORDS_NAMES, cwd=directory)
    run("ar", "rcs", "libwords.a", WORDS_MEMBERS, cwd=directory)
    run(compiler, "-fprofile-generate", "main.o", "source.o", "print.o", "libwords.a", "-o", "app",
        cwd=directory)
    run("./app", cwd=directory)
