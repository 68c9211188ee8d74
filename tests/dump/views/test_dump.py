"""The plain dump: its views, and its manners, which are objdump's."""
import csv
import io
import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from support.elf import MAP, patched_copy, section_bytes, section_span
from support.linking import plugin
from support.oracle import dumped
from support.programs import (WORDS_MEMBERS, gtest_optimized, words_objects, words_optimized,
                              words_profile, words_trained)
from support.targets import FLOW
from support.tools import CLANG, MAP_FLAGS, PGODUMP, pgodump, pgodump_json, run


@pytest.fixture
def app():
    return words_optimized() / "app"


def test_overview_fits_a_screen_and_ranks_functions():
    text = pgodump(gtest_optimized() / "app", "-C").stdout
    assert len(text.splitlines()) <= 24
    assert "applied to at least" in text and "testing::" in text
    hottest = dumped(gtest_optimized() / "app", "--top=3")["hottest_functions"]
    totals = [function["total_count"] for function in dumped(gtest_optimized() / "app", "-t")[
        "functions"]]
    assert [function["total_count"] for function in hottest] == sorted(totals)[:-4:-1]


def test_text_shows_no_raw_frequency(app):
    text = pgodump("-x", app.name, cwd=app.parent).stdout
    assert "20,000" in text and not re.search(r"\d{10}|(,\d{3}){4}", text)


def test_summary_follows_from_the_blocks(app):
    file = dumped(app, "-f", "--blocks")
    counts = sorted((block["count"] for function in file["functions"]
                     for block in function["blocks"]), reverse=True)
    assert file["summary"]["total_count"] == sum(counts)
    for cutoff in file["summary"]["cutoffs"]:
        wanted = sum(counts) * cutoff["cutoff"] // 10**6
        least = next(count for count in counts if sum(c for c in counts if c >= count) >= wanted)
        assert (cutoff["min_count"], cutoff["counts"]) == (least, sum(c >= least for c in counts))


def test_counts_without_a_profile_are_unknown():
    plain = words_objects(*MAP_FLAGS) / "app"
    assert "NOT applied" in pgodump(plain).stdout
    for function in dumped(plain, "--blocks")["functions"]:
        assert function["entry_count"] == 0
        assert {block["count"] for block in function["blocks"]} == {None}


def test_instrumented_file_is_called_so():
    assert "INSTRUMENTED" in pgodump(words_trained("-fprofile-generate") / "app").stdout


@pytest.mark.parametrize("view", [[], ["-f"], ["-t"], ["--blocks"]])
def test_file_without_metadata_is_told_the_flags(view):
    # clang 19 does not know -pgo-analysis-map=all.
    flags = " ".join(MAP_FLAGS).replace("=all", "=func-entry-count,bb-freq,br-prob")
    assert flags in pgodump(view, words_objects() / "app").stdout


def test_function_takes_globs_and_demangled_names(app):
    def names(path, *patterns):
        options = [f"--function={pattern}" for pattern in patterns]
        return sorted(function["name"] for function in dumped(path, "-t", *options)["functions"])

    assert names(app, "print_*", "step") == ["print_table", "print_usage", "step", "step"]
    assert names(gtest_optimized() / "app", "Factorial(int)") == ["_Z9Factoriali"]
    assert "nothing" in pgodump(app, "--function=nothing", status=1).stderr
    calls = dumped(words_optimized() / "main.o", "--call-graph", "--function=rank")["call_graph"]
    assert calls == [{"caller": "main", "callee": "rank", "weight": 1}]


def test_address_finds_its_block(app):
    (rank,) = dumped(app, "--blocks", "--function=rank")["functions"]
    for block in rank["blocks"]:
        last = int(block["address"], 16) + block["size"] - 1
        for spelling in [f"{last:#x}", f"{last:x}", f"{last:016x}"]:
            (found,) = dumped(app, f"--address={spelling}")["functions"]
            assert (found["name"], found["blocks"]) == ("rank", [block])
    assert "0x10" in pgodump(app, "--address=0x10", status=1).stderr
    assert "takes a hexadecimal" in pgodump(app, "--address=-1", status=1).stderr


def test_address_in_padding_is_in_no_block(app):
    (rank,) = dumped(app, "--blocks", "--function=rank")["functions"]
    starts = {int(block["address"], 16) for block in rank["blocks"]}
    gap = min({int(block["address"], 16) + block["size"] for block in rank["blocks"]} - starts)
    assert "padding" in pgodump(app, f"--address={gap:#x}").stdout


@pytest.mark.parametrize("view, key, column", [
    ("-t", "functions", "entry_count"), ("--call-graph", "call_graph", "weight"),
    ("-h", "sections", "size"), ("--top=5", "hottest_functions", "total_count")])
