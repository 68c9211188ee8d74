"""What a link makes of the unit records."""
import re
import shutil

import pytest

from support.chunks import chunks_of, rows_of
from support.edited import train_in
from support.elf import MAP, section_bytes, section_span
from support.launching import LINKERS
from support.tools import MAP_FLAGS, pgodump_json
from support.weighed import KINDS, TRAINED, Build, objects, trained

every_kind = pytest.mark.parametrize("kind", KINDS)
both_compilers = pytest.mark.parametrize("kind", ["ir", "gcov"])
UNIT = ".pgometa.unit"


def lost(build, name="app"):
    return [(entry["name"], entry["input"]) for entry in build.dump(name=name)["lost_functions"]]


@every_kind
def test_a_sound_build_and_its_edits(kind, tmp_path):
    build = Build(tmp_path, kind)
    result = build.link()
    summary = build.dump()["summary"]
    assert (result.stderr, result.verdict, result.findings) == ("", "pass", [])
    assert (summary["profile_kind"], summary["matched_share"]) == (kind, 1)
    assert len(summary["profile_ids"]) == (kind != "gcov")
    assert [build.statuses()[name] for name in objects()] == ["profiled"] * 3 + ["cold"]

    build.compile(["light"], "-DEDIT_LIGHT")
    result = build.link()
    assert (result.stderr, result.notes) == ("", [("stale-profile", "light.o")])
    assert 0.99 < build.dump()["summary"]["matched_share"] < 1

    build.compile(["heavy"], "-DEDIT_SCRAMBLE")
    result = build.link()
    assert result.alarms == [("stale-profile", "heavy.o")]
    assert re.search(r"scramble: it lost its profile \(9\d\.\d% of the weight\)", result.stderr)
    assert lost(build) == [("scramble", "heavy.o"), ("light", "light.o")]
    assert build.statuses()["heavy.o"] == build.dump()["summary"]["status"] == "stale"

    build.run("objcopy", "--strip-all", "-R", ".pgometa", "-R", ".llvm_bb_addr_map", "app", "bare")
    summary = build.dump(name="bare")["summary"]
    assert (summary["source"], summary["profile_kind"]) == ("note", kind)
    assert summary["matched_share"] == build.dump()["summary"]["matched_share"] < 0.1
    assert lost(build, "bare") == lost(build)


@every_kind
def test_a_renamed_function(kind, tmp_path):
    build = Build(tmp_path, kind, "-Dheavy=renamed")
    assert build.link().alarms == [("stale-profile", "heavy.o")]
    (entry,) = build.dump()["lost_functions"]
    # A .gcda file has the functions in their order, which shows whose counts went unused.
    assert (entry["name"], entry["weight"] is None) == ("renamed", kind != "gcov")


POINTER = """volatile unsigned sink;
void WORK(void) { for (int i = 0; i < 100; i++) sink++; }
void (*volatile work)(void) = WORK;
void run(void) { for (int i = 0; i < 100; i++) work(); }
"""
LONE_MAIN = """extern volatile unsigned sink;
void run(void);
int main(void) { run(); for (int i = 0; i < 2000; i++) EDIT sink++; }
"""


@pytest.mark.parametrize("kind", ["ir", "front-end"])
@pytest.mark.parametrize("edit, function", [
    (["-DWORK=new", "-DEDIT="], "new"), (["-DWORK=old", "-DEDIT=if (sink)"], "main")],
    ids=["renamed behind a pointer", "main alone in its file"])
def test_a_loss_that_cannot_be_proved_is_no_pass(kind, edit, function, tmp_path):
    build = Build(tmp_path, kind)
    (tmp_path / "pointer.c").write_text(POINTER)
    (tmp_path / "main.c").write_text(LONE_MAIN)
    names, sound = ["main", "pointer"], ["-DWORK=old", "-DEDIT="]
    train_in(tmp_path, build.compiler, build.generate, "-fPIC", sound, "main.c", "pointer.c")
    build.compile(names, sound)
    assert build.link(objects(names)).verdict == "pass"
    build.compile(names, edit)
    result = build.link(objects(names))
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert [f["function"] for f in result.findings if f["tag"] == "cannot-judge"] == [function]
    assert build.dump()["summary"]["unverified_share"] > 0.1


