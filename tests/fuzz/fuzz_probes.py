from support.elf import section_bytes
from support.tools import CLANG, PROGRAMS, run


def seeds(directory):
    found = []
    for compiler in [["clang-14"], [CLANG], [CLANG, "-mllvm", "-enable-fs-discriminator"]]:
        run(compiler, "-O2", "-g", "-fpseudo-probe-for-profiling", "-c", PROGRAMS / "words/table.c",
            cwd=directory)
        found += [section_bytes(directory / "table.o", name)
                  for name in [".pseudo_probe", ".pseudo_probe_desc"]]
    return found
