"""The main job: what the plugin stores, what it leaves alone, and when it fails a link."""
import os
import re
import shutil

import pytest

from support.elf import MAP, patched_copy, readobj, section_bytes
from support.linking import GNU_LINKERS, alarms, link, link_silently, plugin, statuses, words_in
from support.oracle import dumped
from support.programs import WORDS_SOURCES, words_objects, words_profile
from support.tools import CLANG, MAP_FLAGS, pgodump, run

pytestmark = pytest.mark.parametrize("linker", GNU_LINKERS)

WORDS_STATUSES = {"main.o": "profiled", "source.o": "profiled", "print.o": "cold",
                  "libwords.a(table.o)": "profiled", "libwords.a(hash.o)": "profiled"}


@pytest.mark.parametrize("driver", [CLANG, "gcc"])
@pytest.mark.threaded
def test_sound_link_is_silent_and_stores_everything(linker, driver, tmp_path):
    file = link_silently(tmp_path, linker, words_in(tmp_path), driver=driver)
    assert statuses(file) == WORDS_STATUSES
    assert (file["summary"]["link_verdict"], file["summary"]["profiled_share"]) == ("pass", 1)
    assert sorted((f["name"], f["input"]) for f in file["functions"] if f["name"] == "step") == [
        ("step", "libwords.a(hash.o)"), ("step", "source.o")]
    assert {"caller": "main", "callee": "count_word", "weight": 20000} in file["call_graph"]
    assert run(tmp_path / "app").stdout


def test_stored_functions_equal_those_of_the_map(linker, tmp_path):
    stored = link_silently(tmp_path, linker, words_in(tmp_path))
    run("objcopy", "-R.pgometa", "-R.note.pgometa", "app", "bare", cwd=tmp_path)
    bare = dumped(tmp_path / "bare", "-f", "-t")
    keys = ["name", "address", "size", "block_count", "entry_count", "max_count"]
    assert ([[f[key] for key in keys] for f in stored["functions"]]
            == [[f[key] for key in keys] for f in bare["functions"]])
    assert stored["summary"]["cutoffs"] == bare["summary"]["cutoffs"]


@pytest.mark.parametrize("flags", [[], ["-static"], ["-no-pie", "-s"]], ids=str)
def test_only_the_section_table_moves(linker, flags, tmp_path):
    inputs = [*words_in(tmp_path), "-Wl,--build-id", *flags]
    link_silently(tmp_path, linker, inputs)
    run(CLANG, f"-fuse-ld={linker}", inputs, "-o", "plain", cwd=tmp_path)
    plain, ours = (tmp_path / "plain").read_bytes(), (tmp_path / "app").read_bytes()
    e_shoff, e_shnum = range(40, 48), range(60, 62)
    assert ours[64:len(plain)] == plain[64:]
    assert {i for i in range(64) if plain[i] != ours[i]} <= {*e_shoff, *e_shnum}
    added = [entry["Section"] for entry in readobj(tmp_path / "app", "-S")["Sections"][-2:]]
    assert [(s["Name"]["Name"], s["Flags"]["Value"]) for s in added] == [
        (".pgometa", 0), (".note.pgometa", 0)]
    assert run("readelf", "-a", "app", cwd=tmp_path).stderr == ""
    assert run(tmp_path / "app").stdout == run(tmp_path / "plain").stdout


def test_another_directory_gives_the_same_bytes(linker, tmp_path):
    """With absolute paths, and with an object that only the driver's temporary name knows."""
    directories = [tmp_path / "one", tmp_path / "the other/deeper"]
    for directory in directories:
        words_in(directory)
        (directory / "extra.c").write_text("int extra = 1;\n")
        file = link_silently(directory, linker, directory / "main.o", "./source.o", "print.o",
                             "extra.c", f"-L{directory}", "-lwords")
        assert statuses(file) == WORDS_STATUSES
        assert "extra.c" in [entry["name"] for entry in file["inputs"]]
    assert (directories[0] / "app").read_bytes() == (directories[1] / "app").read_bytes()


