"""What pgometa-cc adds to GCC's compile of Duktape, and how true the counts in the result are."""
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import measure_at_once, target
from support.cache import cached
from support.duktape import DUKTAPE, FLAGS
from support.edited import WRAPPER
from support.gcc import GCC, copy_training
from support.tools import ROOT, pgodump, pgodump_json, run

EXAMPLE = ROOT / "docs/examples/duktape"
SOURCES = ["duktape.c", "main.c"]
WORKLOAD = (EXAMPLE / "numeric.js").read_text()


@cached()
def trained(directory, compiler, workload):
    for source in [DUKTAPE / "duktape.c", EXAMPLE / "main.c"]:
        shutil.copy(source, directory)
    run(compiler, FLAGS, "-fprofile-generate", "-c", SOURCES, cwd=directory)
    run(compiler, "-fprofile-generate", "duktape.o", "main.o", "-lm", "-o", "app", cwd=directory)
    run("./app", input=workload, cwd=directory)


def compare_times(directories):
    for debug in [[], ["-g"]]:
        command = [GCC, FLAGS, debug, "-fprofile-use", "-c", "duktape.c"]
        label = " ".join(["Duktape", *debug])
        rounds = measure_at_once(
            {label: command, f"{label}, through pgometa-cc": [WRAPPER, command]}, directories,
            runs=7)
        ratio = statistics.median(ours.cpu_seconds / plain.cpu_seconds for plain, ours in rounds)
        target("percent of CPU time added", 100 * (ratio - 1), at_most=4)


def compare_counts(directory):
    run(WRAPPER, GCC, FLAGS, "-fprofile-use", "-c", SOURCES, cwd=directory)
    run(WRAPPER, GCC, "duktape.o", "main.o", "-lm", "-o", "app", cwd=directory)
    pgodump("record", "-o", "trace", "--", "./app", input=WORKLOAD, cwd=directory)
    report = pgodump_json("accuracy", "--no-blocks", "app", "trace", cwd=directory)
    ran = [function for function in report["functions"] if function["true_entry_count"]]
    exact = sum(function["entry_count"] == function["true_entry_count"] for function in ran)
    target("block overlap", report["metrics"]["block_overlap"], at_least=0.88)
    target(f"share of the {len(ran)} functions that ran whose entry count is exact",
           exact / len(ran), at_least=0.98)


def main():
    with tempfile.TemporaryDirectory() as name:
        directories = [copy_training(trained(GCC, WORKLOAD), Path(name) / side)
                       for side in ["plain", "wrapped"]]
        compare_counts(directories[1])
        compare_times(directories)


if __name__ == "__main__":
    main()
