"""What the default view, check and diff show of the weights in unit records."""
import re

import pytest

from support.tools import pgodump, pgodump_json, run
from support.weighed import KINDS, TRAINED, Build, trained


def linked(directory, kind, *flags, **options):
    build = Build(directory, kind, *flags, **options)
    build.link()
    return directory / "app"


@pytest.mark.parametrize("kind", KINDS)
def test_every_command_leads_with_the_share_and_names_an_inlined_function(tmp_path, kind):
    sound = linked(tmp_path / "sound", kind)
    edited = linked(tmp_path / "edited", kind, "-DEDIT_SCRAMBLE")
    assert "Summary:\n  Profile                100.0% of the profile's weight was applied\n" in (
        pgodump(sound).stdout)
    assert pgodump("check", sound).stdout == ""

    file = pgodump_json(edited)["files"][0]
    summary, (lost,) = file["summary"], file["lost_functions"]
    assert (lost["name"], lost["input"], summary["profile_kind"]) == ("scramble", "heavy.o", kind)
    assert lost["share"] == pytest.approx(1 - summary["matched_share"]) and lost["share"] > 0.9
    share = f"{summary['matched_share']:.1%}"
    assert re.search(f"STALE: {share} of the profile's weight.*lost their profile.*scramble",
                     pgodump(edited).stdout, re.S)

    assert pgodump("check", edited).stdout.startswith(f"{edited}: {share} of the profile's weight")
    (checked,) = pgodump_json("check", edited)["files"]
    assert checked["lost_functions"] == [lost]
    for key in ["profile_kind", "profile_ids", "matched_share"]:
        assert checked[key] == summary[key]

    result = pgodump("diff", sound, edited, status=1)
    assert f"went from 100.0% to {share}" in result.stdout and "scramble" in result.stdout
    assert pgodump_json("diff", edited, edited)["new"]["lost_functions"] == [lost]

    run("eu-strip", edited)
    assert pgodump_json(edited)["files"][0]["lost_functions"] == [lost]


def test_the_identity_tells_whether_a_profile_was_used(tmp_path):
    app = linked(tmp_path, "ir")
    used, other = tmp_path / "app.profdata", trained("ir", "early") / "app.profdata"
    summary = pgodump_json(f"--profile={used}", app)["files"][0]["summary"]
    assert summary["profile_ids"] == [pgodump_json(used)["files"][0]["profile"]["id"]]
    assert (summary["given_profile_fits"], summary["unverified_share"]) == (True, 0)
    assert "cannot be the profile that was used: its identity is" in pgodump(
        "check", f"--profile={other}", app).stdout


def test_an_input_without_the_profile_is_not_hidden_behind_the_share(tmp_path):
    build = Build(tmp_path, "ir")
    build.compile(["light"], use=[])
    build.link()
    for command in [[], ["check"]]:
        assert "applied, but 1 input lacks it" in pgodump(command, tmp_path / "app").stdout


def test_an_archive_sums_up_its_members(tmp_path):
    build = Build(tmp_path, "ir", "-DEDIT_LIGHT", "-DEDIT_SCRAMBLE")
    build.run("ar", "rc", "lib.a", [f"{name}.o" for name in reversed(TRAINED)])
    (file,) = pgodump_json("check", tmp_path / "lib.a")["files"]
    assert [(lost["name"], lost["input"]) for lost in file["lost_functions"]] == [
        ("scramble", "heavy.o"), ("light", "light.o")]
    assert len(file["profile_ids"]) == 1


@pytest.mark.parametrize("kind", ["ir", "gcov"])
def test_diff_fails_a_training_that_ended_early(tmp_path, kind):
    sound = linked(tmp_path / "sound", kind)
    weak = linked(tmp_path / "weak", kind, training=["early"])
    assert pgodump_json("diff", sound, weak, status=1)["training_collapsed"]
    assert "Training ran far less" in pgodump("diff", sound, weak, status=1).stdout
    assert pgodump_json("diff", weak, sound)["verdict"] == "pass"


def test_diff_passes_a_training_that_is_only_shorter(tmp_path):
    short = linked(tmp_path / "short", "ir")
    build = Build(tmp_path / "long", "ir")
    build.run("llvm-profdata-22", "merge", "--weighted-input=30,app.profraw", "-o", "app.profdata")
    build.compile(TRAINED)
    build.link()
    assert pgodump_json("diff", tmp_path / "long/app", short)["verdict"] == "pass"


def test_an_untrained_library_says_where_gcc_looked(tmp_path):
    build = Build(tmp_path, "gcov")
    build.compile(["module"])
    build.link("-shared", "module.o")
    assert re.search("no record of this code.*untrained.*module.gcda",
                     pgodump(tmp_path / "app").stdout, re.S)