def test_survives_strip(linker, tmp_path):
    before = link_silently(tmp_path, linker, words_in(tmp_path))
    run("strip", "app", cwd=tmp_path)
    assert dumped(tmp_path / "app", "-f", "-t", "--inputs", "--call-graph") == before


@pytest.mark.parametrize("section, changed", [(".text", "the code"), (MAP, "the block map")])
def test_rewritten_file_falls_back_to_its_map(linker, section, changed, tmp_path):
    link_silently(tmp_path, linker, words_in(tmp_path))
    # In the map, this is the low byte of the first function's address.
    byte = section_bytes(tmp_path / "app", section)[3] ^ 1
    patched_copy(tmp_path / "app", tmp_path / "app", section, 3, bytes([byte]))
    file = dumped(tmp_path / "app")
    assert (file["summary"]["source"], file["summary"]["functions"]) == ("map", 9)
    (finding,) = [f for f in file["findings"] if f["tag"] == "outdated-metadata"]
    assert finding["message"].startswith(f"{changed} has changed since the link")


@pytest.mark.parametrize("offset, data, tag", [
    (0, b"\x63", "unsupported-version"), (11, b"\xff" * 12, "malformed-metadata")])
@pytest.mark.threaded
def test_damage_fails_the_link(linker, offset, data, tag, tmp_path):
    words_in(tmp_path)
    patched_copy(tmp_path / "table.o", tmp_path / "table.o", MAP, offset, data)
    run("ar", "r", "libwords.a", "table.o", cwd=tmp_path)
    result = link(tmp_path, linker, "main.o", "source.o", "print.o", "libwords.a", status=1)
    assert re.match(rf"error: app: {tag}: libwords.a\(table.o\): (count_word|rank): ",
                    result.stderr)
    assert (result.verdict, alarms(result)) == ("fail", [(tag, "libwords.a(table.o)")])
    assert not list(tmp_path.glob("app*"))


def test_damage_in_an_unused_member_is_no_matter(linker, tmp_path):
    inputs = words_in(tmp_path)
    patched_copy(tmp_path / "unused.o", tmp_path / "unused.o", MAP, 0, b"\x63")
    run("ar", "r", "libwords.a", "unused.o", cwd=tmp_path)
    assert statuses(link_silently(tmp_path, linker, inputs)) == WORDS_STATUSES


def test_inconsistent_record_fails_the_link(linker, tmp_path):
    inputs = words_in(tmp_path)
    # Version, features, address, block count, then the first block's ID and offset.
    patched_copy(tmp_path / "main.o", tmp_path / "main.o", MAP, 13, b"\x05")
    result = link(tmp_path, linker, inputs, status=1)
    assert result.stderr.startswith("error: app: inconsistent-metadata: main.o: main: ")


def with_instrumented_source(directory):
    inputs = words_in(directory)
    shutil.copy(words_objects("-fprofile-generate") / "source.o", directory)
    return [*inputs, "-fprofile-generate"]


def with_unprofiled_source(directory):
    inputs = words_in(directory)
    shutil.copy(words_objects(*MAP_FLAGS) / "source.o", directory)
    return inputs


def test_left_over_instrumentation_fails_the_link(linker, tmp_path):
    result = link(tmp_path, linker, with_instrumented_source(tmp_path), status=1)
    assert re.match("error: app: instrumented-code: source.o: (step|next_word): ", result.stderr)
    assert alarms(result) == [("instrumented-code", "source.o")]
    assert not (tmp_path / "app").exists()


def test_missing_profile_warns_and_says_what_to_do(linker, tmp_path):
    result = link(tmp_path, linker, with_unprofiled_source(tmp_path))
    assert re.fullmatch("warning: app: unprofiled-input: source.o: .*-fprofile-use.*\n",
                        result.stderr)
    assert (result.stdout, result.verdict) == ("", "pass")
    assert re.search(r"unprofiled .* source\.o", pgodump(tmp_path / "app").stdout)
    assert dumped(tmp_path / "app")["findings"][0]["input"] == "source.o"


