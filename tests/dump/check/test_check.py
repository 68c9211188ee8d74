"""pgodump check on loose files: instrumentation, stored findings, stripped files, outputs."""
import re
import shutil
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

from support.cache import cached
from support.elf import MAP, patched_copy
from support.linking import plugin
from support.programs import WORDS_INPUTS, words_objects, words_optimized
from support.shipping import alarms, check, make_tree, pack, split_debug, tags
from support.tools import CLANG, MAP_FLAGS, PGODUMP, PROGRAMS, ROOT, pgodump, on_terminal, run

INSTRUMENTING = [
    (CLANG, "-fprofile-generate"),
    (CLANG, "-fcs-profile-generate"),
    (CLANG, "-fprofile-instr-generate", "-fcoverage-mapping"),
    (CLANG, "-fprofile-generate", "-g", "-mllvm", "-profile-correlate=debug-info"),
    (CLANG, "--coverage"),
    ("clang-14", "-fprofile-generate"),
    ("gcc", "-fprofile-generate"),
    ("gcc", "-fprofile-generate=relative/%p"),
    ("gcc", "--coverage", "-static"),
    ("gcc", "--coverage", "-fPIC", "-shared"),
    ("gcc", "--coverage", "-flto"),
    ("gcc", "--coverage", "-fprofile-info-section"),
]


def drop_section_headers(source, copy):
    run("llvm-objcopy-22", "--strip-sections", source, copy)


@cached()
def instrumented(directory, compiler, *flags):
    """Holds an object and a linked file, each as built and as stripped, and nothing else."""
    source = "int main(int argc, char **argv) { return argc > 2 ? argv[1][0] : 0; }\n"
    run(compiler, "-O2", flags, "-xc", "-c", "-", "-o", "my unit.o", input=source, cwd=directory)
    run(compiler, flags, "my unit.o", "-o", "app", cwd=directory)
    run("strip", "app", "-o", "stripped", cwd=directory)
    if "-flto" not in flags:
        run("strip", "--strip-unneeded", "my unit.o", "-o", "stripped.o", cwd=directory)
    if "-fprofile-info-section" not in flags:
        drop_section_headers(directory / "stripped", directory / "headless")
    for notes in directory.glob("*.gcno"):
        notes.unlink()


@pytest.mark.parametrize("command", INSTRUMENTING, ids=" ".join)
def test_instrumentation_is_found_however_it_is_stripped(command):
    files = sorted(instrumented(*command).glob("[!.]*"))
    report = check(files, status=1)
    assert alarms(report) == [("error", "instrumented-code", str(file)) for file in files]
    for finding in report["findings"]:
        assert re.search(r"section|symbol|\.gcda", finding["message"])


@cached("collatz.rs")
def rust_instrumented(directory):
    run("rustc", "-O", "-Cprofile-generate", "-Clink-arg=-s", PROGRAMS / "collatz.rs",
        cwd=directory)


def test_instrumented_rust():
    assert tags(check(rust_instrumented() / "collatz", status=1)) == ["instrumented-code"]


def test_a_silent_training_link_is_still_instrumented(tmp_path):
    objects = words_objects("-fprofile-generate", *MAP_FLAGS)
    run(CLANG, "-fprofile-generate", plugin(), WORDS_INPUTS, "-o", tmp_path / "app", cwd=objects)
    split_debug(tmp_path / "app", tmp_path / "stripped", tmp_path / "debug/app.debug")
    for name in ["app", "stripped"]:
        (finding,) = check(tmp_path / name, status=1)["findings"]
        assert "__llvm_prf_cnts" in finding["message"]


def test_tools_and_runtimes_are_not_instrumented(tmp_path):
    tools = [shutil.which(name) for name in
             ["gcc", "gcov", "gcov-tool", "ctest", CLANG, "llvm-cov-22", "llvm-profdata-22"]]
    parts = [run(command).stdout.strip() for command in [
        ["gcc", "-print-prog-name=cc1"], ["gcc", "-print-file-name=libgcov.a"],
        [CLANG, "-print-runtime-dir"]]]
    result = pgodump("check", tools, [part for part in parts if Path(part).exists()])
    assert (result.stdout, result.stderr) == ("", "")

    # A build for coverage is the one case in which we are instrumented ourselves.
    ours = tags(check(PGODUMP, status=None))
    drop_section_headers(PGODUMP, tmp_path / "headless")
    assert tags(check(tmp_path / "headless", status=None)) == ours
    assert bool(ours) == ("gcov_" in run("nm", PGODUMP).stdout.replace("holds_gcov_", ""))


def test_the_system_is_clean():
    result = pgodump("check", "--verbose", "/usr/bin")
    assert re.search(r"^pass: 0 errors and 0 warnings in \d{3,} files\n\Z", result.stdout, re.M)


