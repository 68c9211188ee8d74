"""Programs built with each kind of discriminator."""
from support.cache import cached
from support.duktape import DUKTAPE
from support.programs import GTEST, GTEST_FLAGS
from support.tools import CLANG, CLANGXX, PROGRAMS, run

PLAIN = ("-g", "-fdebug-info-for-profiling")
FS = (*PLAIN, "-mllvm", "-enable-fs-discriminator")
IMPROVED = (*FS, "-mllvm", "-improved-fs-discriminator")
PROBES = ("-g", "-fpseudo-probe-for-profiling")
BLOCKS = "-fbasic-block-address-map"


@cached()
def gtest_part(directory, *flags):
    """Holds part.o and part.so: a part of googletest into which much of libstdc++ is inlined."""
    run(CLANGXX, GTEST_FLAGS, flags, "-fPIC", "-c", GTEST / "src/gtest-filepath.cc", "-o", "part.o",
        cwd=directory)
    run(CLANGXX, "-shared", "part.o", "-o", "part.so", cwd=directory)


@cached("unrolled.c")
def unrolled(directory, *flags):
    """Holds unrolled.o."""
    run(CLANG, "-O2", flags, "-c", PROGRAMS / "unrolled.c", cwd=directory)


@cached()
def duktape(directory, *flags):
    """Holds duktape.so, a JavaScript engine. Takes half a minute."""
    run(CLANG, "-O2", flags, "-fPIC", "-shared", DUKTAPE / "duktape.c", "-o", "duktape.so",
        cwd=directory)
