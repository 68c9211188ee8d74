"""Outputs of unusual kinds, and files that cannot be written."""
import json
import re

import pytest

from support.launching import launch, origins, stored
from support.tangle import OBJECTS
from support.targets import FLOW_FUNCTIONS, cross_built
from support.tools import CLANG, run

LINK = ["ld.bfd", "-shared", *OBJECTS]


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


@pytest.mark.parametrize("flags, name", [
    (["-Map=%"], "app.map"), (["-Map=old.map", "--cref"], "old.map")])
def test_map_files(flags, name, work):
    (work / "old.map").write_text("old")
    assert launch(work, LINK, flags, "-o", "app").stdout == ""
    assert "left.o" in (work / name).read_text()


def test_map_named_as_standard_output(work):
    command = [LINK, "-Map=-", "-o", "app"]
    assert launch(work, command).stdout == run(command, cwd=work).stdout != ""


@pytest.mark.parametrize("options, flags, message", [
    ([], "-Map=/dev/full", "cannot write the map"), ([], "-M", "cannot print the map"),
    ([], "--cref", "cannot print the cross references"),
    ("--report=/dev/full", [], "cannot write the report")])
def test_full_disk_fails_the_link(options, flags, message, work):
    with open("/dev/full", "w") as full:
        result = launch(work, options, LINK, flags, "-o", "app", stdout=full, status=1)
    assert message in result.stderr and "No space left" in result.stderr
    assert not (work / "app").exists()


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
        assert json.loads((work / "report").read_text())["verdict"] == "unknown"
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
    for options, status, verdict in [([], 0, "pass"), ("--policy=bad", 1, "unknown")]:
        launch(work, "--report=report", options, LINK, "-o", "app", status=status)
        assert json.loads((work / "report").read_text())["verdict"] == verdict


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


def test_input_that_is_gone_after_the_link(work):
    (work / "ld").write_text('#!/bin/sh\nld.bfd "$@" && rm left.o libright.a\n')
    (work / "ld").chmod(0o755)
    run("ar", "rc", "libright.a", "right.o", cwd=work)
    result = launch(work, "./ld", "-shared", "main.o", "left.o", "-L.", "-l:libright.a", "-oapp")
    for name in ["left.o", "libright.a(right.o)"]:
        assert f"{name} is not checked: it is gone" in result.stderr
    assert ("main", "main.o") in origins(stored(work / "app"))
