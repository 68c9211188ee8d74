"""The figures behind the threshold for "stale": each object's share of functions without a profile.

Builds the parts of googletest's library separately, with fresh profiles and with spoilt ones.
"""
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.oracle import dumped
from support.programs import GTEST, GTEST_FLAGS, train
from support.tools import CLANGXX, MAP_FLAGS, run

SOURCES = [source for source in sorted(GTEST.glob("src/gtest*.cc")) if source.stem != "gtest-all"]
SOURCES += [GTEST / f"samples/sample{name}.cc" for name in ["1", "2", "1_unittest", "2_unittest"]]
OBJECTS = [source.stem + ".o" for source in SOURCES]


def compile_all(directory, *flags):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda source: run(CLANGXX, GTEST_FLAGS, "-w", flags, "-c", source,
                                         cwd=directory), SOURCES))


def report(label, directory, profile):
    compile_all(directory, f"-fprofile-use={profile}", MAP_FLAGS)
    summaries = [dumped(directory / name, "-f")["summary"] for name in OBJECTS]
    missing = sum(summary["functions_unprofiled"] for summary in summaries)
    functions = sum(summary["functions"] for summary in summaries)
    worst = max(summary["functions_unprofiled"] / summary["functions"] for summary in summaries)
    named = sum(summary["status"] in ("stale", "unprofiled") for summary in summaries)
    print(f"{label}: {missing} of {functions} functions lack a profile, at worst {worst:.1%} of "
          f"an object; {named} of {len(OBJECTS)} objects are stale or unprofiled", flush=True)


def spoilt(directory, profile, every):
    """Gives one function in `every` another hash, as an edit to its control flow would."""
    records = run("llvm-profdata-22", "merge", "--text", "-o", "-", profile).stdout.split("\n\n")
    records[::every] = [re.sub(r"(# Func Hash:\n)\d+", r"\g<1>12345", record)
                        for record in records[::every]]
    (directory / "spoilt.txt").write_text("\n\n".join(records))
    run("llvm-profdata-22", "merge", "-o", "spoilt.profdata", "spoilt.txt", cwd=directory)
    return directory / "spoilt.profdata"


with tempfile.TemporaryDirectory() as name:
    work = Path(name)
    for kind, flag in [("front-end", "-fprofile-instr-generate"), ("IR", "-fprofile-generate")]:
        compile_all(work, flag)
        run(CLANGXX, flag, OBJECTS, "-o", "trainer", cwd=work)
        fresh = train(work, "./trainer")
        report(f"fresh {kind} profile", work, fresh)
    for step in [20, 3]:
        report(f"one function in {step} changed", work, spoilt(work, fresh, step))