def test_sound_files_are_silent(apps):
    result = pgodump("check", apps / "sound", apps / "plain", apps / "mapless")
    assert (result.stdout, result.stderr) == ("", "")
    (file,) = check(apps / "sound")["files"]
    assert {fact["source"] for fact in file.pop("build_evidence")} == {".comment"}
    assert file.pop("source_files") == []
    assert file == {"path": str(apps / "sound"), "verdict": "pass", "status": "profiled",
                    "link_verdict": "pass", "profiled_share": 1, "profiled_share_max": 1,
                    "debug_file": None, "profile_kind": None, "profile_ids": [],
                    "matched_share": None, "unverified_share": None, "given_profile_fits": None,
                    "lost_functions": []}
    assert check(apps / "mapless")["files"][0]["profiled_share"] is None


def test_stored_findings_and_fail_on(apps):
    result = pgodump("check", "mixed", cwd=apps)
    assert re.fullmatch(r"warning: mixed: unprofiled-input: \S*source\.o: .*\n"
                        r"pass: 0 errors and 1 warning in 1 file\n", result.stdout)
    assert check("--fail-on=warning", apps / "mixed", status=1)["verdict"] == "fail"
    assert check("--fail-on=never", apps / "instrumented")["verdict"] == "fail"


def test_a_missing_profile_is_an_error_if_no_file_has_one(apps):
    assert alarms(check("unprofiled", "mapless", cwd=apps, status=1)) == [
        ("error", "profile-not-applied", "unprofiled")]
    assert alarms(check("unprofiled", "sound", cwd=apps)) == [
        ("warning", "profile-not-applied", "unprofiled")]


@pytest.mark.parametrize("name, section, offset, tag", [
    ("plain", MAP, 0, "unsupported-version"), ("sound", ".pgometa", -9, "malformed-metadata"),
    ("sound", ".text", 40, "outdated-metadata")])
def test_damage(apps, tmp_path, name, section, offset, tag):
    damaged = patched_copy(apps / name, tmp_path / "app", section, offset, b"\x63\x63")
    assert tags(check("--fail-on=warning", damaged, status=1)) == [tag]


def test_static_archives(tmp_path):
    for name in ["main.o", "hash.o"]:
        shutil.copy(words_optimized() / name, tmp_path)
    shutil.copy(words_objects(*MAP_FLAGS) / "source.o", tmp_path)
    shutil.copy(words_objects() / "print.o", tmp_path)
    shutil.copy(instrumented("gcc", "-fprofile-generate") / "stripped.o", tmp_path)
    run("ar", "rcs", "libmixed.a", "main.o", "source.o", "print.o", cwd=tmp_path)
    run("ar", "rcsT", "libthin.a", "hash.o", "stripped.o", cwd=tmp_path)
    assert alarms(check("--require-profile", "libmixed.a", cwd=tmp_path)) == [
        ("warning", "unprofiled-input", "libmixed.a(source.o)")]
    assert alarms(check("libthin.a", cwd=tmp_path, status=1)) == [
        ("error", "instrumented-code", "libthin.a(stripped.o)")]
    for glob in ["source.o", "libmixed.a", "libmixed.a(s*.o)"]:
        assert not alarms(check(f"--override=unprofiled-input {glob} why", tmp_path / "libmixed.a"))


def test_the_note_alone(apps, tmp_path):
    for name in ["sound", "mixed", "unprofiled"]:
        split_debug(apps / name, tmp_path / name, tmp_path / f"away/{name}.debug")
    demands = ["--require-profile", "--require-link-check", "--min-profiled-share=100%"]
    assert check(demands, tmp_path / "sound")["findings"] == []
    assert tags(check(tmp_path / "mixed")) == ["unlisted-findings"]
    assert tags(check(demands, tmp_path / "mixed", status=1)) == [
        "unlisted-findings", "low-profile-share"]
    assert tags(check(tmp_path / "unprofiled", status=1)) == ["profile-not-applied"]


@pytest.mark.parametrize("by_build_id", [True, False])
@pytest.mark.parametrize("place", ["directory", "debug.deb", "debug.rpm", "operand", "tree"])
def test_debug_files(apps, tmp_path, place, by_build_id):
    build_id = re.search(r"Build ID: (\w+)", run("readelf", "-n", apps / "mixed").stdout)[1]
    name = f".build-id/{build_id[:2]}/{build_id[2:]}.debug" if by_build_id else "usr/bin/app.debug"
    tree = make_tree(tmp_path / "tree", {"usr/bin/app": b""})
    debug = tree if place == "tree" else tmp_path / "debug"
    split_debug(apps / "mixed", tree / "usr/bin/app", debug / "usr/lib/debug" / name,
                *([] if by_build_id else ["-R", ".note.gnu.build-id"]))
    split_debug(apps / "sound", tmp_path / "other", debug / "usr/lib/debug/other.debug")
    if place == "directory":
        options = [f"--debug-dir={debug}/usr/lib/debug"]
    elif place == "operand":
        options = [pack(debug, tmp_path / "debug.tar")]
    else:
        options = [] if place == "tree" else [f"--debug-package={pack(debug, tmp_path / place)}"]
    report = check(options, pack(tree, tmp_path / "app.tar").name, cwd=tmp_path)
    assert alarms(report) == [("warning", "unprofiled-input", "app.tar(usr/bin/app)")]
    assert any(name in (file["debug_file"] or "") for file in report["files"])


