"""Through pgometa-cc, every form of command gives the same status, messages and code."""
import contextlib
import os
import pty
import signal
import subprocess
import time

import pytest

from support.chunks import unit_of, units_of
from support.edited import (COMPILER_LINKS, GENERATE, PROBE_CACHE, SOURCES, USE, WRAPPER, edited_in,
                            wrapped)
from support.elf import MAP
from support.tools import CLANG, require, run, words

NOISY = "int noisy(void) { int unused; return 0; }\n"
BROKEN = "int broken(void) { return missing; }\n"


def project(directory, kind="ir"):
    edited_in(directory, kind)
    for name, text in [("noisy.c", (directory / "work.c").read_text() + NOISY),
                       ("broken.c", BROKEN), ("start.S", ".text\nstart: nop\n"),
                       ("inputs", "-c -- work.c"),
                       ("arguments", "-c 'work.c'\n-o \"a name.o\"\n")]:
        (directory / name).write_text(text)
    return directory


def essence(path):
    """Of an ELF file, its symbols and what is loaded; of any other, all but a unit record."""
    image = path.read_bytes()
    if image.startswith(b"BC"):
        return run("llvm-dis-22", "-o", "-", path.name, cwd=path.parent).stdout
    if not image.startswith(b"\x7fELF"):
        return image
    return run("llvm-objdump-22", "-drs", "-j.text", "-j.text.hot.", "-j.text.unlikely.",
               "-j.data", "-j.rodata", "-j.eh_frame", path.name, cwd=path.parent,
               status=None).stdout + run("nm", path).stdout


def compare(tmp_path, kind, *arguments, runner=run, **options):
    """Runs a command in two copies of the project, and returns the one that went through us."""
    results = []
    for name, prefix in [("plain", []), ("wrapped", [WRAPPER])]:
        directory = project(tmp_path / name, kind)
        before = set(directory.iterdir())
        result = runner(prefix, CLANG, arguments, cwd=directory, env=PROBE_CACHE, status=None,
                        **options)
        made = {path.name: essence(path) for path in set(directory.iterdir()) - before}
        results.append((result.returncode, result.stdout, result.stderr, made))
    assert results[1] == results[0]
    return directory


@pytest.mark.parametrize("arguments, recorded", [
    (["--version"], []), (["-v"], []), (["-print-prog-name=ld"], []), ([], []),
    (["-E", "work.c"], []), (["-MM", SOURCES], []), (["-S", "work.c"], []),
    (["-fsyntax-only", "-Wall", "noisy.c"], []), (["-c", "start.S"], []),
    (["-c", "-MD", "-MF", "deps", "-MT", "x.c", "work.c", "-oout.o"], ["out.o"]),
    (["-c", "-Wall", "-DEDIT_WORK", "noisy.c"], ["noisy.o"]),
    (["-c", "main.c", "broken.c", "start.S", "work.c"], ["main.o", "work.o"]),
    (["-c", "missing.c"], []), (["-c", SOURCES, "-o", "both.o"], []),
    (["-c", "-Werror", "-DEDIT_WORK", "work.c"], []), (["-c", "work.c", "-o", "/dev/null"], []),
    (["@arguments"], ["a name.o"]), (["-c", "--", "work.c"], ["work.o"]),
    (["@inputs"], ["work.o"]), (["-c", "-I", "--", "work.c"], ["work.o"]),
    (["-c", "work.c", "-o"], []), (["-c", "work.c", "-I"], []), ([SOURCES, "-Xclangas"], []),
    (["-c", "-flto=thin", "work.c"], ["work.o"]), (["-c", "-emit-llvm", "work.c"], ["work.bc"]),
    (["-c", "-fno-integrated-as", "work.c"], ["work.o"]),
    (["-c", "--target=powerpc-linux-gnu", "work.c"], ["work.o"]),
    (["-c", "--target=x86_64-windows-gnu", "-mno-incremental-linker-compatible", "work.c"], []),
    (["-c", "-mllvm", "-pgo-trace-func-hash=ste", "work.c"], ["work.o"]),
    (["-MD", "-Wl,--build-id=none", SOURCES, "-o", "app"], []), (["main.c", "broken.c"], []),
    (["-fno-profile-use", "-fprofile-generate", "-Wl,--build-id=none", SOURCES], []),
], ids=lambda value: " ".join(words(value)))
def test_a_command_does_the_same(tmp_path, arguments, recorded):
    directory = compare(tmp_path, "ir", USE, arguments)
    assert sorted(path.name for path in directory.iterdir() if units_of(path)) == recorded


