"""Dumps of files that were linked through the plugin, and then stripped in various ways."""
import re
import shutil

import pytest

from support.elf import MAP, patched_copy
from support.linking import plugin
from support.listing import instructions
from support.oracle import dumped
from support.programs import WORDS_INPUTS, gtest_optimized, words_objects, words_optimized
from support.tools import CLANG, CLANGXX, MAP_FLAGS, pgodump, run

META = ".pgometa"


def link(built, output, *inputs, driver=CLANG):
    run(driver, plugin(), inputs or WORDS_INPUTS, "-o", output, cwd=built)
    return output


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return link(words_optimized("-g", "-fsplit-machine-functions"),
                tmp_path_factory.mktemp("linked") / "app")


def changed(app, directory, *command):
    """A copy with the same name, after the command has worked on it."""
    shutil.copy(app, directory)
    run(command, "app", cwd=directory)
    return directory / "app"


def shown(path, *options, **keywords):
    return pgodump(options, "app", cwd=path.parent, **keywords).stdout


@pytest.mark.parametrize("options", [[], ["-t"], ["--blocks"], ["--inputs"], ["--call-graph"],
                                     ["--format=llvm"], ["--format=dot"], ["--function=step"],
                                     ["--format=dot", "--call-graph"]])
def test_strip_changes_no_view(app, options, tmp_path):
    assert shown(changed(app, tmp_path, "strip"), options) == shown(app, options)
    assert re.search("step|table", shown(app, options))


def test_stripped_code_keeps_its_names(app, tmp_path):
    stripped = changed(app, tmp_path, "strip")
    assert (shown(stripped, "--disassemble=count_word")
            == shown(app, "--disassemble=count_word").replace(".cold", ""))
    text = shown(stripped, "-d")
    assert "<hash_word>\n" in text and "from libwords.a(table.o)" in text
    assert instructions(text).keys() >= instructions(shown(app, "--disassemble=main")).keys()


def test_index_finds_what_the_map_does(app, tmp_path):
    stripped = changed(app, tmp_path, "strip")
    for function in dumped(app, "--blocks")["functions"]:
        for part in function["ranges"]:
            for address in [int(part["address"], 16), int(part["address"], 16) + part["size"] - 1]:
                blocks = [block for block in function["blocks"]
                          if 0 <= address - int(block["address"], 16) < block["size"]]
                assert dumped(stripped, f"--address={address:#x}")["functions"] == [
                    {**function, "blocks": blocks}]
    assert "0x10" in pgodump(stripped, "--address=0x10", status=1).stderr


def test_look_up_reads_only_its_own_record(app, tmp_path):
    last = dumped(app, "-t")["functions"][-1]
    damaged = patched_copy(app, tmp_path / "app", MAP, 0, b"\x63")
    for options in [f"--address={last['address']}", f"--disassemble={last['name']}"]:
        assert shown(damaged, options) == shown(app, options)


def test_alias_and_unmapped_symbol_are_found_beside_the_index(app, tmp_path):
    assert "<_start>:" in shown(app, "--disassemble=_start")
    built = gtest_optimized()
    program = link(built, tmp_path / "app", sorted(built.glob("*.o")), driver=CLANGXX)
    first, second = (shown(program, f"--disassemble=_ZN7testing7MessageC{kind}Ev")
                     for kind in [1, 2])
    assert first == second and "from gtest-all.o" in first


def test_llvm_text_of_the_merged_call_graph(app):
    calls = re.findall(r"From: (\S+) \((\d+)\)\n +To: (\S+) \(\d+\)\n +Weight: (\d+)",
                       shown(app, "--call-graph", "--format=llvm"))
    assert sorted((caller, callee, int(weight)) for caller, _, callee, weight in calls) == sorted(
        (call["caller"], call["callee"], call["weight"])
        for call in dumped(app, "--call-graph")["call_graph"]) != []
    symbols = re.findall(r"^ *(\d+): .* (\S+)$", run("readelf", "-sW", app).stdout, re.M)
    assert {(index, caller) for caller, index, *_ in calls} <= set(symbols)


