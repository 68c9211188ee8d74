"""Real builds: no false alarm, whatever the linker is asked to do, and little is asked of it."""
import os
import resource
import signal
import subprocess
import time

import pytest

from support.linking import (GNU_LINKERS, alarms, copy_objects, link, link_silently, plugin,
                             statuses, words_in)
from support.oracle import dumped
from support.programs import WORDS_MEMBERS, words_objects
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PLUGIN, run, sanitizer_preload, words
from support.twins import TWINS_INPUTS, twins_objects

on_both = pytest.mark.parametrize("linker", GNU_LINKERS)


def twins_in(directory, *flags):
    copy_objects(twins_objects(*flags), directory)
    return TWINS_INPUTS


@pytest.mark.uninstrumented
def test_exports_only_onload():
    symbols = run("nm", "-D", "--defined-only", "--format=just-symbols", PLUGIN).stdout
    assert symbols.split() == ["onload"]


@on_both
@pytest.mark.parametrize("flags", [
    ["-shared"], ["-shared", "-s"], ["-static"], ["-Wl,--fatal-warnings"], ["-Wl,-x"],
    ["-Wl,--emit-relocs"], ["-Wl,--sort-section=name"]], ids=str)
def test_link_flags(linker, flags, tmp_path):
    file = link_silently(tmp_path, linker, twins_in(tmp_path, "-fPIC"), flags, driver=CLANGXX)
    assert statuses(file) == dict.fromkeys(TWINS_INPUTS, "profiled")


def test_gc_sections(tmp_path):
    inputs = twins_in(tmp_path, "-ffunction-sections")
    file = link_silently(tmp_path, "bfd", inputs, "-Wl,--gc-sections", driver=CLANGXX)
    assert not [f for f in file["functions"] if not f["input"] or "ILin" in f["name"]]
    assert {call["caller"] for call in file["call_graph"]} <= {f["name"] for f in file["functions"]}


def test_unprofiled_object_that_was_collected_is_no_alarm(tmp_path):
    inputs = words_in(tmp_path)
    run("cp", words_objects(*MAP_FLAGS) / "unused.o", tmp_path)
    for flags, named in [(["-Wl,--gc-sections"], False), ([], True)]:
        result = link(tmp_path, "bfd", inputs, "unused.o", flags)
        assert any(finding["input"] == "unused.o" for finding in result.findings) == named


def test_folded_functions_are_marked_and_keep_their_names(tmp_path):
    inputs = twins_in(tmp_path, "-ffunction-sections")
    plain = link_silently(tmp_path, "gold", inputs, driver=CLANGXX)
    file = link_silently(tmp_path, "gold", inputs, "-Wl,--icf=all", driver=CLANGXX)
    folded = [f for f in file["functions"] if f["folded"]]
    assert folded and file["summary"]["functions"] == len(plain["functions"]) - len(folded)
    known = {(f["name"], f["input"]) for f in plain["functions"]}
    assert {(f["name"], f["input"]) for f in file["functions"] if f["input"]} <= known


@on_both
def test_split_functions(linker, tmp_path):
    file = link_silently(tmp_path, linker, words_in(tmp_path, "-fsplit-machine-functions"))
    assert all(f["input"] for f in file["functions"])
    (main,) = dumped(tmp_path / "app", "--blocks", "--function=main")["functions"]
    cold = main["ranges"][1]["address"]
    assert dumped(tmp_path / "app", f"--address={cold}")["functions"][0]["name"] == "main"


@on_both
def test_whole_and_thin_archives(linker, tmp_path):
    *objects, _ = words_in(tmp_path)
    file = link_silently(tmp_path, linker, objects, "-Wl,--whole-archive", "libwords.a",
                         "-Wl,--no-whole-archive")
    assert statuses(file)["libwords.a(unused.o)"] == "cold"
    run("ar", "rcsT", "libthin.a", WORDS_MEMBERS, cwd=tmp_path)
    file = link_silently(tmp_path, linker, objects, "libthin.a", "libthin.a")
    assert list(statuses(file)) == [*objects, "table.o", "hash.o"]


@pytest.mark.parametrize("strip", [[], ["-s"]], ids=str)
def test_lazy_objects_count_only_if_taken(strip, tmp_path):
    *objects, _ = words_in(tmp_path)
    run("cp", words_objects("-fprofile-generate", *MAP_FLAGS) / "unused.o", tmp_path)
    file = link_silently(tmp_path, "gold", objects, "-Wl,--start-lib", WORDS_MEMBERS,
                         "-Wl,--end-lib", strip)
    assert list(statuses(file)) == [*objects, "table.o", "hash.o"]