@pytest.mark.parametrize("flags", [
    ["-Wall", "-H"], ["-Wall", "-DEDIT_WORK", "-Wno-profile-instr-out-of-date", "-MD"], ["-Werror"],
    ["-Wprofile-instr-missing"], ["-Werror=unused-variable"], ["-fno-caret-diagnostics"],
    ["-Weverything", "-Wno-profile-instr-missing", "-fcolor-diagnostics", "-DEDIT_WORK"],
    ["-DEDIT_WORK", "-Werror"]], ids=" ".join)
def test_the_warnings_of_a_front_end_profile_stay_the_users(tmp_path, flags):
    compare(tmp_path, "front-end", USE, flags, "-c", "noisy.c")


@pytest.mark.parametrize("kind", GENERATE)
def test_a_source_on_standard_input(tmp_path, kind):
    text = (project(tmp_path, kind) / "main.c").read_text()
    directory = compare(tmp_path, kind, USE, "-xc", "-c", "-", "-o", "in.o", input=text)
    assert unit_of(directory / "in.o").outcomes == {"main": "ran"}


def run_on_terminal(*command, env, **options):
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as reader:
        with open(terminal, "wb") as writer:
            result = run(command, stderr=writer, env={**env, "TERM": "xterm"}, **options)
        result.stderr = b""
        with contextlib.suppress(OSError):
            while piece := reader.read(1 << 16):
                result.stderr += piece
    assert b"\033[0;1;35mwarning" in result.stderr
    return result


@pytest.mark.parametrize("kind", GENERATE)
@pytest.mark.threaded
def test_a_terminal_shows_the_same_colours(tmp_path, kind):
    compare(tmp_path, kind, USE, "-Wall", "-DEDIT_WORK", "-c", "noisy.c", runner=run_on_terminal)


def test_a_precompiled_header_fits(tmp_path):
    wrapped(edited_in(tmp_path), CLANG, USE, "-c", "edited.h", "-o", "edited.pch")
    assert not wrapped(tmp_path, CLANG, USE, "-include-pch", "edited.pch", "-c", "work.c").stderr
    assert unit_of(tmp_path / "work.o").outcomes["work"] == "ran"


def has_map(path):
    return MAP in run("readelf", "-SW", path).stdout


@pytest.mark.parametrize("flags, expected", [
    ([], "asked for"), (["--target=aarch64-linux-gnu"], "asked for"),
    (["-fno-integrated-as"], "unsupported"), (["-fno-basic-block-address-map"], "not asked for")])
def test_the_map_is_asked_for_where_it_works(tmp_path, flags, expected):
    wrapped(edited_in(tmp_path), CLANG, USE, flags, "-c", "work.c")
    assert unit_of(tmp_path / "work.o").map == expected
    assert has_map(tmp_path / "work.o") == (expected == "asked for")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_response_file_with_a_byte_order_mark(tmp_path, encoding):
    name = "\u00e9\u20ac\U0001d11e.o"
    text = f"\ufeff{' '.join(USE)}\r\n-c work.c -o {name}"
    (edited_in(tmp_path) / "arguments").write_text(text, encoding=encoding)
    wrapped(tmp_path, CLANG, "@arguments")
    assert has_map(tmp_path / name) and unit_of(tmp_path / name).outcomes["work"] == "ran"


@pytest.mark.parametrize("prefix", [
    "nice -n 5", "nice -5", "timeout 60", "timeout -sKILL --kill-after 9 -- 60", "env A=b",
    "env -u cc - PATH=/usr/bin A=/pgometa-cc", "stdbuf -o L nohup taskset -c 0", "env -C inner",
    "env --chdir=inner", "./logged"])
def test_a_compiler_behind_other_programs(tmp_path, prefix):
    directory = edited_in(tmp_path / "inner" if "inner" in prefix else tmp_path)
    script(tmp_path / "logged", 'exec "$@"')
    assert not wrapped(tmp_path, prefix.split(), CLANG, USE, "-c", "work.c",
                       stdin=subprocess.DEVNULL).stderr
    assert unit_of(directory / "work.o").outcomes["work"] == "ran"


def test_an_old_clang_is_given_no_flag_that_it_lacks(tmp_path):
    edited_in(tmp_path, "ir", "clang-14")
    assert not wrapped(tmp_path, "clang-14", USE, "-c", "work.c").stderr
    unit = unit_of(tmp_path / "work.o")
    assert (unit.map, unit.kind, unit.flags) == ("unsupported", "ir", 0)


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_a_compiler_is_probed_once_and_again_when_it_changes(tmp_path):
    text = f'echo >>"{tmp_path}/runs"; exec {CLANG} "$@"'
    compiler = script(edited_in(tmp_path) / "counting-cc", text)

    def runs(**env):
        (tmp_path / "runs").write_text("")
        wrapped(tmp_path, compiler, USE, "-c", "work.c", env={"XDG_CACHE_HOME": tmp_path, **env})
        return len((tmp_path / "runs").read_text())

    assert [runs(), runs()] == [3, 1]
    script(compiler, f"# newer\n{text}")
    assert [runs(), runs()] == [3, 1]
    homeless = {"XDG_CACHE_HOME": "", "HOME": "/nonexistent/home", "TMPDIR": tmp_path}
    assert [runs(**homeless), runs(**homeless)] == [3, 1]