def test_a_record_that_lists_no_outcomes_is_no_pass(tmp_path):
    build = Build(tmp_path, "ir")
    (tmp_path / "remapping").write_text("")
    build.compile(["heavy"], "-fprofile-remapping-file=remapping", "-DEDIT_SCRAMBLE")
    result = build.link()
    assert (result.verdict, result.notes) == ("unknown", [("cannot-judge", "heavy.o")])


@pytest.mark.parametrize("kind, flags", [
    ("ir", ["-flto=thin", "-fuse-ld=lld"]), ("ir", ["-flto=full", "-fuse-ld=gold"]),
    ("gcov", ["-flto"])], ids=str)
def test_lto_hides_no_source(kind, flags, tmp_path):
    build = Build(tmp_path, kind, *flags)
    result = build.link()
    assert (result.stderr, result.verdict) == ("", "pass")
    build.compile(["heavy"], "-DEDIT_SCRAMBLE")
    build.compile(["light"], use=[])
    assert sorted(build.link().alarms) == [("stale-profile", "heavy.o"),
                                           ("unprofiled-input", "light.o")]


@both_compilers
def test_a_partial_link_hides_no_source(kind, tmp_path):
    build = Build(tmp_path, kind)
    build.compile(["light"], use=[])
    # GNU strip turns the relocations of a call graph from REL into RELA.
    build.run("strip", "-g", "light.o", "main.o")
    build.run("ld.bfd", "-r", objects(), "-o", "all.o")
    assert build.link("all.o").alarms == [("unprofiled-input", "all.o(light.c)")]
    assert build.statuses()["all.o(heavy.c)"] == "profiled"


def test_records_reach_no_linked_file(tmp_path):
    build = Build(tmp_path, "ir")
    assert section_bytes(tmp_path / "main.o", UNIT)
    for linker in LINKERS:
        assert build.link(objects(), f"-fuse-ld={linker}").stderr == ""
        assert UNIT not in build.run("readelf", "-SW", "app").stdout


@every_kind
def test_code_that_training_never_loads(kind, tmp_path):
    build = Build(tmp_path, kind)
    build.compile(["module", "sibling"])
    result = build.link("-shared", "module.o")
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert result.notes == [("untrained", "module.o")]
    assert build.dump()["summary"]["status"] == "untrained"
    checked = pgodump_json("check", "--require-profile", tmp_path / "app", status=1)
    assert [finding["tag"] for finding in checked["findings"]] == ["untrained"]

    result = build.link("sibling.o", objects(TRAINED[1:]))
    # With GCC, this looks the same as a program that has lost the profile of its main().
    assert (result.stderr, result.verdict, build.dump()["summary"]["matched_share"]) == (
        ("", "unknown", None) if kind == "gcov" else ("", "pass", 1))
    assert build.statuses()["sibling.o"] == "untrained"

    result = build.link("sibling.o", "-Wl,--unresolved-symbols=ignore-all")
    assert [tag for tag, _ in result.alarms] == ["profile-not-applied"]


