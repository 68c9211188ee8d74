"""What the unit records of pgometa-cc say, against clang's warnings and llvm-profdata."""
import re
import struct

import pytest

from support.chunks import COMPLETE, INSTRUMENTED, LTO, MOVED, REMOVED, STATIC, WEAK, unit_of
from support.edited import GENERATE, SOURCES, USE, edited_in, train_in, wrapped
from support.tools import CLANG, CLANGXX, pgodump_json, run

FRESH = {"work": "ran", "inlined": "ran", "step": "ran", "never": "never ran"}


def weights_by_llvm(directory, version="22"):
    text = run(f"llvm-profdata-{version}", "merge", "--text", "app.profdata", cwd=directory).stdout
    return {re.split("[;:]", name)[-1]: sum(map(int, counts.split())) for name, counts in
            re.findall(r"^(\S+)\n# Func Hash:\n.*?# Counter Values:\n([\d\n]+)", text, re.M | re.S)}


def compiled(directory, *flags, source="work.c", compiler=CLANG):
    result = wrapped(directory, compiler, USE, flags, "-c", source, "-o", "unit.o")
    return unit_of(directory / "unit.o"), result.stderr


@pytest.mark.parametrize("version", ["19", "22"])
@pytest.mark.parametrize("kind", GENERATE)
def test_a_fresh_profile(tmp_path, kind, version):
    compiler = f"clang-{version}"
    unit, messages = compiled(edited_in(tmp_path, kind, compiler), compiler=compiler)
    assert "inlined" not in run("nm", tmp_path / "unit.o").stdout
    assert (unit.outcomes, messages) == (FRESH, "")
    assert unit.weights == {name: weights_by_llvm(tmp_path, version)[name] for name in FRESH}
    assert unit.function_flags == {"work": 0, "inlined": STATIC, "step": STATIC, "never": 0}
    assert (unit.source, unit.level, unit.kind, unit.state, unit.map, unit.flags) == (
        "work.c", "-O2", kind, "read", "asked for", COMPLETE)
    assert unit.version == run(compiler, "-dumpversion").stdout.strip()
    shown = pgodump_json(tmp_path / "app.profdata")["files"][0]["profile"]
    assert f"{unit.id:016x}" == shown["id"]


@pytest.mark.parametrize("compiler, flags", [
    ("clang-19", []), (CLANG, []), (CLANG, ["-flto=thin"]), ("clang-19", ["-flto"])])
def test_the_discarded_weight_is_clangs_own(tmp_path, compiler, flags):
    edited_in(tmp_path, "ir", compiler)
    unit, messages = compiled(tmp_path, "-DEDIT_INLINED", "-DEDIT_WORK", flags, compiler=compiler)
    said = re.findall(r"mismatch\) (\w+) Hash = \d+ up to (\d+) count discarded", messages)
    assert unit.outcomes == {**FRESH, "inlined": "discarded", "work": "discarded"}
    assert {name: str(unit.weights[name]) for name in ["inlined", "work"]} == dict(said)
    assert unit.function_flags["inlined"] == STATIC and bool(unit.flags & LTO) == bool(flags)


@pytest.mark.parametrize("kind, flags", [
    ("ir", ["-w"]), ("front-end", []), ("front-end", ["-w"]), ("front-end", ["-flto=thin"]),
    ("front-end", ["-Werror", "-Wno-profile-instr-out-of-date", "-g", "-MD"]),
    ("front-end", ["-Wno-everything"]), ("front-end", ["-fmessage-length=20"])])
def test_an_inlined_function_is_found_however_clang_warns(tmp_path, kind, flags):
    unit, _ = compiled(edited_in(tmp_path, kind), "-DEDIT_INLINED", flags)
    assert unit.outcomes == {**FRESH, "inlined": "discarded"} and unit.flags & COMPLETE
    assert unit.weights["inlined"] == weights_by_llvm(tmp_path)["inlined"]


@pytest.mark.parametrize("name", ["work.c", "edited.h"])
def test_a_pragma_that_silences_the_compiler_hides_nothing(tmp_path, name):
    source = edited_in(tmp_path, "front-end") / name
    source.write_text('#pragma clang diagnostic ignored "-Weverything"\n' + source.read_text())
    unit, messages = compiled(tmp_path, "-DEDIT_WORK")
    assert (unit.outcomes["work"], messages) == ("discarded", "")


def test_a_script_that_silences_the_compiler_hides_nothing(tmp_path):
    script = edited_in(tmp_path, "front-end") / "quiet-cc"
    script.write_text(f'#!/bin/sh\nexec {CLANG} -w "$@"\n')
    script.chmod(0o755)
    assert compiled(tmp_path, "-DEDIT_WORK", compiler=script)[0].outcomes["work"] == "discarded"


