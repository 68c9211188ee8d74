"""pgodump discriminators, against llvm-dwarfdump, llvm-symbolizer and llvm-readobj."""
import bisect
import collections
import csv
import io
import json
import re
import shutil

import pytest

from support.discriminator_builds import BLOCKS, FS, IMPROVED, PLAIN, PROBES, gtest_part, unrolled
from support.programs import WORDS_SOURCES, words_objects, words_optimized
from support.symbolizer import inline_stacks, instruction_addresses, line_table
from support.tools import CLANG, PROGRAMS, pgodump, pgodump_capped, pgodump_json, run

FIELDS = {"base": (0, 8), "pass1": (8, 6), "pass2": (14, 6), "pass3": (20, 6), "last": (26, 6)}
BUILDS = pytest.mark.parametrize("flags", [PLAIN, FS, IMPROVED], ids=["plain", "fs", "improved"])


def audit(path, *options):
    return pgodump_json("discriminators", path, *options)


def passes(report):
    return {row["name"]: row for row in report["passes"] + report["other_fields"]}


def figures(report):
    return {key: value for key, value in report.items() if key not in ("path", "evidence")}


def plain_base(value):
    return 0 if value & 1 else value >> 1 & 31 | (value >> 2 & 0xfe0 if value & 64 else 0)


def field(value, name, flags):
    first, width = FIELDS[name]
    return plain_base(value) if flags == PLAIN else value >> first & (1 << width) - 1


def visible(value, name, flags):
    return plain_base(value) if flags == PLAIN else value & (1 << sum(FIELDS[name])) - 1


def blocks_of(path):
    """Each function's address with the start and end of one of its blocks."""
    dump = run("llvm-readobj-22", "--bb-addr-map", "--elf-output-style=JSON", path).stdout
    for entry in json.loads(dump)[0]["BBAddrMap"]:
        for part in entry["Function"]["BB Ranges"]:
            for block in part["BB Entries"]:
                start = part["Base Address"] + block["Offset"]
                if block["Size"]:
                    yield entry["Function"]["At"], start, start + block["Size"]


def holders_of_keys(path, stacks, name, flags):
    addresses = sorted(stacks)
    holders = collections.defaultdict(set)
    for function, start, end in blocks_of(path):
        first, last = (bisect.bisect_left(addresses, at) for at in (start, end))
        for at in addresses[first:last]:
            frames = tuple((frame["FunctionName"], frame["Line"],
                            visible(frame["Discriminator"], name, flags)) for frame in stacks[at])
            if stacks[at][0]["Line"]:
                holders[function, frames].add(start)
    return list(holders.values())


@BUILDS
def test_fields_agree_with_llvm_dwarfdump(flags):
    path = gtest_part(*flags, BLOCKS) / "part.so"
    report, addresses = audit(path), instruction_addresses(path)
    rows = {start: (bisect.bisect_left(addresses, end) - bisect.bisect_left(addresses, start),
                    line, value) for start, end, line, value in line_table(path)}.values()
    assert report["encoding"] == ("plain" if flags == PLAIN else "fs")
    assert [row["name"] for row in report["passes"]] == (["base"] if flags == PLAIN else [*FIELDS])
    assert report["instructions"] == sum(count for count, _, _ in rows) > 1000
    assert report["instructions_without_line"] == sum(count for count, line, _ in rows if not line)
    for row in report["passes"]:
        touched = [(count, field(value, row["name"], flags)) for count, _, value in rows
                   if field(value, row["name"], flags)]
        assert row["instructions"] == sum(count for count, _ in touched)
        assert row["distinct_values"] == len({value for _, value in touched})
        assert row["max_value"] == max((value for _, value in touched), default=0)
        assert row["hashed"] == (flags == FS and row["name"] != "base")
        assert row["bits_used"] == (None if row["hashed"] else row["max_value"].bit_length())