def test_mixed_profiles(tmp_path):
    build = Build(tmp_path, "ir")
    shutil.copy(trained("ir", "idle", "run") / "app.profdata", tmp_path / "other.profdata")
    build.compile(["idle"], use=["-fprofile-use=other.profdata"])
    assert build.link().alarms == [("mixed-profiles", "idle.o")]
    assert build.dump()["summary"]["profile_ids"] == [
        build.dump(name=name)["profile"]["id"] for name in ["app.profdata", "other.profdata"]]
    build.run("ar", "rc", "libidle.a", "idle.o")
    result = build.link(objects(TRAINED[:3]), "libidle.a")
    assert (result.alarms, result.notes) == ([], [("mixed-profiles", "libidle.a(idle.o)")])


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_mixed_profiles_are_named_when_lto_fails_on_them(tmp_path, linker):
    build = Build(tmp_path, "ir", "-flto")
    shutil.copy(trained("ir", "idle", "run") / "app.profdata", tmp_path / "other.profdata")
    build.compile(["idle"], use=["-fprofile-use=other.profdata"])
    result = build.link(f"-fuse-ld={linker}", objects(), status=1)
    assert "ProfileSummary" in result.stderr and result.verdict == "unknown"
    assert result.stderr.count("mixed-profiles") == 1
    assert "warning: app: mixed-profiles: idle.o: " in result.stderr


@every_kind
def test_weak_training(kind, tmp_path):
    assert Build(tmp_path, kind, training=["early"]).link().alarms == [("weak-training", None)]


def test_a_lost_gcda_file(tmp_path):
    build = Build(tmp_path, "gcov")
    (tmp_path / "idle.gcda").unlink()
    build.compile(["idle"])
    result = build.link()
    assert result.alarms == [("unprofiled-input", "idle.o")]
    assert "looked for idle.gcda" in result.stderr
    assert build.dump()["summary"]["matched_share"] is None


@both_compilers
def test_instrumented_code(kind, tmp_path):
    build = Build(tmp_path, kind)
    build.compile(["light"], use=[build.generate])
    result = build.link(objects(), build.generate, status=1)
    assert result.alarms == [("instrumented-code", "light.o")]


@pytest.mark.parametrize("flags", [MAP_FLAGS, []], ids=["map", "no map"])
def test_an_object_without_a_record_is_unverified(flags, tmp_path):
    build = Build(tmp_path, "ir")
    build.run(build.compiler, build.flags, build.use, flags, "-fno-inline", "-c", "heavy.c")
    assert build.link().stderr == ""
    checked = pgodump_json("check", "--min-matched-share=99%", tmp_path / "app", status=None)
    assert checked["verdict"] == "unknown"


@pytest.mark.parametrize("offset, tag", [(16, "unsupported-version"), (60, "malformed-metadata")])
def test_a_bad_record(offset, tag, tmp_path):
    build = Build(tmp_path, "ir")
    contents = bytearray((tmp_path / "heavy.o").read_bytes())
    contents[contents.index(b"PGOUNIT\0") + offset] += 1
    (tmp_path / "heavy.o").write_bytes(contents)
    assert build.link(status=1).alarms == [(tag, "heavy.o")]


def test_outlines_change_no_result_and_hide_no_damage(tmp_path):
    build = Build(tmp_path, "ir", "-ffunction-sections", "-fsplit-machine-functions")
    assert b"OUTL" in section_bytes(tmp_path / "heavy.o", UNIT)

    def counts(file):
        return file["summary"]["hot_threshold"], [
            [function[key] for key in ["name", "address", "size", "entry_count", "max_count"]]
            for function in file["functions"] if function["entry_count"]]

    assert build.link().stderr == ""
    build.run("objcopy", "-R", ".pgometa", "-R", ".note.pgometa", "app", "decoded")
    assert counts(build.dump("-f", "-t")) == counts(build.dump("-f", "-t", name="decoded"))

    start, _ = section_span(tmp_path / "heavy.o", MAP)
    contents = bytearray((tmp_path / "heavy.o").read_bytes())
    contents[start] = 99
    (tmp_path / "heavy.o").write_bytes(contents)
    assert build.link(status=1).alarms == [("unsupported-version", "heavy.o")]


