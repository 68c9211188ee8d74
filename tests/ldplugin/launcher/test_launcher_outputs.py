"""Outputs of unusual kinds, and files that cannot be written."""
import json
import os
import re
import resource

import pytest

from support.launching import LINKERS, launch, origins, stored
from support.linking import plugin
from support.tangle import OBJECTS
from support.targets import FLOW_FUNCTIONS, cross_built
from support.tools import CLANG, LAUNCHER, pgodump_json, run

LINK = ["ld.bfd", "-shared", *OBJECTS]


def verdict(directory):
    return json.loads((directory / "report").read_text())["verdict"]


@pytest.mark.parametrize("triple", [
    "aarch64_be-linux-gnu", "armebv7-linux-gnueabihf", "riscv64-linux-gnu",
    "loongarch64-linux-gnu"])
def test_other_machines(triple, tmp_path):
    flow = cross_built(triple) / "flow.o"
    assert launch(tmp_path, "ld.lld-22", "--entry=main", flow, "-o", "app").stderr == ""
    assert set(origins(stored(tmp_path / "app"))) == {(name, "flow.o") for name in FLOW_FUNCTIONS}
    assert run("llvm-readelf-22", "--all", tmp_path / "app").stderr == ""


@pytest.mark.parametrize("machine, emulation", [("-m64", "elf_x86_64"), ("-m32", "elf_i386")])
def test_more_sections_than_the_header_can_count(machine, emulation, tmp_path):
    text = "".join(f'.section s{number},""; .byte 1\n' for number in range(65280))
    run(CLANG, machine, "-c", "-x", "assembler", "-", "-o", "a.o", cwd=tmp_path, input=text)
    launch(tmp_path, "ld.lld-22", "-m", emulation, "-shared", "a.o", "-o", "app")
    listing = run("llvm-readelf-22", "--sections", tmp_path / "app").stdout
    assert int(re.search(r"\[(\d+)\] \.note\.pgometa", listing)[1]) > 65280


def test_output_that_is_not_elf_is_left_alone(tmp_path):
    command = ["ld.lld-22", "--entry=main", "--oformat=binary",
               cross_built("x86_64-linux-gnu") / "flow.o", "-o"]
    run(command, "plain", cwd=tmp_path)
    assert launch(tmp_path, command, "app").stderr == ""
    assert (tmp_path / "app").read_bytes() == (tmp_path / "plain").read_bytes()


def test_output_without_section_headers_draws_a_warning(work):
    result = launch(work, "ld.lld-22", "-shared", "-znosectionheader", "-s", OBJECTS, "-o", "app")
    assert "not checked: it has no section headers" in result.stderr and (work / "app").exists()


def test_output_whose_name_leaves_no_room_for_a_suffix(work):
    launch(work, LINK, "-o", "x" * 255)
    assert ("main", "main.o") in origins(stored(work / ("x" * 255)))


@pytest.mark.parametrize("flag", ["--oformat=binary", "-znosectionheader"])
def test_requirement_holds_for_an_output_that_cannot_be_read(flag, work):
    (work / "policy").write_text("require-profile\n")
    command = ["--policy=policy", "--report=report", "ld.lld-22", "--entry=main",
               cross_built("x86_64-linux-gnu") / "flow.o", "-o", "app"]
    launch(work, command)
    assert verdict(work) == "pass"
    assert "not checked" in launch(work, command, flag, "-s", status=1).stderr
    assert verdict(work) == "unknown" and not (work / "app").exists()


@pytest.mark.parametrize("command", [
    [LINK, "missing.o"], [CLANG, "missing.o"], ["ld.bfd", "-r", OBJECTS], [LINK, "-o/dev/null"]],
    ids=["linker fails", "driver fails", "-r", "/dev/null"])
def test_no_earlier_report_survives(command, work):
    launch(work, "--report=report", LINK, "-o", "app")
    launch(work, "--report=report", command, status=None)
    assert verdict(work) == "unknown"


def test_link_with_nothing_to_judge_is_silent_and_unknown(tmp_path):
    result = launch(tmp_path, "--fail-on=warning", "--report=report", CLANG, "-xc", "-",
                    input="int main(void) {}")
    assert (result.stderr, verdict(tmp_path)) == ("", "unknown")
    assert pgodump_json("check", "--require-link-check", tmp_path / "a.out",
                        status=None)["verdict"] == "unknown"


@pytest.mark.parametrize("linker", ["ld.bfd", "ld.lld-22"])
def test_full_standard_output_is_the_linkers_affair(linker, work):
    command = [linker, "-shared", OBJECTS, "-M", "-o", "app"]
    with open("/dev/full", "w") as full:
        plain = run(command, cwd=work, stdout=full, status=None)
        kept = (work / "app").exists()
        launch(work, "--fail-on=never", command, stdout=full, status=plain.returncode)
    assert (work / "app").exists() == kept


def test_report_that_cannot_be_written_fails_the_link(work):
    result = launch(work, "--report=/dev/full", LINK, "-o", "app", status=1)
    assert "cannot write the report" in result.stderr and "No space left" in result.stderr
    assert not (work / "app").exists()


