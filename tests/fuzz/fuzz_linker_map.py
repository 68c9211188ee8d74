from support.tangle import OBJECTS, copy_tangle
from support.tools import CLANG, run

LINKERS = ["lld", "mold"]


def seeds(directory):
    copy_tangle(directory, "-ffunction-sections")
    for linker in LINKERS:
        run(CLANG, f"-fuse-ld={linker}", "-shared", "-nostdlib", OBJECTS, f"-Wl,-Map={linker}",
            cwd=directory)
    return [(directory / linker).read_bytes() for linker in LINKERS]