def test_csv_agrees_with_json(view, key, column):
    paths = [words_optimized() / "main.o", words_optimized() / "table.o"]
    rows = csv.DictReader(io.StringIO(pgodump(view, "--format=csv", paths).stdout))
    assert [(row["path"], int(row[column])) for row in rows] == [
        (file["path"], item[column]) for file in pgodump_json(view, paths)["files"]
        for item in file[key]]


def test_csv_of_blocks_and_summary(app):
    file = dumped(app, "-f", "--blocks")
    rows = csv.DictReader(io.StringIO(pgodump("--blocks", "--format=csv", app).stdout))
    assert [(row["function"], int(row["count"]), len(row["successors"].split())) for row in rows
            ] == [(function["name"], block["count"], len(block["successors"]))
                  for function in file["functions"] for block in function["blocks"]]
    (row,) = csv.DictReader(io.StringIO(pgodump("-f", "--format=csv", app).stdout))
    assert int(row["hot_threshold"]) == file["summary"]["hot_threshold"]


def test_damage_comes_after_the_good_records(app, tmp_path):
    functions = dumped(app, "-t")["functions"]
    damaged = patched_copy(app, tmp_path / "app", MAP, -1, b"\xff")
    result = pgodump("-t", damaged, status=1, stderr=subprocess.STDOUT)
    *good, message = result.stdout.splitlines()
    assert functions[-2]["name"] in good[-1]
    assert re.fullmatch(
        rf"pgodump: {damaged}: {functions[-1]['name']}: {MAP}: offset 0x\w+: [a-z ]+: .*", message)
    (file,) = pgodump_json("--blocks", damaged, status=1)["files"]
    assert len(file["functions"]) == len(functions) - 1
    assert [finding["tag"] for finding in file["findings"]] == ["malformed-metadata"]


def test_newer_version_names_its_function(tmp_path):
    damaged = patched_copy(words_optimized() / "main.o", tmp_path / "main.o", MAP, 0, b"\x63")
    assert "main: .llvm_bb_addr_map: offset 0x0: version: 99 is newer" in pgodump(
        damaged, status=1).stderr


def test_every_cut_of_a_real_section_is_an_error_or_ends_a_record(tmp_path):
    original = words_optimized() / "app"
    image, (offset, size) = original.read_bytes(), section_span(original, MAP)
    header = offset.to_bytes(8, "little") + size.to_bytes(8, "little")
    assert image.count(header) == 1
    for cut in range(1, size):
        (tmp_path / f"{cut}").write_bytes(
            image.replace(header, header[:8] + cut.to_bytes(8, "little")))
    files = pgodump_json("-t", list(range(1, size)), cwd=tmp_path, status=1)["files"]
    whole = [len(file["functions"]) for file in files if not file["findings"]]
    assert whole == list(range(1, len(dumped(original, "-t")["functions"])))


def test_truncated_files_are_errors(app, tmp_path):
    image = app.read_bytes()
    cuts = [4, 20, 63, 64, 1000, len(image) - 1]
    for cut in cuts:
        (tmp_path / f"{cut}").write_bytes(image[:cut])
    assert len(pgodump(cuts, cwd=tmp_path, status=1).stderr.splitlines()) == len(cuts)


def test_a_out_by_default_and_options_from_a_file(app, tmp_path):
    shutil.copy(app, tmp_path / "a.out")
    (tmp_path / "options").write_bytes(b"\xef\xbb\xbf-t\r\n'--function=rank'\r\n")
    text = pgodump("@options", cwd=tmp_path).stdout
    assert text.startswith("\na.out:     file format elf64-x86-64\n\n")
    assert "rank" in text and "main" not in text


