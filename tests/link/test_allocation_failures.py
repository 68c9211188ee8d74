"""Each allocation of decoding and of merging fails in turn: see tests/faults."""
import shutil

import pytest

from support.elf import MAP, patched_copy
from support.linking import (LTO_MAP_FLAGS, TWINS_INPUTS, copy_objects, link, twins_objects,
                             words_in)
from support.programs import words_objects, words_optimized
from support.targets import CREL_FLAGS, cross_built
from support.tools import BUILD, CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run

WORDS = ["main.o", "source.o", "print.o", "libwords.a", "table.o", "libwords.a", "hash.o"]


def fail_each(directory, *arguments):
    result = run(BUILD / "tests/fail_allocations", arguments, cwd=directory, status=None)
    assert result.returncode == 0, result.stdout + result.stderr[-2000:]
    assert int(result.stdout) > 10
    for line in result.stderr.splitlines():
        assert line.startswith(("warning: ", "note: ")) or line.endswith(
            ("out of memory", "Cannot allocate memory"))


@pytest.mark.parametrize("build", [
    lambda: words_optimized() / "app", lambda: words_optimized() / "table.o",
    lambda: words_optimized(*CREL_FLAGS) / "table.o",
    lambda: words_objects("-g1", "-fpseudo-probe-for-profiling") / "app",
    lambda: words_objects("-g1", "-fpseudo-probe-for-profiling") / "main.o",
    lambda: cross_built("loongarch64-linux-gnu") / "flow.o",
    lambda: cross_built("powerpc64-linux-gnu") / "flow.o",
    lambda: cross_built("s390x-linux-gnu") / "flow"])
def test_decoding(build, tmp_path):
    fail_each(tmp_path, "decode", build())


def test_decoding_stored_compressed_and_damaged_files(tmp_path):
    link(tmp_path, "bfd", words_in(tmp_path))
    for method in ["zlib", "zstd"]:
        run("llvm-objcopy-22", f"--compress-sections={MAP}={method}", "table.o", method,
            cwd=tmp_path)
    patched_copy(tmp_path / "main.o", tmp_path / "damaged", MAP, 0, b"\x63")
    patched_copy(tmp_path / "main.o", tmp_path / "inconsistent", MAP, 13, b"\x05")
    patched_copy(tmp_path / "app", tmp_path / "outdated", ".text", 0, b"\x00")
    for name in ["app", "zlib", "zstd", "damaged", "inconsistent", "outdated"]:
        fail_each(tmp_path, "decode", name)


def test_merging_with_findings_a_policy_and_a_report(tmp_path):
    inputs = words_in(tmp_path)
    shutil.copy(words_objects(*MAP_FLAGS) / "source.o", tmp_path)
    (tmp_path / "policy").write_text("fail-on error\n")
    run(CLANG, inputs, "-o", "app", cwd=tmp_path)
    fail_each(tmp_path, "merge", "app", WORDS, "unused.o", "policy=policy", "report=report")


@pytest.mark.parametrize("flag", ["-s", "-Wl,--icf=all"])
def test_merging_identical_functions(flag, tmp_path):
    copy_objects(twins_objects("-ffunction-sections"), tmp_path)
    run(CLANGXX, "-fuse-ld=gold", TWINS_INPUTS, flag, "-o", "app", cwd=tmp_path)
    fail_each(tmp_path, "merge", "app", TWINS_INPUTS)


def test_merging_probes_and_unseen_code(tmp_path):
    copy_objects(words_objects("-g1", "-fpseudo-probe-for-profiling"), tmp_path)
    run(CLANG, "-O2", "-flto", LTO_MAP_FLAGS, PROGRAMS / "words/main.c", "source.o", "print.o",
        "libwords.a", "-o", "app", cwd=tmp_path)
    fail_each(tmp_path, "merge", "app", WORDS[1:])