@BUILDS
def test_sharing_agrees_with_llvm_symbolizer(flags):
    path = gtest_part(*flags, BLOCKS) / "part.so"
    stacks = inline_stacks(path)
    for name in passes(audit(path)).keys() & FIELDS:
        report = audit(path, "--top=0", f"--fs-pass={name}")
        holders = holders_of_keys(path, stacks, name, flags)
        shared = sorted(sorted(blocks) for blocks in holders if len(blocks) > 1)
        with_line = set().union(*holders)
        owners = set().union(*(blocks for blocks in holders if len(blocks) == 1))
        row = passes(report)[name]
        assert (row["keys"], row["shared_keys"]) == (len(holders), len(shared))
        assert row["most_blocks"] == max(map(len, holders))
        assert row["keyless_blocks"] == len(with_line - owners)
        assert report["blocks"] == len(list(blocks_of(path)))
        assert report["blocks_without_line"] == report["blocks"] - len(with_line)
        assert shared == sorted([int(block["address"], 16) for block in key["blocks"]]
                                for key in report["worst_keys"])


def test_listed_keys_have_llvm_symbolizers_inline_stack():
    path = gtest_part(*PLAIN, BLOCKS) / "part.so"
    known = {(frames[0]["FileName"], tuple(frame["Line"] for frame in frames),
              tuple(frame["FunctionName"] for frame in frames[:-1]))
             for frames in inline_stacks(path).values()}
    keys = audit(path, "--top=0")["worst_keys"]
    assert any(key["stack"].count(" @ ") > 3 for key in keys)
    for key in keys:
        names, lines = zip(*re.findall(r"(\S+):(\d+)", key["stack"]))
        assert (key["file"], tuple(map(int, lines)), names[:-1]) in known


def test_listed_keys_can_be_told_apart():
    path = gtest_part(*PLAIN, BLOCKS) / "part.so"
    keys = audit(path, "--top=0")["worst_keys"]
    assert len({(key["stack"], key["discriminator"]) for key in keys}) == len(keys)
    assert re.search(r"\.cc:\d+ @ \S+\.h:\d+", pgodump("discriminators", path).stdout)


def test_worst_keys_are_those_whose_counts_differ_most():
    keys = audit(words_optimized(*PLAIN) / "app", "--top=0")["worst_keys"]
    differences = [key["count_difference"] for key in keys]
    assert differences == sorted(differences, reverse=True) and differences[0] > 1000
    for key in keys:
        counts = [block["count"] for block in key["blocks"]]
        assert (key["min_count"], key["max_count"]) == (min(counts), max(counts))
        assert key["count_difference"] == max(counts) - min(counts)


@pytest.mark.parametrize("flags, values", [(FS, 31), (IMPROVED, 63)], ids=["fs", "improved"])
def test_an_unrolled_loop_overflows_a_field(flags, values):
    path = unrolled(*flags, BLOCKS) / "unrolled.o"
    rows = passes(audit(path))
    assert rows["pass1"]["distinct_values"] == values
    assert rows["pass1"]["full_fields"] > 0 and rows["base"]["full_fields"] == 0
    assert rows["base"]["most_blocks"] >= 200 > rows["pass1"]["most_blocks"] >= 200 // (values + 1)
    assert rows["last"]["most_blocks"] < rows["pass1"]["most_blocks"]
    text = pgodump("discriminators", path).stdout
    assert "The pass1 field ran out of values" in text
    assert ("bits used and the largest value mean nothing" in text) == (flags == FS)


def test_duplication_factors_are_decoded():
    rows = passes(audit(unrolled(*PLAIN, BLOCKS) / "unrolled.o"))
    assert rows["duplication_factor"]["max_value"] == 200
    assert rows["copy_id"]["instructions"] == 0


def test_probe_ids_agree_with_llvm_profgen():
    path = words_objects(*PROBES, BLOCKS) / "app"
    listing = run("llvm-profgen-22", f"--binary={path}", "--show-disassembly-only",
                  "--show-pseudo-probe", "-o", "/dev/null").stdout
    ids = set(map(int, re.findall(r"Index: (\d+) +Type: (?:Direct|Indirect)Call", listing)))
    report = audit(path)
    assert report["encoding"] == "probe"
    row = passes(report)["probe_id"]
    assert (row["distinct_values"], row["max_value"]) == (len(ids), max(ids))


