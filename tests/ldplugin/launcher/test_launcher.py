"""pgometa-link as a wrapper: what it passes on, and the commands that it understands."""
import json
import os
import shutil
import signal
import subprocess

import pytest

from support.launching import LINKERS, launch, origins, stored
from support.linking import plugin
from support.tangle import OBJECTS, SOURCES, profile_flags
from support.tools import CLANG, LAUNCHER, MAP_FLAGS, pgodump_json, run

LINK = [CLANG, *OBJECTS, "-o", "app"]
BARE = {"bfd": "ld.bfd", "gold": "ld.gold", "lld": "ld.lld-22", "mold": "mold"}


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def assert_checked(path, main="main.o"):
    assert ("main", main) in origins(stored(path))


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.threaded
def test_bare_linker(work, linker):
    assert launch(work, BARE[linker], "-shared", OBJECTS, "--output=lib.so").stderr == ""
    assert_checked(work / "lib.so")


@pytest.mark.parametrize("output, name", [
    ([], "a.out"), (["-oapp"], "app"), (["--output", "app"], "app"), (["-o", "-c"], "-c"),
    (["-fuse-ld=lld", "-o", "app", "-Wl,-mllvm,-optimize-hot-cold-new"], "app"),
    (["-Xclang=-fno-pch-timestamp", "-o", "app"], "app"),
    (["-Wl,-o,app", "-o", "other"], "app"), (["-Xlinker", "-E", "-Wl,-S"], "a.out")])
def test_spellings_of_the_output(work, output, name):
    launch(work, CLANG, OBJECTS, output)
    assert_checked(work / name)


@pytest.mark.parametrize("linker", LINKERS)
def test_response_files_and_awkward_names(work, linker):
    (work / "a (b)").mkdir()
    (work / "main.o").rename(work / "a (b)/ma:(in).o")
    (work / "left.o").rename(work / "le(f)t.o")
    run("ar", "rc", "a (b)/x, y.a", "le(f)t.o", cwd=work)
    (work / "outer").write_bytes(b"'a (b)/ma:(in).o'\r\n\r\n@inner -Wl,@linker\r\n")
    (work / "inner").write_text('right.o a\\ \\(b\\)/x,\\ y.a -o "my app"')
    (work / "linker").write_text("-M")
    result = launch(work, CLANG, f"-fuse-ld={linker}", "@outer")
    assert result.stderr == "" and "le(f)t.o" in result.stdout
    assert {input for _, input in origins(stored(work / "my app"))} == {
        "a (b)/ma:(in).o", "a (b)/x, y.a(le(f)t.o)", "right.o"}


def test_response_file_that_names_itself(work):
    (work / "loop").write_text("@loop @loop")
    assert "loop: more than 2000 response files" in launch(work, "ld", "@loop", status=1).stderr
    assert launch(work, CLANG, "@loop", status=1).stderr == run(
        CLANG, "@loop", cwd=work, status=1).stderr


@pytest.mark.parametrize("linker", LINKERS)
def test_users_map_is_what_it_would_have_been(work, linker):
    link = [*LINK, f"-fuse-ld={linker}"]
    run(link, "-Wl,-Map,plain.map", cwd=work)
    plain = (work / "plain.map").read_text()
    assert launch(work, link, "-Wl,--Map=user.map").stdout == ""
    assert (work / "user.map").read_text() == plain
    printed = run(link, "-Wl,-O1,--print-map", cwd=work).stdout
    assert launch(work, link, "-Wl,-O1,--print-map").stdout == printed
    assert_checked(work / "app")


@pytest.mark.parametrize("linker, flags", [
    ("bfd", "--cref,-t,-t"), ("gold", "--cref,-t"), ("lld", "--cref"), ("lld", "-t,-y,main"),
    ("mold", "--trace"), ("lld", "-s,-M"), ("mold", "-s,-M")])
def test_what_the_linker_prints_is_what_it_would_have_been(work, linker, flags):
    link, french = [*LINK, f"-fuse-ld={linker}", f"-Wl,{flags}"], {"LANGUAGE": "fr"}
    assert run(link, cwd=work, env=french).stdout == launch(work, link, env=french).stdout != ""
    assert_checked(work / "app")


@pytest.mark.parametrize("driver", [
    ["gcc", "-specs=map.specs"], [CLANG, "--config=./map.cfg", "-fuse-ld=lld", "-s"]], ids=str)
