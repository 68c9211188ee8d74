"""Pragmas and attributes count wherever their text comes from."""
import pytest

from support.chunks import COMPLETE, unit_of
from support.edited import GENERATE, USE, edited_in, train_in, wrapped
from support.tools import CLANG, run

SILENCE = '#pragma clang diagnostic ignored "-Weverything"\n'
EXEMPT = "#define BARE __attribute__((no_profile_instrument_function, noinline))\n"
# The flags by which library/outer.h gets in. It includes inner.h, which has the text.
WAYS = {"header": ["-Ilibrary", "-DINCLUDE"],
        "system": ["-isystem", "library", "-DINCLUDE"],
        "system, -MMD": ["-isystem", "library", "-DINCLUDE", "-MMD"],
        "forced": ["-Ilibrary", "-include", "outer.h"],
        "forced, joined": ["--include-directory=library", "--include=library/outer.h"],
        "forced, by -Wp": ["-Wp,-include,library/outer.h"],
        "forced, by -Xclang": ["-Xclang", "-include", "-Xclang", "library/inner.h"],
        "precompiled": ["-include-pch", "outer.pch"],
        "precompiled, by its header": ["-include", "library/outer.h"]}


def add_library(directory, source, text):
    (directory / "library").mkdir()
    (directory / "library/outer.h").write_text('#include "inner.h"\n')
    (directory / "library/inner.h").write_text(text)
    path = directory / source
    path.write_text("#ifdef INCLUDE\n#include <outer.h>\n#endif\n" + path.read_text())


def precompile(directory, way):
    if way.startswith("precompiled"):
        output = "outer.pch" if way == "precompiled" else "library/outer.h.pch"
        run(CLANG, "-O2", "library/outer.h", "-o", output, cwd=directory)


@pytest.mark.parametrize("way", WAYS)
def test_a_pragma_hides_no_mismatch(tmp_path, way):
    add_library(edited_in(tmp_path, "front-end"), "work.c", SILENCE)
    precompile(tmp_path, way)
    assert not wrapped(tmp_path, CLANG, USE, WAYS[way], "-DEDIT_WORK", "-c", "work.c").stderr
    assert unit_of(tmp_path / "work.o").outcomes["work"] == "discarded"


@pytest.mark.parametrize("kind, way", [
    ("ir", "header"), ("ir", "precompiled"), ("front-end", "system")])
def test_an_attribute_from_a_macro_raises_no_alarm(tmp_path, kind, way):
    (tmp_path / "x.c").write_text("""
        volatile int sink;
        BARE void bare(int n) { sink = n; }
        int main(void) { for (int i = 0; i < 1000; i++) bare(i); }""")
    add_library(tmp_path, "x.c", EXEMPT)
    train_in(tmp_path, CLANG, GENERATE[kind], WAYS["header"], "x.c")
    precompile(tmp_path, way)
    wrapped(tmp_path, CLANG, USE, WAYS[way], "-c", "x.c")
    assert unit_of(tmp_path / "x.o").outcomes == {"bare": "exempt", "main": "ran"}


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_a_clean_precompiled_header_is_looked_at_once(tmp_path):
    add_library(edited_in(tmp_path, "front-end"), "work.c", "#include <stdio.h>\n")
    precompile(tmp_path, "precompiled")
    compiler = script(tmp_path / "counting-cc", f'echo >>runs; exec {CLANG} "$@"')
    for _ in range(2):
        (tmp_path / "runs").write_text("")
        wrapped(tmp_path, compiler, USE, WAYS["precompiled"], "-c", "work.c")
    assert (tmp_path / "runs").read_text() == "\n"


@pytest.mark.parametrize("kind", GENERATE)
def test_a_script_that_sends_the_messages_elsewhere(tmp_path, kind):
    compiler = script(edited_in(tmp_path, kind) / "merging-cc", f'exec {CLANG} "$@" 2>&1')
    command = [compiler, USE, "-DEDIT_WORK", "-c", "work.c"]
    assert run(command, cwd=tmp_path).stdout == wrapped(tmp_path, command).stdout
    unit = unit_of(tmp_path / "work.o")
    assert not unit.flags & COMPLETE or unit.outcomes["work"] == "discarded"
