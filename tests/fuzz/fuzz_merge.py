from support.programs import words_objects, words_optimized
from support.tools import CLANGXX, run
from support.twins import TWINS_INPUTS, twins_objects

LAZY, LINKED, GENERATED, PLACED = 1, 3, 4, 8
WORDS = ["main.o", "source.o", "print.o", "table.o", "hash.o"]


def packed(directory, objects, flags, *link_flags):
    run(CLANGXX, objects, link_flags, "-shared", "-nostdlib", "-o", directory / "app")
    files = [path.read_bytes() for path in [directory / "app", *objects]]
    return b"".join(len(file).to_bytes(3, "little") + bytes([flags]) + file for file in files)


def seeds(directory):
    words = [words_optimized() / name for name in WORDS]
    probed = [words_objects("-fpseudo-probe-for-profiling") / name for name in WORDS[:2]]
    twins = [twins_objects("-ffunction-sections") / name for name in TWINS_INPUTS[-3:]]
    return [packed(directory, words, LINKED, "-fuse-ld=gold"),
            packed(directory, words, LAZY | GENERATED, "-fuse-ld=gold", "-s"),
            packed(directory, probed, LINKED | PLACED, "-fuse-ld=lld"),
            packed(directory, twins, LINKED, "-fuse-ld=gold", "-Wl,--icf=all"),
            packed(directory, twins, LINKED, "-fuse-ld=gold", "-s")]
