"""pgodump check --format=sarif."""
import json
import re
from urllib.parse import unquote_to_bytes

import pytest

from support.shipping import check, make_tree, tar_bytes
from support.tools import pgodump

# The class of each member whose name does not give it.
CLASSES = {"runs": "Run", "driver": "ToolComponent", "rules": "ReportingDescriptor",
           "shortDescription": "MultiformatMessageString", "help": "MultiformatMessageString",
           "fullDescription": "MultiformatMessageString",
           "defaultConfiguration": "ReportingConfiguration",
           "toolExecutionNotifications": "Notification"}


def load(model, name, value):
    """The model is generated from the schema, and refuses unknown and missing members."""
    if isinstance(value, list):
        return [load(model, name, item) for item in value]
    if not isinstance(value, dict) or name == "properties":
        assert value is not None
        return value
    kind = getattr(model, CLASSES.get(name, name[0].upper() + name[1:].removesuffix("s")))
    return kind(**{re.sub("[A-Z]", r"_\g<0>", key).lower().replace("$schema", "schema_uri"):
                   load(model, key, item) for key, item in value.items()})


def test_sarif_says_what_json_says(apps, tmp_path):
    odd = "a b:#(c)%\udcff.tar"
    make_tree(tmp_path, {odd: tar_bytes({"bin/slow": apps / "instrumented"}),
                         "mixed": apps / "mixed", "policy": b"\nrequire-profile nothing\n"})
    model = pytest.importorskip("sarif_om")

    def sarif(*arguments, status):
        text = pgodump("check", "--format=sarif", arguments, cwd=tmp_path, status=status).stdout
        log = load(model, "sarifLog", json.loads(text))
        assert log.version == "2.1.0"
        return log.runs[0]

    arguments = ["--policy=policy", f"./{odd}", tmp_path / "mixed"]
    run, findings = sarif(arguments, status=1), check(arguments, cwd=tmp_path, status=1)["findings"]
    assert [(result.rule_id, result.level) for result in run.results] == [
        (finding["tag"], finding["severity"]) for finding in findings]
    assert {result.rule_id for result in run.results} <= {rule.id for rule in run.tool.driver.rules}
    slow, mixed, *_, rule = [result.locations[0].physical_location for result in run.results]
    assert re.fullmatch(r"[\w%.]+", slow.artifact_location.uri)
    assert unquote_to_bytes(slow.artifact_location.uri) == odd.encode(errors="surrogateescape")
    assert "(bin/slow): " in run.results[0].message.text
    assert mixed.artifact_location.uri == (tmp_path / "mixed").as_uri()
    assert (rule.artifact_location.uri, rule.region.start_line) == ("policy", 2)
    assert run.invocations[0].execution_successful

    (invocation,) = sarif("missing", status=2).invocations
    assert not invocation.execution_successful
    assert "missing: cannot open" in invocation.tool_execution_notifications[0].message.text
