"""Unusual commands and surroundings, in which pgometa-cc must do as the compiler does."""
import contextlib
import os
import pty
import signal
import subprocess
import termios

import pytest

from support.chunks import COMPLETE, unit_of
from support.edited import PROBE_CACHE, SOURCES, USE, WRAPPER, edited_in, wrapped
from support.tools import CLANG, LAUNCHER, pgodump_json, run


def executable(path, text):
    path.write_text(text + "\n")
    path.chmod(0o755)
    return path


def verdict(path):
    return pgodump_json(path)["files"][0]["summary"]["link_verdict"]


def on_terminal(directory, *command):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 60))
    shown = b""
    with open(screen, "rb", buffering=0) as reader:
        with open(terminal, "wb") as writer:
            run(command, cwd=directory, stderr=writer, env={**PROBE_CACHE, "TERM": "xterm"})
        with contextlib.suppress(OSError):
            while piece := reader.read(1 << 16):
                shown += piece
    return shown


def test_a_narrow_terminal_shows_no_part_of_a_hidden_warning(tmp_path):
    with open(edited_in(tmp_path, "front-end") / "work.c", "a") as source:
        source.write("int extra(void) { int unused; return 0; }\n")
    command = [CLANG, USE, "-Wall", "-c", "work.c"]
    assert on_terminal(tmp_path, command) == on_terminal(tmp_path, WRAPPER, command)
    assert unit_of(tmp_path / "work.o").outcomes["extra"] == "absent"


def clashing_objects(directory):
    (directory / "a.c").write_text("extern long x; int main(void) { return x; }")
    (directory / "b.c").write_text("char x;")
    run("gcc", "-flto", "-c", "a.c", "b.c", cwd=directory)
    return ["gcc", "-flto", "a.o", "b.o"]


def test_the_warnings_of_gccs_lto_keep_their_colours(tmp_path):
    link = clashing_objects(tmp_path)
    shown = on_terminal(tmp_path, link)
    assert b"\033[" in shown and on_terminal(tmp_path, LAUNCHER, link) == shown


def test_those_warnings_are_not_fatal_to_gold(tmp_path):
    link = [clashing_objects(tmp_path), "-fuse-ld=gold", "-Wl,--gc-sections,--fatal-warnings"]
    assert ": warning: " in wrapped(tmp_path, link, env={"LC_ALL": "C"}).stderr


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_script_that_allows_no_orphans(tmp_path, linker):
    (edited_in(tmp_path) / "script").write_text("""SECTIONS {
        . = 0x400000;
        .text : { *(.text*) } .bss : { *(.bss*) } .eh_frame : { *(.eh_frame) }
        .rodata : { *(.rodata*) } .eh_frame_hdr : { *(.eh_frame_hdr) }
        .got : { *(.got* .igot*) } .plt : { *(.iplt .plt*) } .rela.dyn : { *(.rela.*) }
        .comment 0 : { *(.comment) } .symtab 0 : { *(.symtab) } .strtab 0 : { *(.strtab) }
        .shstrtab 0 : { *(.shstrtab) } /DISCARD/ : { *(.note*) } }""")
    command = [CLANG, USE, SOURCES, f"-fuse-ld={linker}", "-static", "-nostdlib", "-o", "app",
               "-Wl,-T,script,-e,main,--build-id=none,--orphan-handling=error"]
    assert run(command, cwd=tmp_path).stderr == wrapped(tmp_path, command).stderr
    assert verdict(tmp_path / "app") == "pass"


def test_a_compiler_script_without_a_first_line_in_an_odd_directory(tmp_path):
    (edited_in(tmp_path) / "label=linux").mkdir()
    compiler = executable(tmp_path / "label=linux/cc", f'exec {CLANG} "$@"')
    wrapped(tmp_path, compiler, SOURCES, USE, "-o", "app")
    assert verdict(tmp_path / "app") == "pass"


def test_closed_standard_streams(tmp_path):
    run("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", WRAPPER, CLANG, USE, SOURCES, "-DEDIT_INLINED",
        "-o", "app", cwd=edited_in(tmp_path), env=PROBE_CACHE)
    lost = pgodump_json(tmp_path / "app", status=None)["files"][0]["lost_functions"]
    assert [function["name"] for function in lost] == ["inlined"]


def signalling_compiler(directory, when, name, then):
    return executable(directory / "signalling-cc", f"""#!/bin/sh
        case "$*" in {when}) kill -{name} $PPID; {then};; esac; exec {CLANG} "$@" """)


def test_a_hangup_that_is_ignored_costs_no_record(tmp_path):
    compiler = signalling_compiler(edited_in(tmp_path), "*work.c*", "HUP", ":")
    run("nohup", WRAPPER, compiler, USE, "-c", "work.c", cwd=tmp_path, env=PROBE_CACHE)
    assert unit_of(tmp_path / "work.o").outcomes["work"] == "ran"


@pytest.mark.parametrize("when", ["*probe.c*", "*-emit-llvm*"])
def test_a_signal_during_a_run_of_our_own_ends_us(tmp_path, when):
    compiler = signalling_compiler(edited_in(tmp_path, "front-end"), when, "TERM", "exec sleep 60")
    assert subprocess.run([WRAPPER, compiler, *USE, "-w", "-c", "work.c"], cwd=tmp_path, timeout=50,
                          env={**os.environ, **PROBE_CACHE}).returncode == -signal.SIGTERM


def test_a_crash_of_the_probe_is_not_the_users(tmp_path):
    compiler = executable(edited_in(tmp_path) / "fragile-cc", f"""#!/bin/sh
        case "$*" in *address-map*) kill -KILL $$;; esac; exec {CLANG} "$@" """)
    wrapped(tmp_path, compiler, USE, "-c", "work.c")
    assert unit_of(tmp_path / "work.o").map == "unsupported"