def test_bad_files_do_not_stop_good_ones(app, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    result = pgodump(tmp_path / "missing", tmp_path, tmp_path / "fifo", app, status=1)
    assert "Hottest" in result.stdout
    for cause in ["No such file", "is a directory", "not an ordinary file"]:
        assert cause in result.stderr


@pytest.mark.parametrize("flags", ["rcs", "rcsT"])
def test_archives(flags, tmp_path):
    for name in WORDS_MEMBERS:
        shutil.copy(words_optimized() / name, tmp_path)
    (tmp_path / "notes.txt").write_text("hello\n")
    run("ar", flags, "lib.a", "notes.txt", WORDS_MEMBERS, cwd=tmp_path)
    result = pgodump("lib.a", cwd=tmp_path, status=1)
    assert result.stdout.startswith("In archive lib.a:\n\ntable.o:     file format")
    assert result.stderr.startswith("pgodump: lib.a(notes.txt): is a text file")
    files = pgodump_json("-t", tmp_path / "lib.a", status=1)["files"]
    assert [file["member"] for file in files] == WORDS_MEMBERS


def test_other_files_are_named(app, tmp_path):
    run(CLANG, "-flto", "-c", FLOW, "-o", tmp_path / "bitcode")
    run(CLANG, "--target=x86_64-apple-darwin", "-c", FLOW, "-o", tmp_path / "macho")
    (tmp_path / "text").write_text("main:1:1\n 1: 1\n")
    (tmp_path / "empty").touch()
    run("llvm-profdata-22", "merge", "--sample", "text", "-o", "sampled", cwd=tmp_path)
    run("tar", "czf", "packed", "text", cwd=tmp_path)
    run("llvm-profdata-22", "merge", "--text", words_profile(), "-o", "counts", cwd=tmp_path)
    (tmp_path / "core").write_bytes(app.read_bytes()[:16] + b"\4\0" + app.read_bytes()[18:])
    for path, words in [("counts", "profile in text form"), ("core", "core dump"),
                        ("bitcode", "LLVM bitcode"), ("macho", "Mach-O"), ("empty", "is empty"),
                        ("sampled", "sample profile"), ("packed", "gzip"),
                        (words_profile().with_suffix(".profraw"), "raw profile")]:
        assert words in pgodump(path, cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("section", [MAP, ".text", ".comment"])
def test_contents_equal_objdump(app, section):
    assert pgodump("-s", "-j", section, app).stdout == run("objdump", "-s", "-j", section,
                                                           app).stdout
    (contents,) = dumped(app, "-s", "-j", section)["contents"]
    assert bytes.fromhex(contents["hex"]) == section_bytes(app, section)


def test_missing_section_is_an_error(app):
    assert "'.nothing' mentioned in a -j option" in pgodump("-s", "-j", ".nothing", app,
                                                            status=1).stderr


def test_wide_shows_long_names_whole():
    narrow, wide = (pgodump("-t", "-C", flags, gtest_optimized() / "app").stdout
                    for flags in [[], ["-w"]])
    assert max(map(len, narrow.splitlines())) < 200 < max(map(len, wide.splitlines()))


def test_usage():
    assert "--blocks" in pgodump("--help").stdout
    assert pgodump("-v").stdout == pgodump("--version").stdout != ""
    for mistake, words in [("--nonsense", "unknown"), ("-y", "unknown"), ("--top", "needs a value"),
                           ("--top=x", "takes a number"), ("--blocks=1", "takes no value"),
                           ("--format=yaml", "no format"), ("--color=red", "takes auto")]:
        assert words in pgodump(mistake, status=1).stderr


@pytest.mark.parametrize("sigpipe", [signal.SIG_DFL, signal.SIG_IGN])
def test_closed_pipe_is_quiet(app, sigpipe):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([PGODUMP, app], stdout=writer, stderr=subprocess.PIPE,
                            preexec_fn=lambda: signal.signal(signal.SIGPIPE, sigpipe))
    os.close(writer)
    assert result.returncode != 0 and result.stderr == b""


def test_full_disk_is_an_error(app):
    with open("/dev/full", "w") as full:
        assert "No space left" in pgodump(app, stdout=full, status=1).stderr


def test_hostile_names_stay_text(app, tmp_path):
    name = '=cmd|"<b>",\x1b[31m\udcff'
    path = tmp_path / "sp ace \u0436"
    run("llvm-objcopy-22", f"--redefine-sym=rank={name[1:]}", "--prefix-symbols==", app, path)
    for format in ["text", "csv", "json"]:
        output = pgodump("-x", f"--format={format}", path, text=False, env={"LC_ALL": "C"}).stdout
        assert "\x1b" not in output.decode("utf-8")
    assert name[:-1] + "\\xff" in [function["name"]
                                   for function in json.loads(output)["files"][0]["functions"]]
    rows = csv.DictReader(io.StringIO(pgodump("-t", "--format=csv", path).stdout))
    assert all(row["name"].startswith("'=") for row in rows)


def test_a_cxx_function_is_found_without_its_parameters():
    (function,) = dumped(gtest_optimized() / "app", "-t", "-C",
                         "--function=testing::TestSuite::Run")["functions"]
    assert function["name"] == "testing::TestSuite::Run()"


def test_a_symbol_wins_over_overloads_with_and_without_the_index(tmp_path):
    (tmp_path / "a.cc").write_text('extern "C" void work(int) {}\nvoid work(double) {}\n')
    for flags in [[], plugin()]:
        run(CLANG, MAP_FLAGS, flags, "-shared", "a.cc", "-o", "a.so", cwd=tmp_path)
        (function,) = dumped(tmp_path / "a.so", "-t", "--function=work")["functions"]
        assert function["name"] == "work"


def test_top_0_shows_all_that_ran():
    app = gtest_optimized() / "app"
    file = dumped(app, "--top=0")
    assert len(file["hottest_functions"]) == file["summary"]["functions_ran"] > 10
    assert "--top is only for" in pgodump("-t", "--top=1", app, status=1).stderr
