"""pgodump bisect."""
import json
import shlex

import pytest

from support.tools import MAP_FLAGS, pgodump, run
from support.traced import compile_command, profile_of


def build_command(source, flags="{}"):
    command = [*compile_command(source), *MAP_FLAGS, f"-fprofile-use={profile_of(source)}"]
    return f"--build={shlex.join(command)} {flags} -o app"


def test_the_vectoriser_is_found_out(tmp_path):
    result = pgodump("bisect", "--format=json", build_command("loops.c"), "--run=exec ./app",
                     "--function=total", "--metric=probability_error", "app",
                     cwd=tmp_path, status=1)
    document = json.loads(result.stdout)
    (culprit,) = document["culprits"]
    assert (culprit["pass"], culprit["on"]) == ("loop-vectorize", "total")
    assert culprit["before"] < 0.01 < culprit["after"]
    assert result.stderr.count("more to go") == len(document["builds"]) <= 13
    left = (tmp_path / "app").read_bytes()
    run("sh", "-c", build_command("loops.c", "").removeprefix("--build="), cwd=tmp_path)
    assert left == (tmp_path / "app").read_bytes()


def test_a_true_profile_blames_no_pass(tmp_path):
    result = pgodump("bisect", build_command("coin.c", "$PGOMETA_BISECT_FLAGS"),
                     "--run=exec ./app 1200 4", "app", cwd=tmp_path)
    assert "No pass is to blame" in result.stdout and result.stderr.count("\n") == 2


def test_a_run_that_fails_after_a_build_with_a_progress_bar(tmp_path):
    build = build_command("coin.c").replace("--build=", r"--build=printf '1%%\r9%%\n'; ")
    result = pgodump("bisect", build, "--run=false", "app", cwd=tmp_path, status=2)
    assert "the run command ended" in result.stderr and "only partly optimised" in result.stderr


@pytest.mark.parametrize("options", [["--first=5", "--last=3"], ["--min-drop=-1"]], ids=str)
def test_a_range_that_makes_no_sense(options):
    result = pgodump("bisect", "--build=true", "--run=true", options, "app", status=2)
    assert options[0].split("=")[0] in result.stderr


@pytest.mark.parametrize("build, words", [
    ("echo broken; exit 3", "broken"), ("true", "did not list its passes")])
def test_a_build_that_does_not_serve(build, words, tmp_path):
    result = pgodump("bisect", "--build", build, "--run=./app", "app", cwd=tmp_path, status=2)
    assert words in result.stderr and not result.stdout
