"""pgodump on .profdata and .gcda files, against llvm-profdata and gcov-dump."""
import csv
import re

import pytest

from support.profiles import (CLANG_PROFILES, clang_profile, gcc_trained, gcov_records,
                              llvm_records)
from support.tools import pgodump, pgodump_json, run


def dump(path, *options):
    return pgodump_json(*options, path)["files"][0]


def figures(counts):
    return len(counts), sum(counts), max(counts, default=0)


def shown(function):
    return function["counters"], function["weight"], function["max_count"]


def indexed(directory, text, *options):
    (directory / "text").write_text(text)
    run("llvm-profdata-22", "merge", options, "text", "-o", "made.profdata", cwd=directory)
    return directory / "made.profdata"


def assert_equals_llvm(path):
    file = dump(path, "-x")
    records = llvm_records(path)
    assert len(records) > 5
    assert {(f["source"], f["name"], int(f["hash"], 16)): shown(f) for f in file["functions"]} == {
        (*re.fullmatch("(?:(.*)[;:])?(.*)", name).groups(), digest): figures(counts)
        for (name, digest), counts in records.items()}
    stated = dict(re.findall(r"(Total .*): (\d+)", run("llvm-profdata-22", "show", path).stdout))
    assert [file["profile"][key] for key in ["functions", "counters", "total_count"]] == [
        int(stated[f"Total {what}"]) for what in ["functions", "number of blocks", "count"]]
    return file


@pytest.mark.parametrize("recipe", CLANG_PROFILES, ids=str)
def test_each_kind_and_version_reads_as_in_llvm_profdata(recipe):
    file = assert_equals_llvm(clang_profile(*recipe))
    assert (file["format"], file["profile"]["kind"]) == ("profdata", recipe[1])
    assert any(f["context_sensitive"] for f in file["functions"]) == (recipe[1] == "cs-ir")


def test_the_format_of_llvm_16(tmp_path):
    run("llvm-profdata-16", "merge", clang_profile(14, "ir"), "-o", tmp_path / "16.profdata")
    assert assert_equals_llvm(tmp_path / "16.profdata")["profile"]["version"] == 9


def test_gcda_files_read_as_in_gcov_dump():
    paths = sorted(gcc_trained().glob("*.gcda"))
    assert len(paths) == 6
    for path in paths:
        file = dump(path, "-x")
        assert {(f["ident"], int(f["hash"], 16)): shown(f) for f in file["functions"]} == {
            key: figures(counts) for key, counts in gcov_records(path).items()}
        profile = file["profile"]
        assert (file["format"], profile["kind"], profile["id"]) == ("gcda", "gcov", None)
        assert f"runs=2, sum_max={profile['sum_max']}\n" in run("gcov-dump", path).stdout
        assert profile["runs"] == 2


SMALL = ":ir\nhot\n1\n2\n600\n300\n\nsrc/a;b.c;_Z4warmv\n2\n1\n100\n\nidle\n3\n1\n0\n"


def test_the_default_view_has_the_summary_and_the_heaviest_functions(tmp_path):
    path = indexed(tmp_path, SMALL)
    identity = dump(path)["profile"]["id"]
    lines = [" ".join(line.split()) for line in pgodump("-C", path).stdout.splitlines()]
    for line in [f"Identity {identity}", "Functions 3, of which 2 ran",
                 "Total count 1,000 in 4 counters; the largest is 600"]:
        assert line in lines
    assert lines[-2:] == ["90.0% 900 600 2 - hot", "10.0% 100 100 1 src/a;b.c warm()"]
    assert [f["name"] for f in dump(path, "--top=1")["heaviest_functions"]] == ["hot"]
    assert [f["weight"] for f in dump(path, "--function=warm")["functions"]] == [100]
    rows = csv.DictReader(pgodump("-t", "--format=csv", path).stdout.splitlines())
    assert [row["name"] for row in rows] == ["hot", "_Z4warmv", "idle"]
    assert "no function in the profile matches 'absent'" in pgodump("--function=absent", path,
                                                                    status=1).stderr
    assert "is a profile, which has only" in pgodump("-d", path, status=1).stderr


def test_the_identity_follows_the_counts_and_not_the_path(tmp_path):
    first = dump(indexed(tmp_path, SMALL).rename(tmp_path / "first"))["profile"]["id"]
    assert re.fullmatch("[0-9a-f]{16}", first)
    assert dump(indexed(tmp_path, SMALL))["profile"]["id"] == first
    assert dump(indexed(tmp_path, SMALL.replace("300", "301")))["profile"]["id"] != first


def test_a_profile_without_functions(tmp_path):
    file = dump(indexed(tmp_path, ":ir\n"))
    assert (file["profile"]["functions"], file["heaviest_functions"]) == (0, [])


def test_bad_profiles_are_refused_with_their_cause(tmp_path):
    profdata = clang_profile(22, "ir").read_bytes()
    gcda = (gcc_trained() / "table.gcda").read_bytes()
    for content, cause in [
            (profdata[:8] + b"\x63" + profdata[9:], "profile format version 99"),
            (profdata[:len(profdata) // 2], "offset 0x"),
            ((clang_profile(22, "ir").parent / "1.profraw").read_bytes(), "llvm-profdata merge"),
            (gcda[:4] + b"*09C" + gcda[8:], "the format of GCC 29"),
            (gcda[:-4], "record tag")]:
        (tmp_path / "bad").write_bytes(content)
        result = pgodump("bad", cwd=tmp_path, status=1)
        assert result.stderr.startswith("pgodump: bad: ") and cause in result.stderr
        assert not result.stdout