@pytest.mark.threaded
def test_a_large_link_shares_its_work_among_threads(tmp_path):
    build = Build(tmp_path, "ir")
    count = 5000
    (tmp_path / "many.c").write_text("char padding[1 << 20] = { 1 };\n" + "".join(
        f"int function_{number * 7919 % count}(void) {{ return {number}; }}\n"
        for number in range(count)))
    build.compile(["many"], "-O0")
    assert build.link(objects(), "many.o").stderr == ""
    assert [f["input"] for f in build.dump("-t")["functions"]].count("many.o") == count
    tables = dict(chunks_of(section_bytes(tmp_path / "app", ".pgometa")))
    functions = rows_of(tables["FUNC"])
    names = [tables["STRS"][functions[row - 1][0]:][:20].split(b"\0")[0]
             for row, in rows_of(tables["NAME"])]
    assert len(names) > count and names == sorted(names)


@both_compilers
def test_policy_at_the_link_and_in_check(kind, tmp_path):
    build = Build(tmp_path, kind)

    def failures(policy):
        (tmp_path / "policy").write_text(policy)
        build.link()
        checked = pgodump_json("check", "--policy", tmp_path / "policy", tmp_path / "app",
                               status=None)
        linked = build.link(options=["--policy=policy"], status=None)
        tags = [finding["tag"] for finding in linked.findings if finding["severity"] == "error"]
        assert tags == [f["tag"] for f in checked["findings"] if f["severity"] == "error"]
        assert (linked.returncode, checked["verdict"]) == ((1, "fail") if tags else (0, "pass"))
        return tags

    sound = "min-matched-share 99%\nrequire-ran scr* app\nmin-executions 100000\n"
    assert failures(sound) == []
    names = [function["name"] for function in build.dump("-t")["functions"]]
    assert kind == "gcov" or "scramble" not in names
    assert failures("require-ran idle\nrequire-ran nobody\nmin-executions 1000000000") == [
        "few-executions", "function-not-run", "function-not-run"]
    build.compile(["heavy"], "-DEDIT_SCRAMBLE")
    assert {"low-matched-share", "function-not-run"} <= set(failures(sound))


@pytest.mark.parametrize("unrecorded, flags", [
    (TRAINED, []), (["heavy"], []), (["heavy"], ["-Dstatic="])], ids=["all", "one", "global"])
def test_require_ran_cannot_judge_what_was_inlined_without_a_record(unrecorded, flags, tmp_path):
    build = Build(tmp_path, "ir")
    if flags:
        build.run(build.compiler, build.flags, build.generate, flags, "-o", "trainer",
                  [f"{name}.c" for name in TRAINED])
        build.run(tmp_path / "trainer", env={"LLVM_PROFILE_FILE": "app.profraw"})
        build.run("llvm-profdata-22", "merge", "app.profraw", "-o", "app.profdata")
        build.compile(TRAINED)
    build.run(build.compiler, build.flags, build.use, MAP_FLAGS, flags, "-c",
              [f"{name}.c" for name in unrecorded])
    (tmp_path / "policy").write_text("require-ran scramble\n")

    def tags(findings):
        return [f["tag"] for f in findings if "'scramble' must" in f["problem"]]

    for given in [[], [f"--profile={tmp_path}/app.profdata"]]:
        assert tags(build.link(options=["--policy=policy", given], status=1).findings) == [
            "cannot-judge"]
        build.link()
        assert tags(pgodump_json("check", "--require-ran=scramble", given, tmp_path / "app",
                                 status=None)["findings"]) == ["cannot-judge"]


def test_require_ran_trusts_the_records_through_lto(tmp_path):
    build = Build(tmp_path, "ir", "-flto", "-fuse-ld=lld")
    (tmp_path / "policy").write_text("require-ran nobody\n")
    assert build.link(options=["--policy=policy"], status=1).alarms == [("function-not-run", None)]


