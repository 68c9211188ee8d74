"""What pgometa-link adds to lld, beside what the plugin adds to ld.bfd."""
import tempfile
from pathlib import Path

from large import large_inputs
from measure import measure_in_turn, target
from support.linking import plugin
from support.tools import CLANG, LAUNCHER

with tempfile.TemporaryDirectory() as name:
    directory = Path(name)
    link = [CLANG, large_inputs(), "-o", directory / "app"]
    bfd, checked_bfd, _, lld, launcher = measure_in_turn({
        "ld.bfd": [link, "-fuse-ld=bfd"],
        "ld.bfd, plugin": [link, "-fuse-ld=bfd", plugin()],
        "lld": [link, "-fuse-ld=lld"],
        "lld with a map": [link, "-fuse-ld=lld", f"-Wl,-Map={directory}/map"],
        "pgometa-link on lld": [LAUNCHER, link, "-fuse-ld=lld"]}, runs=9)

for unit in ["seconds", "cpu_seconds"]:
    ours = getattr(launcher, unit) - getattr(lld, unit)
    theirs = getattr(checked_bfd, unit) - getattr(bfd, unit)
    print(f"{unit}: pgometa-link adds {ours:.3f}, the plugin {theirs:.3f}")
    if theirs > 0:
        target(f"pgometa-link's added {unit} over the plugin's", ours / theirs, at_most=1.5)
