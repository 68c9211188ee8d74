"""docs/getting-started.md, run as printed against an installed copy."""
import re
import xml.etree.ElementTree as xml

from support.edited import PROBE_CACHE
from support.installed import environment, install
from support.tools import ROOT, run

PAGE = (ROOT / "docs/getting-started.md").read_text()


def without_numbers(text):
    """Sizes, counts and addresses depend on the compiler's release."""
    return " ".join(re.sub(r"\d[\d,.]*", "N", text).split())


def test_from_nothing_to_a_gate(tmp_path):
    env = {**environment(install(tmp_path / "prefix")), **PROBE_CACHE}
    project = tmp_path / "project"
    project.mkdir()
    shown = []
    for language, block in re.findall(r"```(sh|text)\n(.*?)```", PAGE, re.S):
        if language == "sh":
            result = run("sh", "-ec", block, cwd=project, env=env)
            assert "rm collatz.gcda" in block or not result.stderr
        else:
            shown.append(block)
            for part in block.split("...\n"):
                assert without_numbers(part) in without_numbers(result.stdout)
    assert "100.0%" in shown[0] and shown[1].endswith("exit status 1\n")
    (suite,) = xml.parse(project / "pgo.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("1", "0")