@pytest.mark.parametrize("change", ["rename", "move"])
def test_a_given_profile_keeps_what_the_records_show(change, tmp_path):
    build = Build(tmp_path, "ir")
    if change == "rename":
        build.compile(["heavy"], "-Dscramble=renamed")
    else:
        (tmp_path / "src").mkdir()
        shutil.move(tmp_path / "heavy.c", tmp_path / "src")
        build.compile(["src/heavy"], "-I.")
    build.run(build.compiler, build.flags, build.use, MAP_FLAGS, "-c", "light.c")

    def warnings(findings):
        return [(f["function"], f["advice"]) for f in findings
                if (f["tag"], f["severity"]) == ("stale-profile", "warning")]

    (warning,) = warnings(build.link().findings)
    assert warning[0] == "scramble" and ("spell the paths" in warning[1]) == (change == "move")
    given = f"--profile={tmp_path}/app.profdata"
    assert warnings(pgodump_json("check", given, tmp_path / "app")["findings"]) == [warning]
    assert warnings(build.link(options=[given]).findings) == [warning]


def test_a_policy_sees_the_findings_on_any_number_of_inputs(tmp_path):
    build = Build(tmp_path, "ir")
    (tmp_path / "vendor.c").write_text("__attribute__((used)) static int f(void) { return 1; }\n")
    members = objects(f"vendor{number}" for number in range(30))
    inputs = [objects(), "-Wl,--whole-archive,libvendor.a,--no-whole-archive"]

    def archive(use):
        build.compile(["vendor"], use=use)
        for member in members:
            shutil.copy(tmp_path / "vendor.o", tmp_path / member)
        build.run("ar", "rc", "libvendor.a", members)

    archive(use=[])
    lines = build.link(inputs).stderr.splitlines()
    assert lines[25:] == [
        "warning: app: unprofiled-input: and 5 more; the option verbose lists them all"]
    (tmp_path / "policy").write_text(
        "fail-on warning\noverride unprofiled-input libvendor.a not ours\n")
    assert pgodump_json("check", "--policy", tmp_path / "policy", tmp_path / "app")[
        "verdict"] == "pass"
    assert build.link(inputs, options=["--policy=policy"]).notes == [
        ("unprofiled-input", f"libvendor.a({member})") for member in members]

    archive(use=None)
    (tmp_path / "policy").write_text("severity untrained error\n" + "".join(
        f"override untrained {member} not trained\n" for member in members[:-1]))
    assert build.link(inputs, options=["--policy=policy"], status=1).alarms == [
        ("untrained", f"libvendor.a({members[-1]})")]


@pytest.mark.parametrize("name", ["other", "light"])
def test_thin_lto_tells_sources_of_one_name_apart(tmp_path, name):
    build = Build(tmp_path, "ir", "-flto=thin", "-fuse-ld=lld", "-fno-inline")
    (tmp_path / "elsewhere").mkdir()
    shutil.copy(tmp_path / "heavy.c", tmp_path / f"elsewhere/{name}.c")
    build.run(build.compiler, build.flags, "-I.", "-c", f"elsewhere/{name}.c", "-o", "heavy.o")
    assert build.link().alarms == [("unprofiled-input", f"LTO({name}.c)")]
    assert build.statuses()["light.o"] == "profiled"


def test_a_users_archive_is_no_runtime_by_its_name(tmp_path):
    build = Build(tmp_path, "ir")
    build.run(build.compiler, build.flags, "-c", "heavy.c")
    for name in ["libc.a", "libm.a", "libomp.a", "libc++utils.a"]:
        build.run("ar", "rc", name, "heavy.o")
        result = build.link(objects(["main", "light", "idle"]), name)
        assert result.alarms == [("unprofiled-input", f"{name}(heavy.o)")]


@both_compilers
def test_the_static_mathematics_library_is_a_runtime(kind, tmp_path):
    build = Build(tmp_path, kind)
    result = build.link(objects(), "-static", "-Wl,-u,cos,-u,_ZGVbN2v_cos", "-lm")
    assert (result.stderr, result.verdict) == ("", "pass")
    assert build.dump()["summary"]["profiled_share"] == 1
