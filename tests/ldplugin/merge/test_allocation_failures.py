"""Each allocation of decoding, merging and launching fails in turn: see tests/faults."""
import shutil

import pytest

from support import tangle
from support.elf import MAP, patched_copy
from support.faults import fail_each
from support.linking import LTO_MAP_FLAGS, copy_objects, link, words_in
from support.programs import words_objects, words_optimized
from support.targets import CREL_FLAGS, cross_built
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run
from support.twins import TWINS_INPUTS, twins_objects

WORDS = ["main.o", "source.o", "print.o", "libwords.a", "table.o", "libwords.a", "hash.o"]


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
    (tmp_path / "policy").write_text("""
        override no-metadata main no reason
        require-profile
        min-profiled-share 1%
        require-link-check
        exclude other""")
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


def test_merging_what_the_rules_find(tmp_path):
    """Inconsistent and damaged records, and one function with two probe checksums."""
    for name, body in [("a", "x"), ("b", "x ? f(x - 1) : 7")]:
        run(CLANG, "-O0", "-fPIC", "-fpseudo-probe-for-profiling", MAP_FLAGS, "-xc", "-", "-c",
            "-o", f"{name}.o", cwd=tmp_path,
            input=f"__attribute__((weak)) int f(int x) {{ return {body}; }}")
    main = words_optimized("-fPIC") / "main.o"
    for offset, byte in [(13, b"\x05"), (0, b"\x63")]:
        patched_copy(main, tmp_path / "main.o", MAP, offset, byte)
        run("ld.bfd", "-shared", "a.o", "b.o", "main.o", "-o", "app", cwd=tmp_path)
        fail_each(tmp_path, "merge", "app", "a.o", "b.o", "main.o",
                  "ignore=inconsistent-metadata", "ignore=unsupported-version")


@pytest.mark.parametrize("odd", [
    lambda: words_objects("-fprofile-generate"), lambda: words_objects("-O2")],
    ids=["instrumented", "mapless"])
def test_merging_an_odd_object(odd, tmp_path):
    inputs = words_in(tmp_path)
    shutil.copy(odd() / "source.o", tmp_path)
    run(CLANG, inputs, "-fprofile-generate", "-o", "app", cwd=tmp_path)
    for seen in [WORDS, [name for name in WORDS if name != "source.o"]]:
        fail_each(tmp_path, "merge", "app", seen, "ignore=instrumented-code")


def test_merging_lost_records(tmp_path):
    inputs = words_in(tmp_path)
    run(CLANG, inputs, "-o", "whole", cwd=tmp_path)
    run("llvm-objcopy-22", "-R", MAP, "whole", "app", cwd=tmp_path)
    fail_each(tmp_path, "merge", "app", WORDS)


@pytest.mark.parametrize("linker, flags", [
    ("ld.bfd", ["--pgometa-fail-on=error"]), ("mold", ["-s"])])
def test_launching(linker, flags, tmp_path):
    tangle.copy_tangle(tmp_path)
    run("ar", "rcT" if linker == "ld.bfd" else "rc", "libright.a", "right.o", cwd=tmp_path)
    (tmp_path / "words").write_text("main.o -L. --whole-archive -lright")
    fail_each(tmp_path, "launch", linker, "-shared", flags, "@words", "-o", "out")
