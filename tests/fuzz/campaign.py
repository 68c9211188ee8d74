"""Seeds the fuzz targets and runs them, one on each processor. Started by tests/fuzz/run."""
import importlib
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.tools import ROOT, run

BUILD = ROOT / "build-fuzz"


def seed(name):
    corpus = BUILD / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        seeds = importlib.import_module(f"fuzz_{name}").seeds(Path(scratch))
        for number, item in enumerate(seeds):
            data = item if isinstance(item, bytes) else Path(item).read_bytes()
            (corpus / f"seed-{number}").write_bytes(data)
    return corpus


def fuzz(name, seconds):
    result = run(BUILD / f"bin/fuzz_{name}", seed(name), "-seed=1", f"-max_total_time={seconds}",
                 "-timeout=20", f"-artifact_prefix={BUILD}/failures/{name}-",
                 env={"ASAN_SYMBOLIZER_PATH": shutil.which("llvm-symbolizer-22")},
                 status=None, timeout=None)
    if result.returncode:
        print(f"{name}: FAILED\n{result.stderr[-6000:]}", flush=True)
    else:
        runs = re.findall(r"Done (\d+ runs.*)", result.stderr)[-1]
        print(f"{name}: {runs}", flush=True)
    return result.returncode == 0


def main(seconds, *names):
    names = names or [source.stem.removeprefix("fuzz_")
                      for source in sorted(Path(__file__).parent.glob("fuzz_*.c"))]
    (BUILD / "failures").mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda name: fuzz(name, seconds), names))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