@pytest.mark.parametrize("flags, encoding", [(PLAIN, "plain"), (FS, "fs"), (PROBES, "probe")])
def test_values_tell_the_encoding_when_nothing_else_does(flags, encoding, tmp_path):
    original = words_objects(*flags, BLOCKS) / "app"
    run("llvm-objcopy-22", "--strip-symbol=__llvm_fs_discriminator__", "-R", ".pseudo_probe*",
        original, tmp_path / "app")
    report = audit(tmp_path / "app")
    assert report["encoding"] == encoding and "values" in report["evidence"]
    assert figures(report) == figures(audit(original))


def test_the_encoding_can_be_overridden():
    report = audit(words_objects(*FS, BLOCKS) / "app", "--encoding=plain")
    assert (report["encoding"], len(report["passes"])) == ("plain", 1)
    assert "--encoding" in report["evidence"]


def test_gccs_counters_are_read_whole(tmp_path):
    run("gcc", "-O2", "-g", "-gz", WORDS_SOURCES, "-o", tmp_path / "app")
    largest = max(value for _, _, _, value in line_table(tmp_path / "app"))
    assert passes(audit(tmp_path / "app"))["base"]["max_value"] == largest > 0


def test_gccs_counters_do_not_make_clangs_factors_flow_sensitive(tmp_path):
    (tmp_path / "sum.c").write_text(
        "int sum(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }")
    run(CLANG, "-O2", "-g", "-fdebug-info-for-profiling", "-fPIC", "-c", "sum.c", cwd=tmp_path)
    run("gcc", "-O2", "-g", "-fPIC", "-shared", "sum.o", PROGRAMS / "words/table.c", "-o", "mix.so",
        cwd=tmp_path)
    assert audit(tmp_path / "mix.so")["encoding"] == audit(tmp_path / "sum.o")["encoding"]


@pytest.mark.parametrize("variant", [
    ["-gdwarf-4"], ["-gdwarf64"], ["-gz=zlib"], ["-gz=zstd"], ["-gsplit-dwarf"],
    ["-ffunction-sections"], ["-Wa,--crel,--allow-experimental-crel"]], ids=lambda flags: flags[0])
def test_every_form_of_object_gives_the_same_passes(variant, tmp_path):
    def passes_with(flags):
        run(CLANG, "-O2", IMPROVED, BLOCKS, flags, "-c", PROGRAMS / "words/table.c", cwd=tmp_path)
        return audit(tmp_path / "table.o")["passes"]
    expected = passes_with([])
    assert passes_with(variant) == expected and expected[0]["shared_keys"] > 0


def test_a_missing_dwo_file_is_named(tmp_path):
    run(CLANG, "-O2", PLAIN, "-gsplit-dwarf", "-c", PROGRAMS / "words/table.c", cwd=tmp_path)
    assert not pgodump("discriminators", tmp_path / "table.o").stderr
    (tmp_path / "table.dwo").unlink()
    assert ".dwo file cannot be read" in pgodump("discriminators", tmp_path / "table.o").stderr


def test_units_that_all_share_one_line_table_are_refused(tmp_path):
    """Each unit holds one instruction, and reading them all would read the table 3,000 times."""
    (tmp_path / "units.s").write_text("""
        .file 1 "a.c"
    code:
        .rept 3000
        .loc 1 1
        nop
        .loc 1 20000
        nop
        .endr
        .section .debug_abbrev
        # A compilation unit with DW_AT_stmt_list, DW_AT_low_pc and DW_AT_high_pc.
        .byte 1, 0x11, 0, 0x10, 0x17, 0x11, 0x01, 0x12, 0x0b, 0, 0, 0
        .section .debug_info
        .rept 3000
        .long 21
        .byte 4, 0, 0, 0, 0, 0, 8, 1, 0, 0, 0, 0
        .quad code + \\+
        .byte 1
        .endr
    """)
    run(CLANG, "-c", "units.s", cwd=tmp_path)
    result = pgodump_capped("discriminators", tmp_path / "units.o", status=2)
    assert "limit of 64 times" in result.stderr