@pytest.mark.uninstrumented
def test_lenient_link_survives_a_limit_on_file_size(work):
    run(LINK, "-o", "plain", cwd=work)
    size = (work / "plain").stat().st_size
    result = launch(work, "--fail-on=never", LINK, "-o", "app",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size + 8,) * 2))
    assert "File too large" in result.stderr
    assert (work / "app").read_bytes() == (work / "plain").read_bytes()


@pytest.mark.parametrize("linker", LINKERS)
def test_output_behind_a_symbolic_link(linker, work):
    run(CLANG, "-fprofile-generate", "-xc", "-", "-c", "-o", "spy.o", cwd=work, input="void f() {}")
    command = [CLANG, f"-fuse-ld={linker}", OBJECTS, "-o", "app"]
    (work / "app").symlink_to("target")
    launch(work, command, "spy.o", "-fprofile-generate", status=1)
    assert not list(work.glob("app*")) and not list(work.glob("target*"))
    (work / "app").symlink_to("target")
    launch(work, command)
    assert ("main", "main.o") in origins(stored(work / "app"))


@pytest.mark.parametrize("checked", [[LAUNCHER, "gcc"], ["gcc", plugin()]], ids=["link", "plugin"])
def test_umask_without_write_permission(checked, work):
    # Without these capabilities, root is held to the permissions of its own files.
    user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.getuid() == 0)
    assert run(user, checked, OBJECTS, "-o", "app", cwd=work, umask=0o222).stderr == ""
    assert (work / "app").stat().st_mode & 0o777 == 0o555
    assert ("main", "main.o") in origins(stored(work / "app"))


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize("name", ["feature%2Fx", "missing/directory"])
def test_any_temporary_directory(linker, name, work):
    (work / "feature%2Fx").mkdir()
    result = launch(work, CLANG, f"-fuse-ld={linker}", "-s", "-Wl,--defsym=alias=main", OBJECTS,
                    env={"TMPDIR": work / name})
    assert result.stderr == "" and ("main", "main.o") in origins(stored(work / "a.out"))


def test_linker_that_refuses_what_we_add_still_links(work):
    command = ["ld.gold", "--incremental", "-z", "norelro", "-shared", OBJECTS, "-o", "app"]
    plain = run(command, cwd=work)
    (work / "app").unlink()
    result = launch(work, "--report=report", command)
    assert [line for line in result.stderr.splitlines() if "cannot-judge" not in line] == (
        plain.stderr.splitlines())
    assert "cannot-judge" in result.stderr and verdict(work) == "unknown"


def test_failed_link_is_not_repeated(work):
    result = launch(work, "ld.bfd", "main.o", "-y", "main", status=1)
    assert (result.stdout + result.stderr).count("definition of main") == 1


def test_help_on_a_full_disk(work):
    with open("/dev/full", "w") as full:
        assert "No space left" in launch(work, "--help", stdout=full, status=1).stderr


def test_a_file_that_the_link_did_not_write_is_left_alone(work):
    run(LINK, "-o", "a.out", cwd=work)
    before = (work / "a.out").read_bytes()
    (work / "script.ld").write_text("OUTPUT(other) SECTIONS { .x : {} } INSERT AFTER .text\n")
    for left in [[before], []]:
        result = launch(work, "--report=report", LINK, "-Tscript.ld")
        assert "a.out: not checked: the link wrote another" in result.stderr
        assert verdict(work) == "unknown"
        assert [path.read_bytes() for path in work.glob("a.out")] == left
        (work / "a.out").unlink(missing_ok=True)


def test_empty_items_of_a_linker_list_keep_their_meaning(work):
    for driver in ["gcc", CLANG]:
        command = [driver, OBJECTS, "-Wl,-rpath,,--as-needed", "-Wl,-M", "-o", "app"]
        run(command, cwd=work)
        plain = re.findall("path: .*", run("readelf", "-d", work / "app").stdout)
        launch(work, command)
        assert re.findall("path: .*", run("readelf", "-d", work / "app").stdout) == plain != []


def test_a_link_that_cannot_be_checked_replaces_a_passing_report(work):
    (work / "bad").write_text("nonsense\n")
    for options, status, expected in [([], 0, "pass"), ("--policy=bad", 1, "unknown")]:
        launch(work, "--report=report", options, LINK, "-o", "app", status=status)
        assert verdict(work) == expected


def test_a_partial_link_does_not_read_the_policy(work):
    assert launch(work, "--policy=missing", "ld.bfd", "-r", OBJECTS, "-o", "all.o").stderr == ""


def test_an_output_that_the_policy_excludes_is_left_alone(work):
    (work / "policy").write_text("exclude app\n")
    run(LINK, "-o", "plain", cwd=work)
    launch(work, "--policy=policy", LINK, "-o", "app")
    assert (work / "app").read_bytes() == (work / "plain").read_bytes()


def test_a_lost_report_does_not_cost_a_lenient_link_its_sections(work):
    result = launch(work, "--fail-on=never", "--report=/dev/full", LINK, "-o", "app")
    assert "warning" in result.stderr and ("main", "main.o") in origins(stored(work / "app"))