@pytest.mark.parametrize("kind", GENERATE)
def test_each_of_several_sources_gets_its_own_record(tmp_path, kind):
    wrapped(edited_in(tmp_path, kind), CLANG, USE, "-DEDIT_WORK", "-c", SOURCES, "plugin.c")
    assert [unit_of(tmp_path / name).outcomes for name in ["main.o", "work.o", "plugin.o"]] == [
        {"main": "ran"}, {**FRESH, "work": "discarded"}, {"plugin": "absent", "step": "absent"}]


@pytest.mark.parametrize("kind, name", [
    ("ir", "moved/work.c"), ("ir", "renamed.c"), ("front-end", "renamed.c")])
def test_static_functions_under_another_path_are_discarded(tmp_path, kind, name):
    (edited_in(tmp_path, kind) / "moved").mkdir()
    (tmp_path / "work.c").rename(tmp_path / name)
    unit, messages = compiled(tmp_path, "-I.", source=name)
    assert (unit.outcomes, messages) == ({**FRESH, "inlined": "discarded", "step": "discarded"}, "")
    assert unit.function_flags["step"] == STATIC | MOVED
    assert unit.weights["step"] == weights_by_llvm(tmp_path)["step"]


def test_llvms_option_that_shortens_those_paths(tmp_path):
    (edited_in(tmp_path) / "moved").mkdir()
    (tmp_path / "work.c").rename(tmp_path / "moved/work.c")
    assert compiled(tmp_path, "-I.", "-mllvm", "-static-func-strip-dirname-prefix=1",
                    source="moved/work.c")[0].outcomes == FRESH


@pytest.mark.parametrize("kind", GENERATE)
def test_a_renamed_static_function_leaves_its_weight_behind(tmp_path, kind):
    unit, _ = compiled(edited_in(tmp_path, kind), "-DEDIT_RENAME")
    assert unit.outcomes["renamed_step"] == "absent" and "renamed_step" not in unit.weights
    assert unit.function_flags["step"] == STATIC | REMOVED and unit.weights["step"] > 0


@pytest.mark.parametrize("kind", GENERATE)
def test_a_sparse_profile_is_not_taken_for_a_stale_one(tmp_path, kind):
    shared = "static __attribute__((noinline)) int shared(int n) { return n - 1; }"
    (tmp_path / "a.c").write_text(
        shared + "int b(int); int main(int n, char **v) { return b(n) + shared(n); }")
    (tmp_path / "b.c").write_text(shared + "int b(int n) { return n > 5 ? shared(n) : 0; }")
    train_in(tmp_path, CLANG, GENERATE[kind], "a.c", "b.c", merge=["--sparse"])
    (tmp_path / "a.c").unlink()
    assert compiled(tmp_path, source="b.c")[0].outcomes == {"b": "ran", "shared": "absent"}


def test_a_static_function_is_not_taken_for_its_global_namesake(tmp_path):
    text = (edited_in(tmp_path) / "work.c").read_text()
    for old, new in [('#include "edited.h"', ""), ("work", "other"), ("inlined", "work")]:
        text = text.replace(old, new)
    (tmp_path / "other.c").write_text(text)
    unit, _ = compiled(tmp_path, "-mllvm", "-inline-threshold=10000", source="other.c")
    assert "work" not in run("nm", tmp_path / "unit.o").stdout
    assert (unit.outcomes["work"], unit.function_flags["work"]) == ("absent", STATIC)


@pytest.mark.parametrize("kind", GENERATE)
def test_a_function_without_counters_is_exempt(tmp_path, kind):
    (tmp_path / "x.c").write_text("""
        __attribute__((no_profile_instrument_function, noinline)) int bare(int n) { return n - 1; }
        int main(int count, char **words) { return bare(count); }""")
    train_in(tmp_path, CLANG, GENERATE[kind], "x.c")
    assert compiled(tmp_path, source="x.c")[0].outcomes == {"bare": "exempt", "main": "ran"}


@pytest.mark.parametrize("kind", GENERATE)
def test_an_inline_function_of_cxx(tmp_path, kind):
    text = (edited_in(tmp_path) / "work.c").read_text()
    (tmp_path / "work.cc").write_text(
        text.replace("static inline", "inline") +
        (tmp_path / "main.c").read_text())
    train_in(tmp_path, CLANGXX, GENERATE[kind], "work.cc")
    for flags, outcome in [([], "ran"), (["-DEDIT_INLINED"], "discarded")]:
        unit, _ = compiled(tmp_path, flags, source="work.cc", compiler=CLANGXX)
        assert (unit.outcomes["_Z7inlinedi"], unit.function_flags["_Z7inlinedi"]) == (outcome, WEAK)
        assert unit.weights["_Z7inlinedi"] == weights_by_llvm(tmp_path)["_Z7inlinedi"]