def test_a_signal_reaches_the_compiler_and_ends_us_too(tmp_path):
    compiler = script(edited_in(tmp_path) / "slow-cc", f"""
        case "$*" in *work.c*) touch started; exec sleep 60;; esac; exec {CLANG} "$@" """)
    process = subprocess.Popen(words([WRAPPER, compiler, USE, "-c", "work.c"]), cwd=tmp_path,
                               env={**os.environ, **PROBE_CACHE})
    while not (tmp_path / "started").exists() and process.poll() is None:
        time.sleep(0.01)
    process.terminate()
    assert process.wait(30) == -signal.SIGTERM


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "expected a compiler"), (["-c", "x.c"], 2, "expected a compiler"),
    (["--fail-on=often", CLANG], 2, "'often' is not"),
    (["no-such-cc", "-c", "x.c"], 127, "cannot run no-such-cc")])
def test_mistakes(tmp_path, arguments, status, message):
    assert message in wrapped(tmp_path, arguments, status=status).stderr


def ccache_hits(directory):
    statistics = run("ccache", "--print-stats", env={"CCACHE_DIR": directory / "ccache"}).stdout
    return sum(int(line.split()[1]) for line in statistics.splitlines() if "_cache_hit" in line)


@pytest.mark.parametrize("kind", GENERATE)
def test_a_warm_ccache_with_hard_links(tmp_path, kind):
    env = {"CCACHE_DIR": tmp_path / "ccache", "CCACHE_HARDLINK": "1"}
    objects = []
    for _ in range(3):
        result = wrapped(edited_in(tmp_path, kind), "ccache", CLANG, USE, "-DEDIT_WORK", "-c",
                         "work.c", env=env)
        assert result.stderr.count("\n") == 2 and "1 warning generated" in result.stderr
        objects.append((tmp_path / "work.o").read_bytes())
    assert objects[0] == objects[2] and unit_of(tmp_path / "work.o").outcomes["work"] == "discarded"
    # The second run of the front end is cached too.
    assert ccache_hits(tmp_path) == {"ir": 2, "front-end": 4}[kind]
    assert not [path for path in (tmp_path / "ccache").rglob("*") if path.is_file() and
                b"PGOUNIT" in path.read_bytes()]


@pytest.mark.parametrize("path, command, env", [
    (["ours"], ["clang"], {}), (["ours"], [WRAPPER, "clang"], {}),
    (["ours", "ours"], [WRAPPER, WRAPPER, COMPILER_LINKS / "clang"], {}),
    (["ours", "ccache"], ["clang"], {}), (["ccache", "ours"], ["clang"], {}),
    (["ours"], [WRAPPER, "ccache", "clang"], {}), ([], [WRAPPER, "env", "A=b", "clang"], {}),
    ([], ["ccache", "clang"], {"CCACHE_PREFIX": WRAPPER}),
    ([], [WRAPPER, "ccache", "clang"], {"CCACHE_PREFIX": WRAPPER})])
def test_one_record_however_it_is_reached(tmp_path, path, command, env):
    require("ccache")
    places = {"ours": str(COMPILER_LINKS), "ccache": "/usr/lib/ccache"}
    path = [places[name] for name in path] + ["/usr/lib/llvm-22/bin", "/usr/bin", "/bin"]
    env = {**PROBE_CACHE, **env, "PATH": ":".join(path), "CCACHE_DIR": tmp_path / "ccache"}
    result = run("env", command, USE, "-c", "work.c", cwd=edited_in(tmp_path), env=env, timeout=60)
    assert not result.stderr and unit_of(tmp_path / "work.o").outcomes["inlined"] == "ran"


def test_a_link_of_any_compilers_name(tmp_path):
    (edited_in(tmp_path) / CLANG).symlink_to(WRAPPER)
    run(tmp_path / CLANG, USE, "-c", "work.c", cwd=tmp_path, env=PROBE_CACHE)
    assert unit_of(tmp_path / "work.o").kind == "ir"
    result = run(COMPILER_LINKS / "clang", "-v", env={"PATH": COMPILER_LINKS}, status=127)
    assert "cannot find a real clang on PATH" in result.stderr
