"""pgodump remarks against llvm-remarkutil count, on 500 MB of googletest's remarks."""
import tempfile
from pathlib import Path

from measure import measure, target
from support.remark_builds import gtest_remarks
from support.tools import PGODUMP

SIZE = 500 * 1000 * 1000


def write_copies(path):
    """Each copy has functions and files of its own, as the parts of a large program have."""
    record = (gtest_remarks("gtest-all.cc") / "part.opt.yaml").read_bytes()
    with open(path, "wb") as big:
        for copy in range(SIZE // len(record) + 1):
            big.write(record.replace(b"7testing", b"7test%03d" % copy)
                      .replace(b"/googletest/", b"/project%03d/" % copy))


def main():
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "big.opt.yaml"
        write_copies(path)
        ours = measure("pgodump remarks", PGODUMP, "remarks", path)
        peer = measure("llvm-remarkutil count", "llvm-remarkutil-22", "count", "--parser=yaml",
                       "--group-by=total", path, runs=1)
    target("times as fast as llvm-remarkutil", peer.seconds / ours.seconds, at_least=3)
    target("megabytes", ours.megabytes, at_most=100)


if __name__ == "__main__":
    main()