def test_stripped_probes_are_placed(tmp_path):
    built = words_objects("-g", "-fpseudo-probe-for-profiling", *MAP_FLAGS)
    program = link(built, tmp_path / "whole")
    run("strip", program, "-o", tmp_path / "app")
    probes = dumped(tmp_path / "app", "--probes")["probes"]
    assert probes == dumped(program, "--probes")["probes"] and probes[-1]["address"]


def test_nothing_is_left(app, tmp_path):
    assert "dump the debug file" in shown(changed(app, tmp_path, "llvm-strip-22"))


def test_only_the_note_is_left(app, tmp_path):
    stripped = changed(app, tmp_path, "eu-strip")
    whole, left = (dumped(path, "-f")["summary"] for path in [app, stripped])
    assert (whole["source"], left["source"]) == ("pgometa", "note")
    for key in ["status", "link_verdict", "inputs", "functions", "blocks", "profiled_share"]:
        assert left[key] == whole[key]
    assert left["total_count"] is None
    for options in [[], ["-x"], ["-d"], ["--format=dot"]]:
        assert "debug file" in shown(stripped, options)
    assert "debug file" in shown(stripped, "--function=rank", status=1)
    assert shown(stripped, "--inputs", "--call-graph").count("unknown") == 2


@pytest.mark.parametrize("command", [["objcopy", "--only-keep-debug"],
                                     ["eu-strip", "-o", "stripped", "-f", "debug"]])
def test_debug_file_has_all_but_the_code(app, command, tmp_path):
    debug = changed(app, tmp_path, command)
    if "debug" in command:
        (tmp_path / "debug").replace(debug)
    for options in [[], ["--blocks", "--inputs", "--call-graph"], ["--function=rank"]]:
        assert shown(debug, options) == shown(app, options)
    if "--only-keep-debug" in command:
        assert "No code" in shown(debug, "--disassemble=rank")


@pytest.mark.parametrize("through_plugin, strip", [(True, "llvm-strip-22"), (True, "eu-strip"),
                                                   (False, "strip")])
def test_debug_file_makes_up_for_stripping(app, through_plugin, strip, tmp_path):
    whole = app if through_plugin else words_optimized("-g") / "app"
    (tmp_path / "debug").mkdir()
    run("objcopy", "--only-keep-debug", whole, tmp_path / "debug/app.debug")
    stripped = changed(whole, tmp_path, strip)
    run("objcopy", "--add-gnu-debuglink=debug/app.debug", "app", cwd=tmp_path)
    for options in [[], ["-dl"], ["--blocks", "--inputs"], ["--format=dot", "--disassemble=rank"]]:
        text = shown(stripped, options, "--debug-dir=debug")
        assert re.sub(r"Using the debug file .*\n\n", "", text) == shown(whole, options)
    file = dumped(stripped, "-t", "-h", f"--debug-dir={tmp_path}/debug")
    assert file["debug_file"].endswith("debug/app.debug")
    assert file["sections"] == dumped(stripped, "-h")["sections"]


def test_without_the_map_functions_remain(app, tmp_path):
    mapless = changed(app, tmp_path, "objcopy", "-R", MAP)
    assert dumped(mapless, "-t")["functions"] == dumped(app, "-t")["functions"]
    assert (instructions(shown(mapless, "--disassemble=print_usage")).keys()
            == instructions(shown(app, "--disassemble=print_usage")).keys())
    assert "block map" in pgodump("--blocks", mapless, status=1).stderr


def test_damaged_or_outdated_metadata_gives_way_to_the_map(app, tmp_path):
    damaged = patched_copy(app, tmp_path / "damaged", META, -9, b"\xff\xfe")
    result = pgodump("-t", damaged, status=1)
    assert "rank" in result.stdout and META in result.stderr
    result = pgodump("-t", patched_copy(app, tmp_path / "rewritten", ".text", 0, b"\xcc"))
    assert "rank" in result.stdout and "no longer describes" in result.stderr
