"""Builds that leave optimisation records."""
from support.cache import cached
from support.programs import GTEST, GTEST_FLAGS, train
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run

SOURCES = sorted((PROGRAMS / "inlining").glob("*.c"))
RECORD = "-fsave-optimization-record"
ANNOTATIONS = ["-annotate-inline-phase", "-annotate-sample-profile-inline-phase"]
ANNOTATE = tuple(word for option in ANNOTATIONS for word in ["-mllvm", option])
ANNOTATE_LINK = [f"-Wl,-plugin-opt={option}" for option in ANNOTATIONS]


@cached("inlining")
def inlining_trained(directory):
    run(CLANG, "-O2", "-fprofile-generate", SOURCES, "-o", "app", cwd=directory)
    train(directory, "./app")


@cached("inlining")
def inlining(directory, *flags):
    """Holds "app", its objects in objects/, and the records of both."""
    flags = ["-O2", "-g", RECORD, *flags]
    (directory / "objects").mkdir()
    run(CLANG, flags, "-c", SOURCES, cwd=directory / "objects")
    is_lto = any(flag.startswith("-flto") for flag in flags)
    for_lto = ["-Wl,--lto-basic-block-address-map,-plugin-opt=-pgo-analysis-map=all",
               ANNOTATE_LINK if ANNOTATIONS[0] in flags else []]
    run(CLANG, flags, for_lto if is_lto else [], "-fuse-ld=lld",
        "objects/main.o", "objects/other.o", "-o", "app", cwd=directory)


def inlining_optimized(*flags):
    """As inlining, with a profile, the block map and annotated pass names."""
    profile = inlining_trained() / "train.profdata"
    return inlining(f"-fprofile-use={profile}", "-fdiagnostics-show-hotness", *MAP_FLAGS, *ANNOTATE,
                    *flags)


@cached()
def gtest_remarks(directory, source):
    """Holds every pass's remarks on a source file of googletest, in part.opt.yaml."""
    run(CLANGXX, GTEST_FLAGS, "-g", RECORD, ANNOTATE, "-c", GTEST / "src" / source, "-o", "part.o",
        cwd=directory)
