"""pgodump's commands on a program that GCC built."""
import pytest

from support.gcc import GCC, HASH_WORD_EDIT, SPECS, WORDS_NAMES, copy_training, words_trained
from support.linking import plugin
from support.oracle import dumped
from support.tools import pgodump, pgodump_json, run

OBJECTS = [name.replace(".c", ".o") for name in WORDS_NAMES if name != "unused.c"]


def build(directory):
    run(GCC, SPECS, "-O2", "-g", "-w", "-Wno-coverage-mismatch", "-fprofile-use", "-c", WORDS_NAMES,
        cwd=directory)
    run(GCC, OBJECTS, plugin(), "-o", "app", cwd=directory)
    return directory / "app"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return build(copy_training(words_trained(GCC), tmp_path_factory.mktemp("words")))


def test_listing_and_graphs(app):
    assert "count 20,000" in pgodump("--disassemble=hash_word", "-l", app).stdout
    for view in [["--blocks", "--function=rank"], ["--call-graph"]]:
        graph = pgodump("--format=dot", view, app).stdout
        assert "rank" in graph and "edge" in run("dot", "-Tplain", input=graph).stdout


def test_call_sites_have_their_counts(app):
    text = pgodump("callsites", app).stdout
    assert [line for line in text.splitlines()
            if {"20,000", "count_word", "hash_word"} <= set(line.split())]


def test_counts_agree_with_callgrind(app, tmp_path):
    pgodump("record", "-o", tmp_path / "trace", "--", app)
    metrics = pgodump_json("accuracy", app, tmp_path / "trace")["metrics"]
    assert metrics["entry_overlap"] > 0.999 and metrics["block_overlap"] > 0.9


def test_diff_and_report_show_a_lost_function(app, tmp_path):
    source = copy_training(words_trained(GCC), tmp_path) / "hash.c"
    source.write_text(source.read_text().replace(*HASH_WORD_EDIT))
    stale = build(tmp_path)
    pgodump("diff", app, app)
    assert "hash_word" in pgodump("diff", app, stale, status=1).stdout
    assert "PGO worked:" in pgodump("report", "-o", tmp_path / "sound.html", app).stdout
    assert "hash_word" in pgodump("report", "-o", tmp_path / "stale.html", stale,
                                  status=None).stdout


def test_a_stripped_program_still_answers(app, tmp_path):
    run("strip", app, "-o", tmp_path / "app")
    pgodump("check", "--require-profile=*", tmp_path / "app")
    assert dumped(tmp_path / "app")["findings"] == []


@pytest.mark.parametrize("command", [f"{GCC} {{}} -c main.c -o /dev/null", "true"])
def test_bisect_says_why_it_cannot(app, command):
    binary = app if command == "true" else "missing"
    result = pgodump("bisect", f"--build={command}", "--run=true", binary, cwd=app.parent, status=2)
    assert "a build by GCC cannot be bisected" in result.stderr
