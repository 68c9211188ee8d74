"""pgodump remarks against llvm-remarkutil count, on googletest's remarks repeated to 500 MB."""
import tempfile
from pathlib import Path

from measure import measure, target
from support.remark_builds import gtest_remarks
from support.tools import PGODUMP

SIZE = 500 * 1000 * 1000


def main():
    record = (gtest_remarks("gtest-all.cc") / "part.opt.yaml").read_bytes()
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "big.opt.yaml"
        with open(path, "wb") as big:
            big.writelines([record] * (SIZE // len(record) + 1))
        ours = measure("pgodump remarks", PGODUMP, "remarks", path)
        peer = measure("llvm-remarkutil count", "llvm-remarkutil-22", "count", "--parser=yaml",
                       "--group-by=total", path, runs=1)
    target("times as fast as llvm-remarkutil", peer.seconds / ours.seconds, at_least=3)
    target("megabytes", ours.megabytes, at_most=100)


if __name__ == "__main__":
    main()