def test_without_a_note_only_the_debug_file_can_tell(apps, tmp_path):
    split_debug(apps / "plain", tmp_path / "app", tmp_path / "debug/app.debug")
    report = check("--require-profile", tmp_path / "app", status=1)
    assert report["verdict"] == "unknown" and "--debug-package" in report["findings"][0]["message"]
    check("--require-profile", "--debug-dir", tmp_path / "debug", tmp_path / "app")
    # The debug file of another build is no help.
    split_debug(apps / "mixed", tmp_path / "other", tmp_path / "debug/app.debug")
    check("--require-profile", "--debug-dir", tmp_path / "debug", tmp_path / "app", status=1)


def test_code_rewritten_after_stripping(apps, tmp_path):
    split_debug(apps / "sound", tmp_path / "app", tmp_path / "app.debug")
    patched_copy(tmp_path / "app", tmp_path / "app", ".text", 40, b"\x63\x63")
    assert tags(check("--require-link-check", tmp_path / "app", status=1)) == [
        "outdated-metadata", "cannot-judge"]


def test_a_new_build_id_is_no_rewrite(apps, tmp_path):
    app = patched_copy(apps / "sound", tmp_path / "app", ".note.gnu.build-id", -4, b"abcd")
    assert check("--require-link-check", app)["findings"] == []


def test_trouble(apps, tmp_path):
    make_tree(tmp_path, {"cut": (apps / "sound").read_bytes()[:5000], "text": b"hello\n"})
    for arguments, words in [(["missing"], "missing: cannot open"), (["cut"], "truncated"),
                             (["text"], "is a text file"), (["."], "cut: file truncated"),
                             (["--debug-package=missing"], "missing: cannot open"),
                             (["--debug-dir=missing"], "takes a directory")]:
        assert words in pgodump("check", arguments, apps / "sound", cwd=tmp_path, status=2).stderr
    assert "expected PATH" in pgodump("check", status=2).stderr
    report = check("--fail-on=never", "missing", apps / "sound", status=2)
    assert (report["verdict"], report["unreadable"][0]["path"]) == ("unknown", "missing")


def test_junit(apps, tmp_path):
    odd = "a<b>&\"c'\x1b[1m\udcff"
    make_tree(tmp_path, {odd: apps / "instrumented", "gcc": apps / "mapless",
                         "mixed": apps / "mixed", "sound": apps / "sound"})
    result = pgodump("check", "--format=junit", "--require-profile=gcc", ".", "missing",
                     cwd=tmp_path, status=2)
    (suite,) = xml.fromstring(result.stdout)
    assert [suite.get(key) for key in ["tests", "failures", "errors"]] == ["5", "2", "1"]
    cases = {case.get("name"): [(part.tag, part.get("type")) for part in case] for case in suite}
    assert cases == {
        "./a<b>&\"c'\\x1b[1m\\xff": [("failure", "instrumented-code")],
        "./gcc": [("failure", "no-metadata")], "./mixed": [("system-out", None)], "./sound": [],
        "missing": [("error", "unreadable")]}
    assert "\x1b" not in pgodump("check", tmp_path, status=1).stdout


def test_every_tag_is_explained_and_documented():
    documented = re.findall(r"^\| `([a-z-]+)` \| (error|warning|note) \|",
                            (ROOT / "docs/findings.md").read_text(), re.M)
    listed = check("--list-tags")["tags"]
    assert [(tag["tag"], tag["severity"]) for tag in listed] == documented
    for tag in listed:
        text = " ".join(pgodump("check", "--explain", tag["tag"].upper()).stdout.split())
        assert text == "{tag} ({severity}) Cause: {cause} Cure: {cure}".format(**tag)
    assert "no tag 'nonsense'" in pgodump("check", "--explain=nonsense", status=2).stderr


def test_progress_is_for_terminals(apps, tmp_path):
    """A clock that jumps makes the scan a long one."""
    clock = ("#include <time.h>\nint clock_gettime(clockid_t id, struct timespec *t)"
             "{ static int now; *t = (struct timespec){ ++now, 0 }; return 0; }\n")
    run("gcc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "clock.so", input=clock)
    env = {"LD_PRELOAD": tmp_path / "clock.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    assert pgodump("check", apps, env=env, status=1).stderr == ""
    shown = on_terminal("stderr", "check", apps, env=env, status=1)
    assert "\rchecked 1 files" in shown and shown.endswith("\r\x1b[K")
