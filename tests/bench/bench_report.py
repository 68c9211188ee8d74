"""pgodump report on the large program, against llvm-readobj printing its block map."""
import tempfile
import time
from pathlib import Path

from large import large_binary
from measure import measure, target
from support.browser import Browser
from support.tools import PGODUMP


def main():
    binary = large_binary()
    with tempfile.TemporaryDirectory() as directory:
        page = Path(directory) / "report.html"
        ours = measure("pgodump report", PGODUMP, "report", "-o", page, binary)
        peer = measure("llvm-readobj --bb-addr-map", "llvm-readobj-22", "--bb-addr-map", binary)
        assert "functions, the coldest first" not in page.read_text()
        target("share of llvm-readobj's time", ours.seconds / peer.seconds, at_most=0.2)
        target("megabytes in the page", page.stat().st_size / 1e6, at_most=10)
        with Browser() as browser:
            start = time.monotonic()
            browser.open(page)
            target("seconds until Chromium can search it", time.monotonic() - start, at_most=2)
            browser.type("#functions input", "main")
            assert browser.texts("#functions td")[0] == "main"


if __name__ == "__main__":
    main()
