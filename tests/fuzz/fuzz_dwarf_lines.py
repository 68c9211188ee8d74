from support.discriminator_builds import FS, PROBES
from support.tools import CLANG, PROGRAMS, run

VARIANTS = [FS, PROBES, ["-gdwarf-2"], ["-gdwarf-4"], ["-g", "-gdwarf64"],
            ["-g", "--target=powerpc64-linux-gnu"]]


def seeds(directory):
    tables = []
    for flags in VARIANTS:
        run(CLANG, "-O2", flags, "-c", PROGRAMS / "inlining/other.c", cwd=directory)
        run("llvm-objcopy-22", "--dump-section=.debug_line=table", "other.o", cwd=directory)
        tables.append((directory / "table").read_bytes())
    return tables