@pytest.mark.parametrize("target", ["i386", "aarch64", "armv7", "powerpc64"])
def test_objects_for_other_processors_agree_with_the_linked_file(target, tmp_path):
    run(CLANG, f"--target={target}-linux-gnu", "-O2", PLAIN, "-fPIC", "-c", PROGRAMS / "unrolled.c",
        cwd=tmp_path)
    run("ld.lld-22", "-shared", "unrolled.o", "-o", "unrolled.so", cwd=tmp_path)
    in_object, linked = (passes(audit(tmp_path / name)) for name in ["unrolled.o", "unrolled.so"])
    assert in_object == linked and linked["base"]["max_value"] > 0


def test_discarded_code_is_not_counted(tmp_path):
    """A dead function's rows start at 0, and this one is long enough to reach the live code."""
    (tmp_path / "main.c").write_text(
        f'#include "{PROGRAMS}/unrolled.c"\nint main(int n, char **v) {{ return v[n] && sink; }}\n')
    run(CLANG, "-O2", IMPROVED, "-ffunction-sections", "-fuse-ld=lld", "-Wl,--gc-sections",
        "main.c", "-o", "app", cwd=tmp_path)
    report = audit(tmp_path / "app")
    assert 0 < report["instructions"] < 20 and passes(report)["pass1"]["max_value"] < 3


@pytest.fixture
def stripped(tmp_path):
    """Holds "app", stripped, and app.debug. Gives what the audit said before."""
    run(CLANG, "-O2", IMPROVED, BLOCKS, "-Wl,--build-id=0x0123456789abcdef", WORDS_SOURCES,
        "-o", "app", cwd=tmp_path)
    expected = audit(tmp_path / "app")
    run("llvm-objcopy-22", "--only-keep-debug", "--compress-debug-sections=zstd", "app",
        "app.debug", cwd=tmp_path)
    run("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app", cwd=tmp_path)
    return expected


@pytest.mark.parametrize("place", ["app.debug", ".debug/app.debug", "symbols/app.debug",
                                   "symbols/.build-id/01/23456789abcdef.debug"])
def test_a_separate_debug_file_is_found(stripped, place, tmp_path):
    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "symbols").mkdir(exist_ok=True)
    (tmp_path / "app.debug").rename(tmp_path / place)
    report = audit(tmp_path / "app", f"--debug-dir={tmp_path}/symbols")
    assert (report["passes"], report["evidence"]) == (stripped["passes"], stripped["evidence"])


def test_a_pipe_in_place_of_a_dwo_file_is_not_waited_on(tmp_path):
    run(CLANG, "-fPIC", "-g", "-gsplit-dwarf", "-c", PROGRAMS / "unrolled.c", cwd=tmp_path)
    run(CLANG, "-shared", "unrolled.o", "-o", "lib.so", cwd=tmp_path)
    (tmp_path / "unrolled.dwo").unlink()
    run("mkfifo", tmp_path / "unrolled.dwo")
    assert "a .dwo file cannot" in pgodump("discriminators", tmp_path / "lib.so", timeout=20).stderr


def test_gnu_style_compression_is_named(tmp_path):
    run(CLANG, "-fPIC", "-g", "-shared", PROGRAMS / "unrolled.c", "-o", "lib.so", cwd=tmp_path)
    run("objcopy", "--compress-debug-sections=zlib-gnu", tmp_path / "lib.so")
    assert ".zdebug" in pgodump("discriminators", tmp_path / "lib.so", status=2).stderr


def test_without_a_build_id_the_crc_must_match(stripped, tmp_path):
    run("objcopy", "-R", ".note.gnu.build-id", tmp_path / "app")
    assert audit(tmp_path / "app")["passes"] == stripped["passes"]
    with open(tmp_path / "app.debug", "ab") as debug_file:
        debug_file.write(b"\0")
    assert "no debug information" in pgodump("discriminators", tmp_path / "app", status=2).stderr


