"""Allocations fail and bytes are damaged while a unit record is made from a compiler's output."""
import pytest

from support.edited import USE, edited_in
from support.faults import damage_each, fail_each
from support.gcc import GXX, copy_training, shapes_trained
from support.tools import CLANG, MAP_FLAGS, run
from support.weighed import Build

REPORTS = {
    "ir": ["-mllvm", "-pgo-trace-func-hash="],
    "front-end": ["-Wprofile-instr-missing", "-mllvm", "-inliner-function-import-stats=verbose"]}


def record_clang(directory, kind, source, *flags):
    command = [*USE, *flags, "-c", source]
    messages = run(CLANG, command, MAP_FLAGS, REPORTS[kind], "-Xclang", "-H", "-o", "plain.o",
                   cwd=directory).stderr
    (directory / "messages").write_text(messages)
    run(CLANG, command, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "ir",
        cwd=directory)
    job = ["clang", "plain.o", command]
    fail_each(directory, job)
    return job


def record_gcc(directory, compiler, source, *flags):
    flags = ["-O2", "-fprofile-use", "-w", "-Wno-coverage-mismatch", *flags]
    base = source.split(".")[0]
    run(compiler, flags, "-dA", "-fdump-ipa-profile=dump", "-save-temps", "-c", source,
        cwd=directory)
    (directory / f"{base}.s").rename(directory / "assembly")
    job = ["gcc", source, base, " ".join(f"'{flag}'" for flag in flags)]
    fail_each(directory, job, least=5)
    return job


@pytest.mark.parametrize("kind", REPORTS)
@pytest.mark.parametrize("flags", [
    [], ["-DEDIT_WORK"], ["-DEDIT_INLINED"], ["-DEDIT_RENAME"], ["-w", "-DEDIT_WORK"],
    ["-flto", "-DEDIT_WORK"], ["-w", "-working-directory=.", "-DEDIT_RENAME", "-imacrosedited.h"],
    ["-DEDIT_RENAME", "-include", "edited.h", "-target", "x86_64-linux-gnu", "-MD", "-x", "c"],
], ids=" ".join)
def test_clang(kind, flags, tmp_path):
    record_clang(edited_in(tmp_path, kind), kind, "work.c", *flags)


@pytest.mark.parametrize("kind", REPORTS)
@pytest.mark.parametrize("moved", ["other.c", "below/work.c"])
def test_a_source_that_moved(kind, moved, tmp_path):
    edited_in(tmp_path, kind)
    (tmp_path / "below").mkdir()
    (tmp_path / "work.c").rename(tmp_path / moved)
    record_clang(tmp_path, kind, moved, "-I.")


@pytest.mark.parametrize("flags", [[], ["-flto", "-ffat-lto-objects"], ["-ffunction-sections"]])
def test_gcc_on_every_shape_of_function(flags, tmp_path):
    copy_training(shapes_trained(GXX), tmp_path)
    record_gcc(tmp_path, GXX, "shapes.cc", *flags)


@pytest.mark.parametrize("flags", [
    ["-DEDIT_SCRAMBLE"], ["-Dscramble=other"], ["-fprofile-dir=elsewhere", "-B", "."],
    ["-fprofile-use=elsewhere", "-fprofile-prefix-path=/"]], ids=" ".join)
def test_gcc_with_a_profile_that_is_stale_or_not_found(flags, tmp_path):
    Build(tmp_path, "gcov")
    record_gcc(tmp_path, "gcc", "heavy.c", *flags)


@pytest.mark.parametrize("damage", [
    lambda data: b"", lambda data: data[:-4], lambda data: data[:4] + b"*99B" + data[8:]],
    ids=["empty", "truncated", "other version"])
def test_gcc_with_a_damaged_profile(damage, tmp_path):
    Build(tmp_path, "gcov")
    (tmp_path / "heavy.gcda").write_bytes(damage((tmp_path / "heavy.gcda").read_bytes()))
    record_gcc(tmp_path, "gcc", "heavy.c")


@pytest.mark.parametrize("file", ["assembly", "dump", "heavy.gcda"])
def test_each_byte_that_gcc_wrote(file, tmp_path):
    Build(tmp_path, "gcov")
    job = record_gcc(tmp_path, "gcc", "heavy.c", "-masm=intel")
    if file == "dump":
        # Most of it is the functions' code, which is indented and never read.
        lines = (tmp_path / file).read_text().splitlines(keepends=True)
        (tmp_path / file).write_text("".join(line for line in lines if line[0] not in " \n")[:6000])
    damage_each(tmp_path, file, job, refuses=file == "assembly")


@pytest.mark.parametrize("kind", REPORTS)
@pytest.mark.parametrize("file", ["app.profdata", "messages"])
def test_each_byte_that_clang_wrote(kind, file, tmp_path):
    job = record_clang(edited_in(tmp_path, kind), kind, "work.c", "-DEDIT_RENAME")
    damage_each(tmp_path, file, job, refuses=file != "messages")


def test_each_byte_of_bitcode(tmp_path):
    job = record_clang(edited_in(tmp_path, "front-end"), "front-end", "main.c", "-flto")
    damage_each(tmp_path, "plain.o", job)
