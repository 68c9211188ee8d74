"""Small instrumentation profiles of each kind, and what their compilers' tools read in them."""
import re

from support.cache import cached
from support.programs import WORDS_SOURCES
from support.tools import PROGRAMS, run

# LLVM's version, the kind of profile, and further flags.
CLANG_PROFILES = [
    (14, "ir"), (14, "front-end"), (19, "ir"), (19, "front-end"), (22, "ir"), (22, "cs-ir"),
    (22, "front-end", "-fcoverage-mapping", "-fcoverage-mcdc"),
    (22, "ir", "-mllvm", "-pgo-temporal-instrumentation")]


@cached("traced/awkward.c")
def clang_trained(directory, version, kind, *flags):
    """Holds train.profdata. The program makes indirect calls, which gives it value profiles."""
    def train(*instrumentation):
        run(f"clang-{version}", "-O1", instrumentation, flags, PROGRAMS / "traced/awkward.c",
            cwd=directory)
        raw = directory / f"{len(instrumentation)}.profraw"
        run("./a.out", cwd=directory, env={"LLVM_PROFILE_FILE": raw})
        run(f"llvm-profdata-{version}", "merge", "-o", "train.profdata",
            sorted(directory.glob("*.profraw")), cwd=directory)

    train("-fprofile-instr-generate" if kind == "front-end" else "-fprofile-generate")
    if kind == "cs-ir":
        train("-fprofile-use=train.profdata", "-fcs-profile-generate")


def clang_profile(*recipe):
    return clang_trained(*recipe) / "train.profdata"


@cached("words")
def gcc_trained(directory):
    """Holds a .gcda file for each source of "words", from two runs."""
    run("gcc", "-O1", "-fprofile-generate", "-c", WORDS_SOURCES, cwd=directory)
    run("gcc", "-fprofile-generate", sorted(directory.glob("*.o")), cwd=directory)
    for _ in range(2):
        run("./a.out", cwd=directory)


def llvm_records(profile):
    """The counters of each (name, hash), as llvm-profdata gives them."""
    text = run("llvm-profdata-22", "merge", "--text", profile, "-o", "-").stdout
    found = re.findall(r"^(.+)\n# Func Hash:\n(\d+)\n# Num Counters:\n\d+\n"
                       r"# Counter Values:\n((?:\d+\n)+)", text, re.M)
    return {(name, int(digest)): [int(count) for count in counts.split()]
            for name, digest, counts in found}


def gcov_records(gcda):
    """The arc counters of each (ident, checksum), as gcov-dump gives them."""
    records = {}
    text = run("gcov-dump", "-l", gcda.name, cwd=gcda.parent).stdout
    for function in text.split(":FUNCTION ident=")[1:]:
        ident, checksum = re.match(r"(\d+),.*cfg_checksum=(\w+)", function).groups()
        rows = re.search(r"COUNTERS arcs.*\n((?:\S+ +\d+: [\d ]+\n)*)", function)[1]
        records[int(ident), int(checksum, 16)] = [
            int(count) for row in rows.splitlines() for count in row.split(":")[-1].split()]
    return records
