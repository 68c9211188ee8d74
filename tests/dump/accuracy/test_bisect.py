"""pgodump bisect."""
import json
import shlex

import pytest

from support.tools import MAP_FLAGS, pgodump, run
from support.traced import compile_command, profile_of


def build_command(source, flags="{}"):
    command = [*compile_command(source), *MAP_FLAGS, f"-fprofile-use={profile_of(source)}"]
    return f"--build={shlex.join(command)} {flags} -o app"


def assert_restored(directory, source):
    left = (directory / "app").read_bytes()
    run("sh", "-c", build_command(source, "").removeprefix("--build="), cwd=directory)
    assert left == (directory / "app").read_bytes()


def test_the_vectoriser_is_found_out(tmp_path):
    result = pgodump("bisect", "--format=json", build_command("loops.c"), "--run=exec ./app",
                     "--function=total", "--metric=probability_error", "app",
                     cwd=tmp_path, status=1)
    document = json.loads(result.stdout)
    (culprit,) = document["culprits"]
    assert (culprit["pass"], culprit["on"]) == ("loop-vectorize", "total")
    assert culprit["before"] < 0.01 < culprit["after"]
    assert result.stderr.count("more to go") == len(document["builds"]) <= 13
    assert_restored(tmp_path, "loops.c")


def test_a_true_profile_blames_no_pass(tmp_path):
    result = pgodump("bisect", build_command("coin.c", "$PGOMETA_BISECT_FLAGS"),
                     "--run=exec ./app 1200 4", "app", cwd=tmp_path)
    assert "No pass is to blame" in result.stdout and result.stderr.count("\n") == 2


def test_a_run_that_fails_after_a_build_with_a_progress_bar(tmp_path):
    build = build_command("coin.c").replace("--build=", r"--build=printf '1%%\r9%%\n'; ")
    result = pgodump("bisect", build, "--run=false", "--last=20", "app", cwd=tmp_path, status=2)
    assert "the run command ended" in result.stderr and "partly optimised" not in result.stderr
    assert_restored(tmp_path, "coin.c")


def test_a_binary_that_cannot_be_restored_is_named(tmp_path):
    build = build_command("coin.c") + ' && test -n "{}"'
    result = pgodump("bisect", build, "--run=false", "app", cwd=tmp_path, status=2)
    assert "app may be only partly optimised" in result.stderr


def test_several_compilations_are_refused_whatever_prefix_their_lines_have(tmp_path):
    (tmp_path / "other.c").write_text("int other(void) { return 1; }\n")
    build = build_command("coin.c", "{} other.c") + " 2>&1 | sed 's/^/#5 0.1 /'"
    result = pgodump("bisect", build, "--run=./app", "app", cwd=tmp_path, status=2)
    assert "2 compilations received the limit" in result.stderr and not result.stdout


def test_a_range_without_passes_is_no_success(tmp_path):
    result = pgodump("bisect", build_command("coin.c"), "--run=exec ./app 12 4", "--first=99999",
                     "app", cwd=tmp_path, status=2)
    assert "no pass to search" in result.stderr and not result.stdout


@pytest.mark.parametrize("options", [
    ["--first=5", "--last=3"], ["--min-drop=-1"], ["--min-drop=5"]], ids=str)
def test_a_range_that_makes_no_sense(options):
    result = pgodump("bisect", "--build=true", "--run=true", options, "app", status=2)
    assert options[0].split("=")[0] in result.stderr


@pytest.mark.parametrize("build, words", [
    ("echo broken; exit 3", "broken"), ("true", "did not list its passes")])
def test_a_build_that_does_not_serve(build, words, tmp_path):
    result = pgodump("bisect", "--build", build, "--run=./app", "app", cwd=tmp_path, status=2)
    assert words in result.stderr and not result.stdout
