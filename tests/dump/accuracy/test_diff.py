"""pgodump diff, and the stored reports that it reads."""
import json
import re

import pytest

from support.linking import plugin
from support.scoring import record, score
from support.tools import CLANG, MAP_FLAGS, pgodump, pgodump_json, run
from support.traced import FLAGS, TRACED, line_of, optimized, profile_of
from support.weighed import Build

# As version 0.1.0 wrote it, less some rows and line breaks. Later ones must read these bytes.
STORED = """
{"schema": 1, "version": "0.1.0", "path": "coin",
"build_id": "a22db790e804a618a662b6f003c46a72082df2b8", "sampled": false,
"traces": [{"path": "pgodump.trace", "format": "callgrind", "sampled": false, "checked": 33,
"contradicted": 0, "unbalanced_blocks": 0}], "totals": {"functions": 4, "covered_functions": 4,
"estimate": 7204.98375156, "true_count": 7205, "branch_executions": 3602},
"metrics": {"block_overlap": 0.625258161913, "edge_overlap": 0.437962068831,
"block_overlap_bytes": 0.71517652084, "block_overlap_local": 0.791809074879,
"entry_overlap": 0.500208246564, "probability_error": 0.416439651535,
"probability_error_unweighted": 0.251563802055, "direction_agreement": 0.666851749028,
"hit_rate": 0.5, "hit_rate_limit": 0.833148250972, "run_in_zero_entry": 0.166551006246,
"run_in_cold_blocks": 0.333102012491, "run_in_hot_set": 0.666204024983,
"estimate_never_ran": 0.333102734771}, "noise_floor": null, "concentration": null, "findings": [],
"worst_functions": [], "worst_branches": [], "functions": [{"loss_share": 0.111111247877,
"true_count": 2400, "scale": 1, "local_overlap": 0.875, "cause": "wrong-shape", "name": "toss",
"file": "/src/coin.c", "line": 8, "address": "0x1060", "entry_count": 1200,
"true_entry_count": 1200, "max_count": 1200, "heat": "hot", "profile": "ran", "estimate": 2400,
"loss": 0.0416380332617, "branch_executions": 1200, "misplaced": 300}],
"branches": [{"error_share": 0.199997916711, "executions": 1200, "predicted": 0.75, "actual": 0.5,
"block": 0, "successor": 2, "function": "toss", "address": "0x1060", "file": "/src/coin.c",
"line": 10, "misplaced": 300, "inline_stack": [{"function": "toss", "function_line": 8,
"file": "/src/coin.c", "line": 10, "column": 21}]}], "gates": []}
"""


def names(document, key):
    return [function["name"] for function in document[key]]


def stored(path, app, *arguments):
    path.write_text(json.dumps(score(app, record(f"{path}.trace", app, *arguments))))
    return path


def stored_without_a_run(app):
    main = re.search(r"(\w+) T main\n", run("nm", app).stdout)[1]
    trace = f"# pgometa-trace 1\nobject app - 0 sampled\nblock {main} 1\n"
    app.with_name("report").write_text(json.dumps(score(app, "/dev/stdin", input=trace)))
    return app.with_name("report")


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Reports of one run, for builds that were trained on it and on another."""
    directory = tmp_path_factory.mktemp("reports")
    return (stored(directory / "old", optimized("coin.c"), 1200, 4),
            stored(directory / "new", optimized("coin.c", arguments=("1200", "2")), 1200, 4))


def test_a_build_does_not_differ_from_itself(builds):
    for path in [builds[0], optimized("coin.c")]:
        document = pgodump_json("diff", path, path)
        assert document["verdict"] == "pass"
        assert [key for key, rows in document.items()
                if isinstance(rows, list) and rows and key != "metrics"] == []


def test_an_edit_costs_a_function_its_profile():
    old, new = optimized("coin.c"), optimized("coin.c", "-DEDITED")
    document = pgodump_json("diff", old, new, status=1)
    assert names(document, "lost_profile") == ["common"] and document["metrics"] == []
    assert names(pgodump_json("diff", new, old), "turned_hot") == ["common"]
    assert "Lost their profile" in pgodump("diff", old, new, status=1).stdout


def test_a_function_that_is_rightly_cold_lost_nothing(builds, tmp_path):
    """Either a trace or the link's own record shows that."""
    retrained = ("1200", "2")
    new = stored(tmp_path / "new", optimized("coin.c", arguments=retrained), *retrained)
    run(CLANG, optimized("coin.c", "-c", arguments=retrained), plugin(),
        "-o", tmp_path / "linked")
    for pair in [(builds[0], new), (optimized("coin.c"), tmp_path / "linked")]:
        document = pgodump_json("diff", *pair)
        assert [names(document, key) for key in ["lost_profile", "turned_cold", "turned_hot"]] == [
            [], ["common"], ["rare"]]


