from support.discriminator_builds import BLOCKS, FS, PLAIN, PROBES
from support.tools import CLANG, PROGRAMS, run

VARIANTS = [FS, PROBES, [*PLAIN, "-gdwarf-4", "-ffunction-sections"], [*PLAIN, "-gz=zstd"],
            [*PLAIN, "-Wa,--crel,--allow-experimental-crel"]]


def seeds(directory):
    for number, flags in enumerate(VARIANTS):
        run(CLANG, "-O2", BLOCKS, flags, "-fPIC", "-c", PROGRAMS / "inlining/main.c",
            "-o", f"{number}.o", cwd=directory)
    run("ld.lld-22", "-shared", "0.o", "-o", "linked", cwd=directory)
    return sorted(directory.iterdir())
