"""The README's first command, with the pgometa under test."""
import re

import pytest

from support.oracle import ours, theirs
from support.tools import BUILD, ROOT, run


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
def test_googletest_example(compiler, tmp_path):
    result = run(ROOT / "docs/examples/googletest.sh", BUILD, tmp_path, compiler)
    sound, edited = result.stdout.split("add an 'if'")
    assert "100.0% of the profile's weight was applied" in sound
    assert "0 errors, 0 warnings" in sound
    assert re.search(r"9\d\.\d% .* IsPrime\(int\)", edited)
    assert re.fullmatch("warning: app: stale-profile: sample1.o: .*IsPrime.*\n", result.stderr)
    assert ours(tmp_path / compiler / "app") == theirs(tmp_path / compiler / "app")
