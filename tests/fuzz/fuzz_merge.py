from support.programs import train, words_objects, words_optimized
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run
from support.twins import TWINS_INPUTS, twins_objects

LAZY, LINKED, GENERATED, PLACED = 1, 3, 4, 8
WORDS = ["main.o", "source.o", "print.o", "table.o", "hash.o"]


def packed(directory, objects, flags, *link_flags):
    run(CLANGXX, objects, link_flags, "-shared", "-nostdlib", "-o", directory / "app")
    files = [path.read_bytes() for path in [directory / "app", *objects]]
    return b"".join(len(file).to_bytes(3, "little") + bytes([flags]) + file for file in files)


def with_taken_addresses(directory):
    """Objects whose .llvm_addrsig names a function that has lost its profile."""
    sources = [PROGRAMS / f"varied/{name}.c" for name in ["main", "work", "odd"]]
    flags = ["-O2", "-w", "-fPIC", "-DINDIRECT", "-faddrsig", "-mllvm", "-disable-vp"]
    run(CLANG, flags, "-fprofile-generate", sources, "-o", "trainer", cwd=directory)
    run(CLANG, flags, f"-fprofile-use={train(directory, './trainer')}", MAP_FLAGS, "-DEDITED", "-c",
        sources, cwd=directory)
    return [directory / f"{source.stem}.o" for source in sources]


def seeds(directory):
    words = [words_optimized() / name for name in WORDS]
    probed = [words_objects("-fpseudo-probe-for-profiling") / name for name in WORDS[:2]]
    twins = [twins_objects("-ffunction-sections") / name for name in TWINS_INPUTS[-3:]]
    return [packed(directory, words, LINKED, "-fuse-ld=gold"),
            packed(directory, words, LAZY | GENERATED, "-fuse-ld=gold", "-s"),
            packed(directory, probed, LINKED | PLACED, "-fuse-ld=lld"),
            packed(directory, twins, LINKED, "-fuse-ld=gold", "-Wl,--icf=all"),
            packed(directory, twins, LINKED, "-fuse-ld=gold", "-s"),
            packed(directory, with_taken_addresses(directory), LINKED, "-fuse-ld=lld")]