def test_its_own_options(tmp_path):
    assert wrapped(tmp_path, "--version").stdout.startswith("pgometa-cc (pgometa) ")
    wrapped(edited_in(tmp_path), "--report=report.json", "--", CLANG, USE, SOURCES, "-o", "app")
    assert '"pass"' in (tmp_path / "report.json").read_text()
    for command in [[], ["--"], ["env", "pgometa-cc"], ["env", "pgometa-cc", "-c"]]:
        result = wrapped(tmp_path, command, status=None)
        assert result.returncode and "expected a compiler" in result.stderr


@pytest.mark.parametrize("wrapper", [["ccache", CLANG], ["gcc"], ["env", CLANG]], ids=" ".join)
def test_a_wrapper_that_we_do_not_know(tmp_path, wrapper):
    unknown = executable(edited_in(tmp_path) / "unknown", '#!/bin/sh\nexec "$@"')
    wrapped(tmp_path, unknown, wrapper, "-O2", "-c", "work.c", env={"CCACHE_DIR": tmp_path})
    assert unit_of(tmp_path / "work.o").outcomes == {}


@pytest.mark.parametrize("answer", ["exit 1", "echo Tiny C Compiler; exit"])
def test_a_compiler_that_we_do_not_know_is_run_as_it_is(tmp_path, answer):
    compiler = executable(edited_in(tmp_path) / "tcc", f"""#!/bin/sh
        case "$*" in *--version*) {answer};; esac; exec {CLANG} "$@" """)
    run(CLANG, USE, "-c", "work.c", "-o", "plain.o", cwd=tmp_path)
    wrapped(tmp_path, compiler, USE, "-c", "work.c")
    assert (tmp_path / "work.o").read_bytes() == (tmp_path / "plain.o").read_bytes()


@pytest.mark.parametrize("spoil", [
    lambda entry: entry.write_bytes(b"short"), lambda entry: os.utime(entry, (0, 0)),
    lambda entry: entry.parent.chmod(0o777)], ids=["short", "old", "writable by all"])
def test_a_doubtful_probe_is_repeated(tmp_path, spoil):
    compiler = executable(edited_in(tmp_path) / "counting-cc",
                          f'#!/bin/sh\necho >>runs; exec {CLANG} "$@"')

    def runs():
        (tmp_path / "runs").write_text("")
        wrapped(tmp_path, compiler, USE, "-c", "work.c",
                env={"XDG_CACHE_HOME": tmp_path, "TMPDIR": tmp_path})
        return len((tmp_path / "runs").read_text())

    assert [runs(), runs()] == [3, 1]
    spoil(*(tmp_path / "pgometa").iterdir())
    assert [runs(), runs()] == [3, 1]


def test_another_working_directory(tmp_path):
    edited_in(tmp_path / "below", "front-end")
    wrapped(tmp_path, CLANG, "-working-directory", tmp_path / "below", "-w", "-DEDIT_WORK",
            f"-fprofile-use={tmp_path}/below/app.profdata", "-c", "work.c")
    assert unit_of(tmp_path / "below/work.o").outcomes["work"] == "discarded"


@pytest.mark.parametrize("name", ["work.m", "work.mm", "work.cc"])
def test_forced_headers_are_read_in_the_sources_language(tmp_path, name):
    (edited_in(tmp_path, "front-end") / name).write_text(
        '#ifdef __cplusplus\nextern "C"\n#endif\nint work(int n) { return n; }\n')
    (tmp_path / "all.h").write_text("#include <stddef.h>\n")
    wrapped(tmp_path, CLANG, USE, "-include", "all.h", "-c", name)
    assert unit_of(tmp_path / "work.o").outcomes == {"work": "discarded"}


def test_a_source_on_standard_input(tmp_path):
    source = (edited_in(tmp_path, "front-end") / "work.c").read_text()
    wrapped(tmp_path, CLANG, USE, "-DEDIT_WORK", "-xc", "-c", "-", "-o", "work.o", input=source)
    assert not unit_of(tmp_path / "work.o").flags & COMPLETE


def test_an_object_on_standard_output(tmp_path):
    assert wrapped(edited_in(tmp_path), CLANG, USE, "-c", "work.c", "-o", "-").stdout[1:4] == "ELF"
    assert not (tmp_path / "-").exists()


def test_sources_of_one_name_share_an_object(tmp_path):
    (edited_in(tmp_path) / "below").mkdir()
    (tmp_path / "below/work.c").write_text("int other(void) { return 1; }")
    wrapped(tmp_path, CLANG, USE, "-c", "below/work.c", "work.c")
    assert unit_of(tmp_path / "work.o").outcomes["work"] == "ran"


@pytest.mark.parametrize("flag", ["-Wl,--save-temps=prelink", "-Wl,-plugin-opt=save-temps"])
def test_the_temporaries_that_the_user_asked_of_lld_are_kept(tmp_path, flag):
    command = [CLANG, USE, SOURCES, "-flto", "-fuse-ld=lld", flag, "-o", "app",
               "-Wl,--lto-basic-block-address-map,-plugin-opt=-pgo-analysis-map=all"]
    run(command, cwd=edited_in(tmp_path / "plain"))
    wrapped(edited_in(tmp_path / "wrapped"), command)
    assert sorted(os.listdir(tmp_path / "wrapped")) == sorted(os.listdir(tmp_path / "plain"))
    assert verdict(tmp_path / "wrapped/app") == "pass"