def test_fail_on_and_ignore(linker, tmp_path):
    inputs = with_unprofiled_source(tmp_path)
    assert link(tmp_path, linker, inputs, options=["fail-on=warning"], status=1).verdict == "fail"
    assert not (tmp_path / "app").exists()
    link_silently(tmp_path, linker, inputs, options=["fail-on=warning", "ignore=unprofiled-input"])

    result = link(tmp_path, linker, with_instrumented_source(tmp_path), options=["fail-on=never"])
    assert "error: app: instrumented-code" in result.stderr
    assert dumped(tmp_path / "app")["summary"]["link_verdict"] == result.verdict == "fail"


def test_verbose(linker, tmp_path):
    result = link(tmp_path, linker, words_in(tmp_path), options=["verbose"])
    assert "pgometa: app: print.o: cold\n" in result.stderr
    assert "100% of the code has a profile" in result.stderr


@pytest.mark.parametrize("option, message", [
    ("colour", "unknown option 'colour'"), ("fail-on=%s", "'%s' is not error, warning or never"),
    ("ignore=all", "no tag 'all'"), ("report", "needs a value"), ("verbose=1", "takes no value"),
    ("-basic-block-address-map", "must come before pgometa's -plugin")])
def test_bad_option_is_an_error(linker, option, message, tmp_path):
    result = link(tmp_path, linker, words_in(tmp_path), options=[option], status=1)
    assert message in result.stderr
    assert not (tmp_path / "app").exists()


def test_report_that_cannot_be_written_fails_the_link(linker, tmp_path):
    result = link(tmp_path, linker, words_in(tmp_path), options=["report=no/report"], status=1)
    assert "cannot write the report: no/report: No such file" in result.stderr


def test_failed_link_is_left_alone(linker, tmp_path):
    inputs = with_unprofiled_source(tmp_path)[:-1]
    plain = run(CLANG, f"-fuse-ld={linker}", inputs, "-o", "app", cwd=tmp_path, status=1)
    result = link(tmp_path, linker, inputs, status=1)
    assert (result.stderr, result.verdict, result.findings) == (plain.stderr, "unknown", [])


def test_partial_link_and_null_output_are_left_alone(linker, tmp_path):
    inputs = with_instrumented_source(tmp_path)
    (tmp_path / "null").symlink_to(os.devnull)
    result = run(CLANG, f"-fuse-ld={linker}", inputs, plugin(), "-o", "null", cwd=tmp_path)
    assert result.stderr == "" and (tmp_path / "null").is_char_device()
    # gold cannot put a call graph through -r.
    assert link(tmp_path, linker, "-r", "print.o", "source.o").stderr == ""
    assert "pgometa" not in run("readelf", "-SW", "app", cwd=tmp_path).stdout


def test_compile_and_link_in_one_command(linker, tmp_path):
    file = link_silently(tmp_path, linker, "-O2", f"-fprofile-use={words_profile()}", MAP_FLAGS,
                         WORDS_SOURCES)
    assert sorted(statuses(file)) == [source.name for source in WORDS_SOURCES]


def test_32_bit_output(linker, tmp_path):
    (tmp_path / "f.c").write_text("int f(int x) { return x ? 3 : 5; }\n")
    file = link_silently(tmp_path, linker, "-m32", "-shared", "-nostdlib",
                         "-fbasic-block-address-map", "f.c")
    assert (file["format"], file["functions"][0]["input"]) == ("elf32-i386", "f.c")
    assert run("readelf", "-a", "app", cwd=tmp_path).stderr == ""


def test_plugin_named_twice_works_once(linker, tmp_path):
    result = link(tmp_path, linker, with_unprofiled_source(tmp_path), plugin())
    assert result.stderr.count("unprofiled-input") == 1
