"""Links through pgometa-cc, and what becomes of unit records in links that are not ours."""
import pytest

from support.chunks import unit_of, units_of
from support.edited import GENERATE, SOURCES, USE, WRAPPER, edited_in, wrapped
from support.launching import LINKERS
from support.linking import plugin
from support.tools import CLANG, LAUNCHER, pgodump_json, run

OBJECTS = ["main.o", "work.o"]


def dump(directory):
    return pgodump_json(directory / "app", status=None)["files"][0]


def is_checked(path):
    return ".pgometa" in run("readelf", "-SW", path).stdout


@pytest.mark.parametrize("kind, flags", [
    ("ir", []), ("ir", ["-flto=thin", "-fuse-ld=lld"]), ("ir", ["-save-temps"]),
    ("ir", ["-flto", "-fuse-ld=bfd"]), ("front-end", [])])
@pytest.mark.threaded
def test_compiling_and_linking_at_once(tmp_path, kind, flags):
    command = [CLANG, USE, flags, SOURCES, "-o", "app"]
    assert not wrapped(edited_in(tmp_path, kind), command).stderr
    summary = dump(tmp_path)["summary"]
    assert (summary["link_verdict"], summary["matched_share"]) == ("pass", 1)
    result = wrapped(tmp_path, command, "-DEDIT_INLINED", "-w")
    assert ": stale-profile: " in result.stderr
    assert [lost["name"] for lost in dump(tmp_path)["lost_functions"]] == ["inlined"]
    run(tmp_path / "app")


@pytest.mark.threaded
def test_sources_of_one_name_in_one_link(tmp_path):
    (edited_in(tmp_path) / "other").mkdir()
    (tmp_path / "plugin.c").rename(tmp_path / "other/work.c")
    wrapped(tmp_path, CLANG, USE, "-I.", "-r", "-nostdlib", "other/work.c", "work.c", "-o", "all.o")
    assert {unit.source: sorted(unit.outcomes) for unit in units_of(tmp_path / "all.o")} == {
        "other/work.c": ["plugin", "step"], "work.c": ["inlined", "never", "step", "work"]}


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize("lto", [[], ["-flto=thin"]])
def test_no_record_reaches_a_file_that_others_link(tmp_path, linker, lto):
    wrapped(edited_in(tmp_path), CLANG, USE, lto, "-fPIC", "-c", SOURCES)
    run("llvm-ar-22", "rcs", "libwork.a", "work.o", cwd=tmp_path)
    assert unit_of(tmp_path / "libwork.a").source == "work.c"
    for kind in [[], ["-shared"]]:
        run(CLANG, lto, kind, f"-fuse-ld={linker}", "main.o", "libwork.a", "-oapp", cwd=tmp_path)
        assert not units_of(tmp_path / "app")


def test_llvm_accepts_the_block_in_bitcode(tmp_path):
    wrapped(edited_in(tmp_path), CLANG, USE, "-flto=thin", "-c", "work.c")
    size = len(unit_of(tmp_path / "work.o").bytes)
    for version in ["19", "22"]:
        shown = run(f"llvm-bcanalyzer-{version}", "-dump", tmp_path / "work.o").stdout
        assert f"unprintable, {size} bytes" in shown.split("<UnknownBlock100 ")[1]


@pytest.mark.parametrize("linker", ["bfd", "lld", "mold"])
def test_records_survive_stripping_and_a_relocatable_link(tmp_path, linker):
    wrapped(edited_in(tmp_path), CLANG, USE, "-g", "-w", "-DEDIT_INLINED", "-c", SOURCES)
    run("llvm-strip-22" if linker == "lld" else "strip", "-g", OBJECTS, cwd=tmp_path)
    run(f"ld.{linker}", "-r", OBJECTS, "-o", "both.o", cwd=tmp_path)
    assert sorted(unit.source for unit in units_of(tmp_path / "both.o")) == SOURCES
    wrapped(tmp_path, CLANG, "both.o", "-o", "app")
    assert [lost["name"] for lost in dump(tmp_path)["lost_functions"]] == ["inlined"]
    assert not units_of(tmp_path / "app")


def test_gold_collects_sections(tmp_path):
    result = wrapped(edited_in(tmp_path), CLANG, USE, "-ffunction-sections", SOURCES,
                     "-fuse-ld=gold", "-Wl,--gc-sections", "-o", "app")
    assert not result.stderr and dump(tmp_path)["summary"]["link_verdict"] == "pass"


def test_a_link_is_checked_once(tmp_path):
    wrapped(edited_in(tmp_path), CLANG, USE, "-w", "-DEDIT_WORK", "-c", SOURCES)
    for prefix, flags in [([WRAPPER, LAUNCHER], []), (["env", WRAPPER], []),
                          ([], ["-fuse-ld=bfd", plugin()])]:
        result = wrapped(tmp_path, prefix, CLANG, OBJECTS, flags, "-o", "app")
        assert result.stderr.count(": stale-profile: ") == 1


def test_options_reach_the_check(tmp_path):
    command = [CLANG, USE, "-w", "-DEDIT_WORK", SOURCES, "-o", "app"]
    wrapped(edited_in(tmp_path), "--fail-on=warning", command, status=1)
    wrapped(tmp_path, command, env={"PGOMETA_OPTIONS": "fail-on=warning"}, status=1)
    assert not (tmp_path / "app").exists()


@pytest.mark.parametrize("kind", GENERATE)
def test_the_instrumented_stage_is_not_checked_but_a_stray_object_is(tmp_path, kind):
    link = ["--fail-on=warning", CLANG, GENERATE[kind], OBJECTS, "-o", "app"]
    wrapped(edited_in(tmp_path, kind), CLANG, "-O2", GENERATE[kind], "-c", SOURCES)
    assert not wrapped(tmp_path, link).stderr and not is_checked(tmp_path / "app")
    wrapped(tmp_path, CLANG, USE, "-c", "main.c")
    assert "work.o" in wrapped(tmp_path, link[1:], status=1).stderr


def test_a_build_without_pgo_is_silent(tmp_path):
    result = wrapped(edited_in(tmp_path), "--fail-on=warning", CLANG, "-O2", SOURCES, "-o", "app")
    assert not result.stderr and dump(tmp_path)["summary"]["link_verdict"] == "unknown"


def test_an_object_without_the_profile_is_named(tmp_path):
    wrapped(edited_in(tmp_path), CLANG, USE, "-c", "main.c")
    result = wrapped(tmp_path, CLANG, "-O2", "main.o", "work.c", "-o", "app")
    assert "unprofiled-input: work.c: " in result.stderr


def test_a_damaged_record_never_passes(tmp_path):
    wrapped(edited_in(tmp_path), CLANG, USE, "-c", SOURCES)
    image = (tmp_path / "work.o").read_bytes()
    (tmp_path / "work.o").write_bytes(image.replace(b"UFUN", b"UFUM"))
    result = wrapped(tmp_path, "--fail-on=never", CLANG, OBJECTS, "-o", "app")
    assert "work.o" in result.stderr and "checksum" in result.stderr
    assert dump(tmp_path)["summary"]["link_verdict"] != "pass"
