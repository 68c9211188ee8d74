"""The scores of programs whose counts follow from their source, their explanations, and gates."""
import csv
import io
import json
import re

import pytest

from support.linking import plugin
from support.scoring import entries, record, score, tags
from support.tools import CLANG, MAP_FLAGS, pgodump, pgodump_json, run
from support.traced import compile_command, line_of, optimized, profile_of, traced_built


def recorded(factory, app, *arguments):
    return app, record(factory.mktemp("trace") / "trace", app, *arguments)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return recorded(tmp_path_factory, optimized("coin.c"), 1200, 4)


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    """The branch in toss was trained on one in four, and runs one in two."""
    return recorded(tmp_path_factory, optimized("coin.c"), 1200, 2)


@pytest.fixture(scope="module")
def averaged(tmp_path_factory):
    return recorded(tmp_path_factory, optimized("averaged.c"))


@pytest.fixture(scope="module")
def unprofiled(tmp_path_factory):
    return recorded(tmp_path_factory, traced_built("coin.c") / "app", 1200, 4)


def test_a_true_profile_scores_1_and_draws_no_finding(trained):
    report = score(*trained)
    for name in ["block_overlap", "edge_overlap", "entry_overlap", "direction_agreement"]:
        assert report["metrics"][name] == pytest.approx(1, abs=1e-3)
    assert report["metrics"]["probability_error"] < 1e-3
    assert report["findings"] == [] and report["concentration"] is None


def test_metrics_of_one_branch(untrained):
    """Three blocks: estimates 1200, 300 and 900 against counts of 1200, 600 and 600."""
    report = score(*untrained, "--function=toss")
    size = {round(block["estimate"]): block["size"] for block in report["blocks"]}
    estimate = {count: count * size[count] for count in size}
    actual = {1200: 1200 * size[1200], 300: 600 * size[300], 900: 600 * size[900]}
    assert report["metrics"] == pytest.approx({
        "block_overlap": 0.875, "edge_overlap": 0.75, "block_overlap_local": 0.875,
        "block_overlap_repaired": 0.875,
        "block_overlap_bytes": sum(min(estimate[block] / sum(estimate.values()),
                                       actual[block] / sum(actual.values())) for block in size),
        "entry_overlap": 1, "probability_error": 0.25, "probability_error_unweighted": 0.25,
        "direction_agreement": 1, "hit_rate": 0.5, "hit_rate_limit": 0.5, "run_in_zero_entry": 0,
        "run_in_cold_blocks": 0, "run_in_hot_set": 1, "estimate_never_ran": 0})
    (branch,) = report["worst_branches"]
    assert branch["file"].endswith("coin.c") and branch["line"] == line_of("coin.c", "the branch")
    assert (branch["predicted"], branch["actual"], branch["error_share"]) == (0.75, 0.5, 1)


def test_the_wrong_workload(untrained):
    report = score(*untrained)
    total, metrics = report["totals"]["true_count"], report["metrics"]
    assert entries(report) == {"main": 1, "toss": 1200, "rare": 1200, "common": 0}
    assert metrics["entry_overlap"] == pytest.approx(1201 / 2401)
    assert metrics["run_in_zero_entry"] == pytest.approx(1200 / total)
    assert ("cold-code-ran", None) in tags(report)
    worst = {function["name"]: function for function in report["worst_functions"]}
    assert sum(f["loss"] for f in worst.values()) == pytest.approx(1 - metrics["block_overlap"])
    assert [worst[name]["cause"] for name in ["toss", "rare", "common"]] == [
        "wrong-shape", "no-profile", "never-ran"]
    assert len(score(*untrained, "--top=1")["worst_functions"]) == 1


def test_without_a_profile_overlap_is_null(unprofiled):
    report = score(*unprofiled)
    assert report["metrics"]["block_overlap"] is None and ("no-profile", None) in tags(report)
    assert 0 < report["metrics"]["block_overlap_local"] < 1
    assert {block["estimate"] for block in report["blocks"]} == {None}
    for gate in ["--min=block_overlap=0", "--max=entry_overlap=1"]:
        assert "undefined" in pgodump("accuracy", *unprofiled, gate, status=1).stderr


def test_without_debug_information(tmp_path):
    app = optimized("coin.c", "-g0")
    trace = record(tmp_path / "trace", app, 1200, 2)
    assert "Build with -g" in pgodump("accuracy", app, trace).stdout
    branch = score(app, trace)["worst_branches"][0]
    assert (branch["function"], branch["file"], branch["inline_stack"]) == ("main", None, [])


def test_a_stripped_binary_has_the_names_of_its_link(tmp_path):
    run(CLANG, optimized("coin.c", "-c"), plugin(), "-s", "-o", tmp_path / "app")
    report = score(tmp_path / "app", record(tmp_path / "trace", tmp_path / "app", 1200, 4))
    assert entries(report)["toss"] == 1200


def test_an_average_copied_by_inlining(averaged):
    report = score(*averaged)
    (message,) = [f["message"] for f in report["findings"] if f["tag"] == "inlined-average"]
    line = line_of("averaged.c", "the averaged branch")
    assert f"averaged.c:{line} all predict 50.0%" in message
    assert "from 12.5% to 87.5%" in message
    assert "-fcs-profile-generate" in message
    (branch,) = [branch for branch in report["worst_branches"] if branch["function"] == "mostly"]
    assert [(frame["function"], frame["line"]) for frame in branch["inline_stack"]] == [
        ("tally", line), ("mostly", line_of("averaged.c", "one call"))]
    assert "inlined at averaged.c" in pgodump("accuracy", *averaged).stdout


