"""The README's first command, with the pgometa under test."""
import re

from support.oracle import dumped, ours, theirs
from support.tools import BUILD, ROOT, run, sanitizer_preload


def test_googletest_example(tmp_path):
    result = run(ROOT / "docs/examples/googletest.sh", BUILD, tmp_path, env=sanitizer_preload())
    sound, missed = result.stdout.split("== Link again")
    assert "applied to 100.0% of the code" in sound and "0 errors, 0 warnings" in sound
    assert re.search(r"unprofiled .* sample2_unittest\.o", missed)
    assert re.fullmatch("warning: app-missed: unprofiled-input: sample2_unittest.o: .*\n",
                        result.stderr)
    assert ours(tmp_path / "app") == theirs(tmp_path / "app")
    assert dumped(tmp_path / "app", "--call-graph")["call_graph"]