def test_a_new_function_is_not_taken_for_a_special_member(tmp_path):
    (tmp_path / "x.cc").write_text("""
        #ifdef NEW
        struct DataSet { DataSet(); ~DataSet(); DataSet &operator=(int); int crC16(); };
        DataSet::DataSet() {}
        DataSet::~DataSet() {}
        DataSet &DataSet::operator=(int) { return *this; }
        int DataSet::crC16() { return 1; }
        int load(DataSet *, DataSet *) { return 2; }
        #endif
        int main() {}""")
    train_in(tmp_path, CLANGXX, GENERATE["front-end"], "x.cc")
    outcomes = compiled(tmp_path, "-DNEW", source="x.cc", compiler=CLANGXX)[0].outcomes
    assert {name for name in outcomes if outcomes[name] == "absent"} == {
        "_ZN7DataSet5crC16Ev", "_Z4loadP7DataSetS0_"}


def test_a_context_sensitive_profile(tmp_path):
    second = ["-fprofile-use=first.profdata", "-fcs-profile-generate"]
    (edited_in(tmp_path) / "app.profdata").rename(tmp_path / "first.profdata")
    wrapped(tmp_path, CLANG, "-O2", second, "-c", "work.c")
    assert unit_of(tmp_path / "work.o").flags & INSTRUMENTED
    train_in(tmp_path, CLANG, second, SOURCES, merge=["first.profdata"])
    unit, messages = compiled(tmp_path)
    assert (unit.kind, unit.outcomes, messages) == ("cs-ir", FRESH, "")
    # The first round still fits, and the second meets other control flow.
    unit, messages = compiled(tmp_path, "-fno-inline")
    said = dict(re.findall(r"mismatch\) (\w+) Hash = \d+ up to (\d+) count", messages))
    assert said and said == {name: str(unit.weights[name]) for name, outcome in
                             unit.outcomes.items() if outcome == "discarded"}


def test_a_sample_profile_has_a_kind_and_an_identity(tmp_path):
    ids = set()
    for count in [900, 901]:
        (edited_in(tmp_path) / "samples.txt").write_text(f"work:{count}:20\n 2: 20\n")
        wrapped(tmp_path, CLANG, "-O2", "-g1", "-fprofile-sample-use=samples.txt", "-c", "work.c")
        unit = unit_of(tmp_path / "work.o")
        assert (unit.kind, unit.map, unit.flags, unit.outcomes) == ("sample", "asked for", 0, {})
        ids.add(unit.id)
    assert len(ids) == 2


@pytest.mark.parametrize("flags, level, unit_flags", [
    ([], "-O0", 0), (["-O3", "-Os", "-fprofile-generate"], "-Os", INSTRUMENTED),
    ([USE, "-fno-profile-use"], "-O2", 0), (["-O", "--coverage"], "-O1", INSTRUMENTED)])
def test_an_object_without_a_profile(tmp_path, flags, level, unit_flags):
    wrapped(edited_in(tmp_path), CLANG, flags, "-c", "work.c")
    unit = unit_of(tmp_path / "work.o")
    assert (unit.kind, unit.map, unit.level, unit.flags) == (
        "none", "not asked for", level, unit_flags)


def test_the_record_does_not_depend_on_the_directory(tmp_path):
    records = []
    for directory in [edited_in(tmp_path / "one"), edited_in(tmp_path / "another/deeper")]:
        (directory / "profiles").mkdir()
        (directory / "app.profdata").rename(directory / "profiles/default.profdata")
        wrapped(directory, CLANG, "-O2", f"-fprofile-use={directory}/profiles", "-c",
                directory / "main.c")
        records.append(unit_of(directory / "main.o"))
    assert records[0].bytes == records[1].bytes
    assert (records[0].source, records[0].profile) == ("main.c", "profiles/default.profdata")


def damaged_profiles(sound):
    yield b""
    yield b"not a profile\n"
    yield sound[:8] + struct.pack("<I", 999) + sound[12:]
    yield sound[:len(sound) // 2]
    at = sound.index(b"work.c;step")
    yield sound[:at - 8] + struct.pack("<Q", 9) + sound[at:]


def test_a_bad_profile_does_what_it_does_without_us(tmp_path):
    profile = edited_in(tmp_path) / "app.profdata"
    for contents in [*damaged_profiles(profile.read_bytes()), None]:
        profile.unlink() if contents is None else profile.write_bytes(contents)
        command = [CLANG, USE, "-fno-crash-diagnostics", "-c", "work.c"]
        plain = run(command, cwd=tmp_path, status=None)
        assert wrapped(tmp_path, command, status=plain.returncode).stderr == plain.stderr
        if plain.returncode == 0:
            unit = unit_of(tmp_path / "work.o")
            assert unit.state == "damaged" and not unit.flags & COMPLETE