def test_one_function_of_the_wrong_scale(averaged):
    report = score(*averaged)
    assert {(tag, "careful") for tag in ["wrong-scale", "concentrated-loss", "noreturn-leak"]} <= (
        tags(report))
    assert ("wrong-shape", "careful") not in tags(report)
    others = score(*averaged, "--function=m*", "--function=seldom", "--function=careless")
    assert report["concentration"] == {
        "functions": ["careful"],
        "block_overlap_without": pytest.approx(others["metrics"]["block_overlap"])}


def test_context_sensitive_pgo_is_the_cure(tmp_path):
    profile = profile_of("averaged.c")
    run(compile_command("averaged.c"), f"-fprofile-use={profile}", "-fcs-profile-generate",
        "-o", "app", cwd=tmp_path)
    run("./app", cwd=tmp_path, env={"LLVM_PROFILE_FILE": "raw"})
    run("llvm-profdata-22", "merge", "-o", "both", "raw", profile, cwd=tmp_path)
    run(compile_command("averaged.c"), MAP_FLAGS, "-g", "-fprofile-use=both", "-o", "app",
        cwd=tmp_path)
    report = score(tmp_path / "app", record(tmp_path / "trace", tmp_path / "app"))
    assert report["metrics"]["block_overlap"] > 0.99 and report["findings"] == []


@pytest.mark.parametrize("source, expected", [
    ("loops.c", {("runaway-count", "search")}), ("averaged.c", {("noreturn-leak", "careful")}),
    ("awkward.c", set()), ("unruly.cc", set())])
def test_the_rules_that_need_no_trace(source, expected, tmp_path):
    """A long loop, and functions that really do throw, jump or exit, are no cause for alarm."""
    (file,) = pgodump_json("-x", optimized(source))["files"]
    assert tags(file) == expected
    assert {finding["severity"] for finding in file["findings"]} <= {"note"}
    linked = run(compile_command(source), MAP_FLAGS, f"-fprofile-use={profile_of(source)}",
                 plugin("report=report"), cwd=tmp_path)
    assert tags(json.loads((tmp_path / "report").read_text())) == expected and not linked.stderr


def test_csv_has_a_row_for_each_block_and_edge(untrained):
    report = score(*untrained)
    text = pgodump("accuracy", *untrained, "--format=csv").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    for kind in ["block", "edge"]:
        assert [(row["function"], int(row["block"]), int(row["true_count"]))
                for row in rows if row["kind"] == kind] == [
            (row["function"], row["block"], row["true_count"]) for row in report[kind + "s"]]
    assert "blocks" not in score(*untrained, "--no-blocks")


def test_true_counts_in_the_disassembly(untrained):
    app, trace = untrained
    text = pgodump("-d", f"--trace={trace}", app).stdout
    assert "entry count 0 (true 1,200)" in text and "count 300 (true 600)" in text
    assert re.search(r"-> BB\d 25.0% \(true 50.0%\), BB\d 75.0% \(true 50.0%\)", text)
    assert re.sub(r" \(true [^)]*\)", "", text) == pgodump("-d", app).stdout
    refused = pgodump(f"--trace={trace}", optimized("awkward.c"), status=1)
    assert "another build" in refused.stderr and "<BB" not in refused.stdout


@pytest.mark.parametrize("gates, status", [
    (["--min", "block_overlap=0.875", "--max", "probability_error=25%"], 0),
    (["--min", "block_overlap=0.88"], 1), (["--max=probability_error=0.24"], 1),
    (["--min=speed=1"], 2), (["--min=block_overlap"], 2), (["--max=hit_rate=high"], 2),
    (["--max-drop=0.1"], 2), (["--max=probability_error=5"], 2)])
def test_gates(untrained, gates, status):
    result = pgodump("accuracy", *untrained, "--function=toss", gates, status=status)
    assert bool(result.stderr) == bool(status) and bool(result.stdout) == (status < 2)


def test_a_baseline(trained, untrained, unprofiled, tmp_path):
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_text(json.dumps(score(*trained)))
    bad.write_text(json.dumps(score(*untrained)))
    score(*trained, "--baseline", good, "--max-drop", 0)
    score(*trained, "--baseline", bad, "--max-drop", 0)
    score(*untrained, "--baseline", good, "--max-drop=block_overlap=0.4")
    score(*unprofiled, "--baseline", good, "--max-drop", 1, status=1)
    gates = score(*untrained, "--baseline", good, "--max-drop", 0.05, status=1)["gates"]
    assert {"block_overlap", "probability_error"} <= {g["metric"] for g in gates if not g["passed"]}
    bad.write_text(good.read_text()[:500])
    refused = pgodump("accuracy", *trained, "--baseline", bad, "--max-drop", 1, status=2)
    assert "bad.json" in refused.stderr and "truncated" in refused.stderr


def test_binaries_that_cannot_be_scored(trained):
    assert "'absent'" in pgodump("accuracy", *trained, "--function=absent", status=2).stderr
    for binary, words in [(optimized("coin.c", "-c"), "object file"),
                          ("/bin/true", "-fbasic-block-address-map"),
                          (trained[1], "not an ELF file")]:
        assert words in pgodump("accuracy", binary, trained[1], status=2).stderr