def test_without_either_the_calls_show_that_a_count_of_0_is_right():
    old = optimized("coin.c")
    for new in [optimized("coin.c", arguments=("1200", "2")),
                optimized("coin.c", "-Dnoinline=used")]:
        document = pgodump_json("diff", old, new)
        assert document["lost_profile"] == [] and "common" in names(document, "turned_cold")
        assert document["verdict"] == "unknown" and "pgometa-cc" in document["warnings"][0]


def test_a_call_from_a_function_without_counts_may_still_run():
    """Renamed, main loses its profile too, so no call to common has a count."""
    new = optimized("coin.c", "-DEDITED", "-Dmain=renamed", "-Wl,--defsym=main=renamed")
    document = pgodump_json("diff", optimized("coin.c"), new, status=1)
    assert "common" in names(document, "lost_profile")


def test_different_workloads_draw_a_warning(builds, tmp_path):
    other = stored(tmp_path / "other", optimized("awkward.c"))
    assert "workloads seem to differ" in pgodump("diff", builds[0], other).stdout


def test_changes_in_the_metrics_are_traced_to_functions_and_lines(builds):
    document = pgodump_json("diff", *builds, status=1)
    change = {metric["metric"]: metric["change"] for metric in document["metrics"]}
    for name in ["block_overlap", "probability_error"]:
        assert abs(change[name]) > 0.1
        assert sum(row[f"{name}_change"] for row in document["moved_functions"]) == (
            pytest.approx(change[name], abs=0.002))
    assert f"coin.c:{line_of('coin.c', 'the branch')}" in [
        row["position"] for row in document["moved_branches"]]
    assert "| block\\_overlap |" in pgodump("diff", *builds, "--format=markdown", status=1).stdout


def test_binaries_with_traces_give_what_their_reports_give(builds):
    binaries = [json.loads(path.read_text())["path"] for path in builds]
    direct = pgodump_json("diff", *binaries, f"--old-trace={builds[0]}.trace",
                          f"--new-trace={builds[1]}.trace", status=1)
    indirect = pgodump_json("diff", *builds, status=1)
    for key in ["metrics", "lost_profile", "moved_functions", "moved_branches"]:
        assert [pytest.approx(row, abs=1e-9) for row in direct[key]] == indirect[key]


@pytest.mark.parametrize("flags, options, words", [
    (["-DEDIT_SCRAMBLE"], {}, "weight was discarded"), ([], {"training": ["early"]}, "far less")])
def test_reports_keep_what_their_binaries_say_of_the_training(flags, options, words, tmp_path):
    Build(tmp_path / "old", "ir").link()
    Build(tmp_path / "new", "ir", *flags, **options).link()
    apps = [tmp_path / side / "app" for side in ["old", "new"]]
    reports = [stored_without_a_run(app) for app in apps]
    direct = pgodump_json("diff", *apps, status=1)
    result = pgodump("diff", "--format=json", *reports, status=1)
    indirect = json.loads(result.stdout)
    assert words in result.stderr
    for key in ["executions", "profile_kind", "matched_share", "unverified_share",
                "lost_functions"]:
        assert direct["new"][key] == indirect["new"][key]
    pgodump("diff", reports[1], apps[1])