def test_another_builds_debug_file_is_refused(stripped, tmp_path):
    shutil.copy(words_objects(*PLAIN, BLOCKS) / "app", tmp_path / "app.debug")
    assert "no debug information" in pgodump("discriminators", tmp_path / "app", status=2).stderr


def test_without_a_block_map_the_flag_is_named():
    path = unrolled(*IMPROVED) / "unrolled.o"
    row = passes(audit(path))["pass1"]
    assert row["instructions"] > 0 and row["keys"] is None and row["shared_keys"] is None
    assert all(BLOCKS in pgodump("discriminators", part, path).stdout for part in [[], "--keys"])


def test_other_files_are_named(tmp_path):
    run(CLANG, "-flto", "-c", PROGRAMS / "words/hash.c", cwd=tmp_path)
    assert "is LLVM bitcode" in pgodump("discriminators", tmp_path / "hash.o", status=2).stderr
    archive = words_objects(*FS, BLOCKS) / "libwords.a"
    assert "name its members" in pgodump("discriminators", archive, status=2).stderr


def test_several_files_and_a_bad_one():
    paths = [words_objects(*FS, BLOCKS) / name for name in ["table.o", "source.o"]]
    result = pgodump("discriminators", "--format=json", paths[0], __file__, paths[1], status=2)
    assert __file__ in result.stderr
    assert [{"schema": 1, **file} for file in json.loads(result.stdout)["files"]] == [
        audit(path) for path in paths]


@pytest.mark.parametrize("options, table, column", [
    ([], "passes", "shared_keys"), (["--keys"], "worst_keys", "addresses")])
def test_csv_holds_one_table(options, table, column):
    path = words_objects(*PLAIN, BLOCKS) / "app"
    text = pgodump("discriminators", "--format=csv", options, path).stdout
    rows = csv.DictReader(io.StringIO(text))
    expected = [str(row[column]) for row in audit(path, "--top=0")[table]]
    assert [row[column] for row in rows] == expected != []


@pytest.mark.parametrize("section, where", [(".debug_line", "line"), (".debug_info", "info")])
def test_damage_is_reported(section, where, tmp_path):
    original = words_objects(*FS, BLOCKS) / "app"
    run("llvm-objcopy-22", f"--dump-section={section}=contents", original, "app", cwd=tmp_path)
    contents = tmp_path / "contents"
    contents.write_bytes(contents.read_bytes()[:4] + b"\x63" + contents.read_bytes()[5:])
    run("llvm-objcopy-22", f"--update-section={section}=contents", "app", cwd=tmp_path)
    result = pgodump("discriminators", tmp_path / "app", status=2)
    assert re.search(rf"app: .*\.debug_{where}: ", result.stderr) and not result.stdout


@pytest.mark.parametrize("flags, shown", [
    (PLAIN, "duplication factor 200"), (IMPROVED, "pass1 63"), (PROBES, "direct call probe")],
    ids=["plain", "fs", "probe"])
def test_the_listing_decodes_discriminators_even_without_markers(flags, shown, tmp_path):
    original = (words_objects(*flags, BLOCKS) / "main.o" if flags == PROBES
                else unrolled(*flags, BLOCKS) / "unrolled.o")
    run("llvm-objcopy-22", "--redefine-sym=__llvm_fs_discriminator__=other",
        "--rename-section=.pseudo_probe=other", "--rename-section=.pseudo_probe_desc=other",
        original, tmp_path / "bare.o")
    decoded, from_values = (re.findall(r"\(discriminator .*", pgodump("-d", "-l", path).stdout)
                            for path in [original, tmp_path / "bare.o"])
    assert decoded == from_values and any(shown in text for text in decoded)


def test_the_listing_takes_another_encoding():
    listing = pgodump("-d", "-l", "--encoding=fs", unrolled(*PLAIN, BLOCKS) / "unrolled.o").stdout
    assert "(discriminator 2: base 2)" in listing and "duplication" not in listing
