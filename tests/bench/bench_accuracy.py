"""pgodump accuracy, beside the tools that only print or only read its inputs."""
import random
import re
import tempfile
from pathlib import Path

from measure import measure, target
from support.cache import cached
from support.duktape import duktape_optimized
from support.scoring import record
from support.stepping import step_through
from support.tools import PGODUMP, PROGRAMS
from support.trace_formats import branch_stacks, perf_trace

WORKLOAD = (PROGRAMS / "script/train.js").read_text()
GIGABYTE = 10**9


@cached("script")
def perf_scripts(directory, app):
    """Holds "large", a gigabyte of a short run's branch stacks in random order, and "small"."""
    steps = step_through(app, input=WORKLOAD.replace("2000", "100").replace("(18)", "(12)"))
    lines = perf_trace(app, steps.bias, branch_stacks(steps), "ip,brstack").splitlines(True)
    events = "".join(line for line in lines if "PERF_RECORD" in line)
    # perf may print a symbol after the address, which llvm-profgen refuses.
    samples = [re.sub(r"^(\s*\w+) (?!0x)\S+", r"\1", line) for line in lines
               if "PERF_RECORD" not in line]
    generator = random.Random(1)
    for name, size in [("small", GIGABYTE // 10), ("large", GIGABYTE)]:
        with open(directory / name, "w") as file:
            file.write(events)
            while file.tell() < size:
                file.writelines(generator.choices(samples, k=1000))


def compare_on_callgrind(app, scratch):
    trace = record(scratch / "trace", app, input=WORKLOAD)
    ours = measure("pgodump accuracy, callgrind", PGODUMP, "accuracy", app, trace)
    measure("the same, as JSON", PGODUMP, "accuracy", "--format=json", app, trace)
    printers = [measure("llvm-readobj-22 --bb-addr-map", "llvm-readobj-22", "--bb-addr-map", app),
                measure("callgrind_annotate", "callgrind_annotate", "--auto=no", trace)]
    target("time against printing both inputs",
           ours.seconds / sum(cost.seconds for cost in printers), at_most=0.5)


def compare_on_perf(app, scratch):
    scripts = perf_scripts(app)
    small = measure("pgodump accuracy, 100 MB of perf script", PGODUMP, "accuracy", app,
                    scripts / "small")
    ours = measure("pgodump accuracy, 1 GB", PGODUMP, "accuracy", app, scripts / "large")
    theirs = measure("llvm-profgen-22 --skip-symbolization, 1 GB", "llvm-profgen-22",
                     f"--binary={app}", f"--perfscript={scripts / 'large'}",
                     "--skip-symbolization", f"--output={scratch / 'profile'}")
    assert (scratch / "profile").stat().st_size > 10000, "llvm-profgen found no samples"
    target("speed against llvm-profgen", theirs.seconds / ours.seconds, at_least=5)
    target("memory for ten times the samples", ours.megabytes / small.megabytes, at_most=1.1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for compare in [compare_on_callgrind, compare_on_perf]:
            compare(duktape_optimized("-g") / "app", Path(temporary))