def test_map_that_only_the_driver_knows_of(work, driver):
    (work / "map.specs").write_text("*link:\n+ -Map=user.map\n")
    (work / "map.cfg").write_text("-Wl,-Map=user.map\n")
    launch(work, driver, OBJECTS, "-o", "app")
    assert "left.o" in (work / "user.map").read_text()
    assert_checked(work / "app")


@pytest.mark.parametrize("linker", LINKERS)
def test_failed_link_reads_the_same(work, linker):
    link = [CLANG, f"-fuse-ld={linker}", "-Wl,--no-threads" * (linker == "mold"), "main.o"]
    assert launch(work, link, status=1).stderr == run(link, cwd=work, status=1).stderr


def test_streams_and_status_pass_through(work):
    linker = script(work / "ld", "cat; echo trouble >&2; exit 42")
    result = launch(work, linker, OBJECTS, input="words", status=42)
    assert (result.stdout, result.stderr) == ("words", "trouble\n")


def test_dies_of_the_linkers_signal(work):
    launch(work, script(work / "ld", "kill -USR1 $$"), OBJECTS, status=-signal.SIGUSR1)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_signal_reaches_the_linker(work, number):
    linker = script(work / "ld", "echo $$; exec sleep 60")
    (work / "tmp").mkdir()
    with subprocess.Popen([LAUNCHER, linker, *OBJECTS], cwd=work, stdout=subprocess.PIPE,
                          env={**os.environ, "TMPDIR": work / "tmp"},
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        child = int(process.stdout.readline())
        process.send_signal(number)
    assert process.returncode == -number
    assert not os.path.exists(f"/proc/{child}") and not list((work / "tmp").iterdir())


@pytest.mark.parametrize("name, arguments", [
    ("clang-22", "-c a.c -o a.o"), ("cc", "-E -Wl,-M a.c"), ("g++", "-MM a.cc"), ("cc", "-v"),
    ("cc", "-Wl,--version a.o"), ("cc", "-print-file-name=libc.a"), ("ld", "--version"),
    ("ar", "rcs x.a a.o"), ("gcc-ar-12", "rcs x.a a.o"), ("llvm-strip-22", "-o b.o a.o"),
    ("ccache", "cc -c a.c"), ("cmake", "-E copy a.o b.o"), ("as", "-o a.o a.s")])
def test_other_commands_are_untouched(tmp_path, name, arguments):
    program = script(tmp_path / name, 'echo "$@"; exit 3')
    result = launch(tmp_path, program, arguments.split(), status=3)
    assert (result.stdout, result.stderr) == (arguments + "\n", "")


def test_wrappers_and_unknown_names(work):
    launch(work, "env", "A=cc", "nice", LINK)
    assert_checked(work / "app")
    launch(work, script(work / "build-it", f'exec {CLANG} "$@"'), OBJECTS, "-o", "other")
    assert_checked(work / "other")


def test_link_that_escapes_is_not_passed(work):
    result = launch(work, "env", "-u", "LD_PRELOAD", LINK)
    assert "cannot-judge" in result.stderr and "pgodump flags --link" in result.stderr
    assert stored(work / "app")["summary"]["link_verdict"] == "unknown"


@pytest.mark.parametrize("driver", [
    lambda work: ["mold", "-run", "gcc"], lambda work: ["mold", "-run", LAUNCHER, CLANG],
    lambda work: [CLANG, "--ld-path=" + str(script(work / "ld", 'exec ld.lld-22 "$@"'))],
    lambda work: [CLANG, f"--ld-path={work}/odd"], lambda work: [LAUNCHER, "--verbose", CLANG]],
    ids=["mold -run", "both", "script", "symbolic link", "nested"])
def test_ways_to_reach_the_linker(work, driver):
    (work / "odd").symlink_to(shutil.which("ld.gold"))
    result = launch(work, "--report=report", driver(work), OBJECTS, "-o", "app",
                    env={"ASAN_OPTIONS": "verify_asan_link_order=0"})  # mold preloads a library
    assert result.stderr.count("left.o") == ("--verbose" in driver(work))
    assert json.loads((work / "report").read_text())["verdict"] == "pass"
    assert_checked(work / "app")


def test_environment_of_the_linker_is_the_users(work):
    preloaded = run("gcc", "-print-file-name=libz.so.1").stdout.strip()
    run("gcc", "-xc", "-", "-o", "ld", cwd=work, input="""#include <stdio.h>
        #include <stdlib.h>
        int main(void) { puts(getenv("LD_PRELOAD")); }""")
    result = launch(work, "gcc", "-B.", OBJECTS, env={
        "LD_PRELOAD": preloaded, "ASAN_OPTIONS": "verify_asan_link_order=0"})
    assert result.stdout == preloaded + "\n"


@pytest.mark.parametrize("linker", LINKERS)
def test_compiling_and_linking_at_once(tmp_path, linker):
    result = launch(tmp_path, "--report=a b.json", CLANG, f"-fuse-ld={linker}", profile_flags(),
                    MAP_FLAGS, SOURCES, "-o", "app")
    assert result.stderr == ""
    assert_checked(tmp_path / "app", "main.cc")
    assert json.loads((tmp_path / "a b.json").read_text())["verdict"] == "pass"


def test_gcc_compiling_and_linking_at_once(work):
    result = launch(work, "--verbose", "gcc", "-fuse-ld=mold", SOURCES[0], OBJECTS[1:], "-o", "app")
    assert "warning" not in result.stderr.replace("warnings", "") and "left.o" in result.stderr
    assert "main.cc" in [input["name"] for input in stored(work / "app")["inputs"]]


def test_as_the_linker(work):
    launch(work, "-m64", OBJECTS, "-o", "app")
    assert_checked(work / "app")
    launch(work, "--hash-style=gnu", "-shared", OBJECTS, "-o", "lib.so", env={
        "PGOMETA_LINKER": "ld.lld-22", "PGOMETA_OPTIONS": "--fail-on=warning 'report=a b'"})
    assert_checked(work / "lib.so")
    assert json.loads((work / "a b").read_text())["verdict"] == "pass"


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.threaded
def test_findings_fail_the_link(work, linker):
    run(CLANG, "-fprofile-generate", "-xc", "-", "-c", "-o", "spy.o", cwd=work,
        input="int spy(void) { return 1; }")
    link = [*LINK, "spy.o", "-fprofile-generate", f"-fuse-ld={linker}"]
    assert "instrumented-code" in launch(work, link, status=1).stderr
    assert not (work / "app").exists()
    assert "spy.o" in launch(work, "--fail-on=never", "--", link).stderr
    assert stored(work / "app")["summary"]["link_verdict"] == "fail"


@pytest.mark.parametrize("inner", [
    [plugin()],
    ["-fuse-ld=lld", f"--ld-path={LAUNCHER}", "-Wl,--pgometa-linker=ld.lld-22"]])
def test_link_that_is_already_checked(work, inner):
    assert launch(work, "--report=report", LINK, inner).stderr == ""
    assert_checked(work / "app")
    sections = pgodump_json("-h", work / "app")["files"][0]["sections"]
    assert [section["name"] for section in sections].count(".pgometa") == 1
    assert (work / "report").exists()


@pytest.mark.parametrize("arguments, env, status, message", [
    ([], {}, 2, "expected a link command"),
    (["--fail-onn=never", *LINK], {}, 2, "unknown option 'fail-onn=never'"),
    (["--fail-on=always", *LINK], {}, 2, "'always' is not"),
    (["--report", *LINK], {}, 2, "needs a value: report=FILE"),
    (["--report=", *LINK], {}, 2, "needs a value: report=FILE"),
    (["--verb", *LINK], {}, 2, "unknown option 'verb'"),
    (["--policy=a", "--policy=a", "--policy=b", *LINK], {}, 2, "a link takes one policy"),
    (["ld", "--pgometa-quiet", *OBJECTS], {}, 2, "unknown option 'quiet'"),
    (LINK, {"PGOMETA_OPTIONS": "quiet"}, 2, "PGOMETA_OPTIONS: unknown option"),
    (OBJECTS, {"PGOMETA_LINKER": LAUNCHER}, 2, "itself"),
    (["clagn", *LINK[1:]], {}, 127, "cannot run clagn"),
    (["--", "./main.o"], {}, 126, "cannot run ./main.o")])
def test_mistakes(work, arguments, env, status, message):
    assert message in launch(work, arguments, env=env, status=status).stderr
    assert not (work / "app").exists()


@pytest.mark.parametrize("linker", ["bfd", "lld", "mold"])
def test_outputs_that_are_left_alone(work, linker):
    assert launch(work, BARE[linker], "-r", OBJECTS, "-o", "all.o").stderr == ""
    assert b".pgometa" not in (work / "all.o").read_bytes()
    (work / "null").symlink_to(os.devnull)
    assert launch(work, CLANG, f"-fuse-ld={linker}", OBJECTS, "-o", "null").stderr == ""
