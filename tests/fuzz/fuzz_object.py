from support.programs import words_objects, words_optimized
from support.targets import CREL_FLAGS, TARGETS, cross_built
from support.tools import run


def seeds(directory):
    words = words_optimized()
    for method in ["zlib", "zstd"]:
        run("llvm-objcopy-22", f"--compress-sections=.llvm_bb_addr_map={method}",
            words / "table.o", directory / method)
    return [words / "app", words / "main.o", *directory.iterdir(),
            words_objects("-g1", "-fpseudo-probe-for-profiling") / "main.o",
            words_optimized(*CREL_FLAGS) / "table.o",
            *(cross_built(triple) / "flow.o" for triple in TARGETS)]