def test_branches_match_by_source_when_lines_and_blocks_move(builds, tmp_path):
    (tmp_path / "coin.c").write_text("\n" * 7 + (TRACED / "coin.c").read_text())
    run(CLANG, FLAGS, "-O1", "-g", MAP_FLAGS, f"-fprofile-use={profile_of('coin.c')}", "coin.c",
        "-o", "app", cwd=tmp_path)
    document = pgodump_json("diff", builds[0], stored(tmp_path / "new", tmp_path / "app", 1200, 4))
    assert document["new"]["unmatched_share"] < 0.01 and document["workload_overlap"] > 0.99
    assert document["added"] == document["removed"] == document["warnings"] == []


def test_statics_of_one_name_are_told_apart_by_file(tmp_path):
    def report(name, *functions):
        (tmp_path / name).write_text(json.dumps({"schema": 1, "metrics": {}, "functions": [
            {"name": name, "file": file, "entry_count": count, "max_count": count,
             "heat": "hot" if count else "cold"}
            for name, file, count in functions]}))
        return tmp_path / name

    old = report("old", ("f", "/a/one.c", 5), ("f", "/a/two.c", 0), ("g.llvm.1", None, 5),
                 ("h", None, 5), ("k", None, 5), ("k.1", None, 0))
    new = report("new", ("f", "/b/two.c", 0), ("f", "/b/one.c", 5), ("g.llvm.2", None, 0),
                 ("h.5", None, 0), ("k.1", None, 0), ("k", None, 5))
    document = pgodump_json("diff", old, new, status=1)
    assert names(document, "lost_profile") == ["g.llvm.2", "h.5"] and document["turned_hot"] == []


def test_a_gate_without_traces_is_a_mistake():
    app = optimized("coin.c")
    assert "--old-trace" in pgodump("diff", "--max-drop=0.1", app, app, status=2).stderr


def test_a_gate_that_cannot_fail_is_a_mistake(builds):
    for arguments, words in [
            (["diff", "--max-drop=2", *builds], "from 0 to 1"),
            (["diff", "--max-drop=hit_rate_limit=0", *builds], "cannot get worse"),
            (["bisect", "--metric=hit_rate_limit", "--build=true", "--run=true", "app"],
             "cannot get worse")]:
        assert words in pgodump(arguments, status=2).stderr


def test_a_report_from_the_first_release(builds, tmp_path):
    (tmp_path / "stored").write_text(STORED)
    document = pgodump_json("diff", tmp_path / "stored", builds[0])
    old = {metric["metric"]: metric["old"] for metric in document["metrics"]}
    assert old.pop("block_overlap_repaired") is None
    assert old == json.loads(STORED)["metrics"] and old["block_overlap"] == 0.625258161913
    assert document["old"]["true_count"] == 7205 and document["old"]["version"] == "0.1.0"
    assert "toss" in names(document, "moved_functions")
    assert [(row["function"], row["matched_by"]) for row in document["moved_branches"]] == [
        ("toss", "inline-stack")]
    pgodump("diff", builds[0], tmp_path / "stored", "--max-drop=0.3", status=1)
    score(optimized("coin.c"), f"{builds[0]}.trace", "--baseline", tmp_path / "stored",
          "--max-drop=0")


@pytest.mark.parametrize("text, words", [
    ("", "truncated"), ("[1]", "not a report"), ('{"schema": 1}', "metrics"),
    ("null ", "it is null"), ('{"schema": 1, "metrics": {}}', "functions"),
    ('{"schema": 1, "metrics": {}, "functions": [{"name": "f"}]}', "functions[0]"),
    ('{"schema": 2, "metrics": {}}', "newer"), ('{"schema": 1, "metrics": {}} x', "at byte")])
def test_what_is_no_report(builds, tmp_path, text, words):
    (tmp_path / "bad").write_text(text)
    result = pgodump("diff", builds[0], tmp_path / "bad", status=2)
    assert "bad: " in result.stderr and words in result.stderr and not result.stdout
