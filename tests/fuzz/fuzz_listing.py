from support.programs import words_optimized
from support.targets import TARGETS, cross_built


def seeds(directory):
    return [words_optimized() / "app", words_optimized("-fsplit-machine-functions") / "main.o",
            *(path for triple in TARGETS for path in sorted(cross_built(triple).glob("flow*")))]
