"""pgodump record."""
import json
import shutil

import pytest

from support.programs import words_optimized
from support.scoring import entries, record, score
from support.tools import pgodump, run
from support.traced import optimized


def test_threads_exceptions_signals_forks_and_exec_count_once(tmp_path):
    app = optimized("unruly.cc")
    report = score(app, record(tmp_path / "trace", app, "/bin/true"))
    assert entries(report).items() >= {
        "main": 1, "work": 3, "in_thread": 1500, "caught": 6, "not_thrown": 24, "cleaned_up": 30,
        "jumped": 10, "on_signal": 7, "before_fork": 11, "in_child": 13, "before_exec": 1}.items()
    assert report["traces"][0]["contradicted"] == report["traces"][0]["unbalanced_blocks"] == 0


def test_no_count_is_lost_in_a_chain_of_execs(tmp_path):
    app = optimized("again.c")
    assert entries(score(app, record(tmp_path / "trace", app, "a", "b", "c"))) == {"main": 4}


def test_a_script_that_runs_the_program_twice(tmp_path):
    app = optimized("coin.c")
    trace = record(tmp_path / "trace", "sh", "-c", f"{app} 100 4; cd /; {app} 20 2")
    assert entries(score(app, trace)) == {"main": 2, "toss": 120, "common": 100, "rare": 20}


def test_a_build_of_several_files_with_dwarf_5(tmp_path):
    app = shutil.copy(words_optimized("-g") / "app", tmp_path)
    result = pgodump("record", app, cwd=tmp_path)
    assert result.stdout == run(app).stdout and not result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["app", "pgodump.trace"]
    report = score(app, tmp_path / "pgodump.trace")
    assert entries(report)["main"] == 1 and report["branches"][0]["line"]


def test_dwarf_5_behind_a_script_gives_a_trace_or_the_cure(tmp_path):
    app = words_optimized("-g") / "app"
    result = pgodump("record", "sh", "-c", app, cwd=tmp_path, status=None)
    if result.returncode:
        assert result.returncode == 2 and "-gdwarf-4" in result.stderr and str(app) in result.stderr
    else:
        assert entries(score(app, tmp_path / "pgodump.trace"))["main"] == 1


def test_a_temporary_directory_with_a_percent_sign(tmp_path):
    app = optimized("coin.c")
    (tmp_path / "5%x").mkdir()
    trace = record(tmp_path / "trace", app, 100, 4, env={"TMPDIR": tmp_path / "5%x"})
    assert entries(score(app, trace))["toss"] == 100


def test_runs_of_two_builds_are_not_added_up(tmp_path):
    app, text = tmp_path / "app", ""
    for build_id in ["0x11111111", "0x22222222"]:
        shutil.copy(optimized("coin.c", f"-Wl,--build-id={build_id}"), app)
        text += record(tmp_path / "trace", app, 100, 4).read_text()
    (tmp_path / "trace").write_text(text)
    assert "another build" in pgodump("accuracy", app, tmp_path / "trace", status=2).stderr


def test_a_command_that_fails_still_leaves_its_trace(tmp_path):
    app = optimized("coin.c")
    result = pgodump("record", "--format=json", "-o", tmp_path / "trace", app, status=1)
    assert json.loads(result.stdout)["exit_status"] == 2 and "status 2" in result.stderr
    assert entries(score(app, tmp_path / "trace"))["main"] == 1


@pytest.mark.parametrize("arguments, path, words", [
    (["no-such-program"], None, "no such program"),
    (["-o", "missing/trace", "/bin/true"], None, "missing/trace"),
    (["cat", "pgodump.trace"], None, "would overwrite"), (["-o-", "true"], None, "name a file"),
    (["/bin/true"], "/nonexistent", "cannot run valgrind")])
def test_trouble_leaves_an_earlier_trace_alone(arguments, path, words, tmp_path):
    (tmp_path / "pgodump.trace").write_text("earlier")
    result = pgodump("record", arguments, cwd=tmp_path, env=path and {"PATH": path}, status=2)
    assert words in result.stderr and (tmp_path / "pgodump.trace").read_text() == "earlier"