def test_member_searched_for_a_common_symbol_takes_no_part(tmp_path):
    inputs = words_in(tmp_path)
    (tmp_path / "a.c").write_text("int shared;\n")
    (tmp_path / "b.c").write_text("int shared;\nint other(int x) { return x + shared; }\n")
    run(CLANG, "-O2", "-fcommon", MAP_FLAGS, "-c", "a.c", "b.c", cwd=tmp_path)
    run("ar", "rcs", "libb.a", "b.o", cwd=tmp_path)
    file = link_silently(tmp_path, "bfd", inputs, "a.o", "libb.a")
    assert "libb.a(b.o)" not in [entry["name"] for entry in file["inputs"]]


@on_both
def test_objects_from_gcc_and_assembly(linker, tmp_path):
    (tmp_path / "gnu.c").write_text("int gnu(int x) { return x * 7; }\n")
    (tmp_path / "raw.s").write_text('.globl raw\n.type raw,@function\nraw: ret\n.size raw,1\n'
                                    '.section .note.GNU-stack,"",@progbits\n')
    run("gcc", "-O2", "-c", "gnu.c", cwd=tmp_path)
    run(CLANG, "-c", "raw.s", cwd=tmp_path)
    file = link_silently(tmp_path, linker, words_in(tmp_path), "gnu.o", "raw.o")
    assert {"gnu.o", "raw.o"} <= {entry["name"] for entry in file["inputs"]} - set(statuses(file))


@pytest.mark.parametrize("strip", [[], ["-s"]], ids=str)
def test_records_lost_after_a_partial_link(strip, tmp_path):
    words_in(tmp_path, "-ffunction-sections")
    run("ld.bfd", "-r", "unused.o", "main.o", "source.o", "print.o", "-o", "all.o", cwd=tmp_path)
    link_silently(tmp_path, "bfd", "all.o", "libwords.a", strip)
    # ld.bfd up to 2.40 ties the merged map to one section, here a dead one. This does the same.
    (tmp_path / "script").write_text(
        "SECTIONS { /DISCARD/ : { all.o(.llvm_bb_addr_map) } } INSERT AFTER .text;")
    for flag in ["-Wl,--gc-sections", "-Wl,-T,script"]:
        result = link(tmp_path, "bfd", "all.o", "libwords.a", flag, strip)
        kept = "main" in [f["name"] for f in dumped(tmp_path / "app", "-t")["functions"]]
        assert alarms(result) == ([] if kept else [("lost-records", "all.o")])
    assert not kept


@on_both
def test_thousands_of_members_need_few_descriptors(linker, tmp_path):
    inputs = words_in(tmp_path)
    (tmp_path / "m.c").write_text("__attribute__((used)) static int m(int x) { return x; }\n")
    run("gcc", "-c", "m.c", cwd=tmp_path)
    members = [f"m{number}.o" for number in range(5000)]
    for member in members:
        (tmp_path / member).hardlink_to(tmp_path / "m.o")
    run("llvm-ar-22", "rcs", "libm.a", members[:4500], cwd=tmp_path)
    run("llvm-ar-22", "rcsT", "libthin.a", members[4500:], cwd=tmp_path)
    file = link_silently(
        tmp_path, linker, inputs, "-Wl,--whole-archive", "libm.a", "libthin.a",
        "-Wl,--no-whole-archive",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert len(file["inputs"]) > len(members)


@on_both
def test_no_room_to_append(linker, tmp_path):
    inputs = words_in(tmp_path)
    run(CLANG, f"-fuse-ld={linker}", inputs, "-o", "plain", cwd=tmp_path)
    plain = (tmp_path / "plain").read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(plain) + 500,) * 2)

    result = link(tmp_path, linker, inputs, preexec_fn=limit, status=1)
    assert "error: app: cannot append .pgometa: cannot write: File too large" in result.stderr
    assert not list(tmp_path.glob("app*"))
    link(tmp_path, linker, inputs, preexec_fn=limit, options=["fail-on=never"])
    assert (tmp_path / "app").read_bytes() == plain


@on_both
def test_kill_while_judging_leaves_no_output(linker, tmp_path):
    """A report that is a FIFO without a reader holds the plugin while the output is aside."""
    inputs = words_in(tmp_path)
    run("mkfifo", "held", cwd=tmp_path)
    command = words(["env", [f"{k}={v}" for k, v in sanitizer_preload().items()], CLANG,
                     f"-fuse-ld={linker}", inputs, plugin("report=held"), "-o", "app"])
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
        deadline = time.monotonic() + 120
        while not (tmp_path / "app.pgometa-tmp").exists() and time.monotonic() < deadline:
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert (tmp_path / "app.pgometa-tmp").exists()
    assert not (tmp_path / "app").exists()
    link_silently(tmp_path, linker, inputs)
    assert [path.name for path in tmp_path.glob("app*")] == ["app"]
