"""--format=llvm is llvm-readobj-22's text, byte for byte."""
import os
import re

import pytest

from support.elf import MAP, patched_copy
from support.programs import GTEST_OBJECTS, gtest_optimized, words_objects, words_optimized
from support.targets import FLOW, OBJECTS_ONLY, TARGETS, cross_built, flow_flags
from support.tools import CLANG, MAP_FLAGS, PGODUMP, pgodump, run

BLOCKS = ("--blocks", "--bb-addr-map")
CALLS = ("--call-graph", "--cg-profile")
# llvm-readobj cannot read the map of REL objects, or misreads its relocations.
MISREAD_OBJECTS = ("i686", "arm", "thumb", "mips-", "riscv", "loongarch")


def assert_equal(views, *arguments):
    """Returns the text."""
    ours = pgodump("--format=llvm", [view[0] for view in views], arguments).stdout
    theirs = run("llvm-readobj-22", [view[1] for view in views], arguments).stdout
    assert ours.split("\n") == theirs.split("\n")
    return ours


def test_real_program():
    paths = [gtest_optimized() / name for name in [*GTEST_OBJECTS, "app"]]
    assert "Probability" in assert_equal([BLOCKS], paths)
    assert "Weight" in assert_equal([CALLS], paths)


@pytest.mark.threaded
def test_threads_change_no_byte():
    command = [PGODUMP, "--format=llvm", "-C", gtest_optimized() / "app"]
    text = run(command).stdout
    assert len(text) > 4 << 20 and "Name: testing::" in text
    assert text == run("taskset", "-c", min(os.sched_getaffinity(0)), command).stdout


@pytest.mark.parametrize("triple", TARGETS)
def test_each_target(triple):
    built = cross_built(triple)
    assert "Weight" in assert_equal([CALLS], built / "flow.o")
    # On the first PowerPC64 ABI it finds no names.
    if triple not in OBJECTS_ONLY:
        assert_equal([BLOCKS], built / "flow")
        if not triple.startswith(MISREAD_OBJECTS):
            assert_equal([BLOCKS], built / "flow.o")


@pytest.mark.parametrize("flags", [["-mllvm", "-emit-bb-hash"], ["-fsplit-machine-functions"],
                                   ["-ffunction-sections"], ["-fPIC", "-shared"]])
def test_features_and_archives(flags):
    built = words_optimized(*flags)
    assert_equal([BLOCKS, CALLS], [built / name for name in ["main.o", "libwords.a", "app"]])


@pytest.mark.parametrize("analyses", [
    ["none"], ["func-entry-count"], ["bb-freq"], ["br-prob"],
    ["func-entry-count", "-mllvm", "-basic-block-address-map-skip-bb-entries"]])
def test_each_analysis_alone(analyses, tmp_path):
    run(CLANG, "-O2", MAP_FLAGS[:2], f"-pgo-analysis-map={analyses[0]}", analyses[1:], "-c", FLOW,
        cwd=tmp_path)
    assert_equal([BLOCKS], tmp_path / "flow.o")


def test_post_link_counts(tmp_path):
    (tmp_path / "list").write_text("v1\nf forward\ng 0:1000,1:400,2:600 1:400 2:0\nc 0 1 2\n")
    run(CLANG, flow_flags(), "-fbasic-block-sections=list=list", "-mllvm",
        "-pgo-analysis-map-emit-bb-sections-cfg", "-c", FLOW, cwd=tmp_path)
    assert "PostLink" in assert_equal([BLOCKS], tmp_path / "flow.o")


def test_headers_and_missing_names(tmp_path):
    run(CLANG, "-shared", "-Wl,-soname,libflow.so.1", cross_built("x86_64-linux-gnu") / "flow.o",
        "-Wl,-Bsymbolic", "-o", tmp_path / "libflow.so")
    run("strip", words_optimized() / "app", "-o", tmp_path / "stripped")
    run("ar", "rcsT", tmp_path / "thin.a", words_optimized() / "main.o")
    assert_equal([BLOCKS, CALLS], words_objects() / "app", sorted(tmp_path.iterdir()))


def test_selection_and_damage(tmp_path):
    app = words_optimized() / "app"
    assert re.findall(r" Name: (.*)",
                      pgodump("--format=llvm", "--function=rank", app).stdout) == ["rank"]
    whole = pgodump("--format=llvm", app).stdout
    cut = pgodump("--format=llvm", patched_copy(app, tmp_path / "app", MAP, -1, b"\xff"), status=1)
    assert cut.stdout.count("Function {") == whole.count("Function {") - 1
    assert re.findall(r" Name: (.*)", whole)[-1] in cut.stderr
    assert "only for" in pgodump("--format=llvm", "-t", app, status=1).stderr
