"""The option profile, which weighs a build that has no unit records."""
import re
import shutil

import pytest

from support.linking import alarms, link
from support.profiles import llvm_records
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, pgodump_json, run
from support.weighed import KINDS, TRAINED, objects, trained

GIVEN = "--profile=app.profdata"


def compile_plainly(directory, kind, *flags):
    """Returns the compiler's messages."""
    shutil.copytree(trained(kind), directory, dirs_exist_ok=True)
    return run(CLANG, "-O2", "-fPIC", KINDS[kind][2], MAP_FLAGS, flags, "-c",
               [f"{name}.c" for name in TRAINED], cwd=directory).stderr


def weights(directory):
    return {re.split("[;:]", name)[-1]: sum(counts)
            for (name, _), counts in llvm_records(directory / "app.profdata").items()}


def dump(directory, *options, name="app"):
    return pgodump_json(options, name, cwd=directory)["files"][0]


def messages(document, tag):
    return [finding["message"] for finding in document["findings"] if finding["tag"] == tag]


@pytest.mark.parametrize("kind", ["ir", "front-end"])
def test_the_weight_of_an_inlined_function_stays_unverified(tmp_path, kind):
    compile_plainly(tmp_path, kind)
    run(CLANG, objects(), "-o", "app", cwd=tmp_path)
    assert dump(tmp_path)["summary"]["matched_share"] is None
    file, weight = dump(tmp_path, GIVEN), weights(tmp_path)
    summary = file["summary"]
    assert (summary["matched_share"], summary["given_profile_fits"]) == (1, True)
    assert summary["unverified_share"] == pytest.approx(weight["scramble"] / sum(weight.values()))
    assert (summary["profile_kind"], file["lost_functions"]) == (kind, [])
    text = pgodump(GIVEN, "app", cwd=tmp_path).stdout
    assert f"at least {1 - summary['unverified_share']:.1%} of the profile's weight" in text
    assert re.search(r"Given profile +app.profdata can be the profile.*unverified.*scramble", text)
    checked = pgodump_json("check", GIVEN, "--min-matched-share=90%", "app", cwd=tmp_path, status=1)
    assert checked["verdict"] == "unknown"


@pytest.mark.parametrize("kind", ["ir", "front-end"])
def test_an_edited_function_is_named_with_its_weight(tmp_path, kind):
    warnings = compile_plainly(tmp_path, kind, "-DEDIT_SCRAMBLE", "-fno-inline-functions")
    weight = weights(tmp_path)
    if kind == "ir":
        assert f"up to {weight['scramble']} count discarded" in warnings
    share = pytest.approx(weight["scramble"] / sum(weight.values()))
    lost = [{"name": "scramble", "weight": weight["scramble"], "share": share, "input": "heavy.o"}]

    result = link(tmp_path, "bfd", objects(), options=["profile=app.profdata"])
    assert set(alarms(result)) == {("stale-profile", "heavy.o")} and "scramble" in result.stderr
    assert dump(tmp_path)["lost_functions"] == dump(tmp_path, GIVEN)["lost_functions"] == lost

    link(tmp_path, "bfd", objects())
    assert dump(tmp_path, GIVEN)["lost_functions"] == lost
    assert dump(tmp_path, GIVEN, name="heavy.o")["lost_functions"][0]["name"] == "scramble"
    run("ar", "rc", "libapp.a", objects(), cwd=tmp_path)
    for name in ["app", "libapp.a"]:
        checked = pgodump_json("check", GIVEN, "--min-matched-share=50%", name, cwd=tmp_path,
                               status=1)
        (file,) = checked["files"]
        assert checked["verdict"] == "fail" and 1 - file["matched_share"] == share
        assert (file["lost_functions"], file["unverified_share"]) == (lost, 0)
    assert re.match(r"app: \S+% of the profile's weight was applied\n.*scramble",
                    pgodump("check", GIVEN, "app", cwd=tmp_path).stdout, re.S)
    assert "scramble" in pgodump("report", GIVEN, "app", cwd=tmp_path).stdout


def test_a_static_namesake_from_another_source_lost_nothing(tmp_path):
    compile_plainly(tmp_path, "ir")
    (tmp_path / "new.c").write_text("""
        static int __attribute__((noinline)) scramble(int x) { return x * x; }
        int added(int x) { return scramble(x) + 1; }""")
    run(CLANG, "-O2", KINDS["ir"][2], MAP_FLAGS, "-c", "new.c", cwd=tmp_path)
    link(tmp_path, "bfd", objects(), "new.o", options=["profile=app.profdata"])
    assert dump(tmp_path)["lost_functions"] == []


def test_other_profiles_are_told_from_the_one_that_was_used(tmp_path):
    compile_plainly(tmp_path, "front-end", "-fno-inline-functions")
    run(CLANG, objects(), "-o", "app", cwd=tmp_path)
    (tmp_path / "text").write_text("elsewhere\n1\n1\n5\n")
    run("llvm-profdata-22", "merge", "text", "-o", "unrelated", cwd=tmp_path)
    run("llvm-profdata-22", "merge", "--weighted-input=3,app.profdata", "-o", "longer",
        cwd=tmp_path)
    for profile, reason in [("unrelated", "it lacks 4 of the 4 functions"),
                            (trained("front-end", "early") / "app.profdata", "too small")]:
        file = dump(tmp_path, f"--profile={profile}")
        assert reason in messages(file, "wrong-profile")[0]
        assert file["summary"]["given_profile_fits"] is False
        assert file["summary"]["matched_share"] is None
    assert "may not be" in messages(dump(tmp_path, "--profile=longer"), "given-profile")[0]


def test_a_file_without_counts_is_not_weighed():
    file = dump(trained("ir"), GIVEN, name="trainer")
    assert "cannot be compared" in messages(file, "given-profile")[0]
    assert file["summary"]["matched_share"] is file["summary"]["given_profile_fits"] is None


@pytest.mark.parametrize("content, cause", [
    (None, "cannot open"), (b"", "is empty"), (b"\xfflprofi\x81\x0d", "offset 0x8: version"),
    (b"\xfflprofi\x81\x63" + bytes(99), "has profile format version 99")])
def test_a_profile_that_cannot_be_read_is_an_error(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad").write_bytes(content)
    app = trained("ir") / "trainer"
    for command, status in [([], 1), (["check"], 2), (["report"], 2)]:
        result = pgodump(command, "--profile=bad", app, cwd=tmp_path, status=status)
        assert f"bad: {cause}" in result.stderr and not result.stdout
    result = link(tmp_path, "bfd", [trained("ir") / name for name in objects()],
                  KINDS["ir"][1], options=["profile=bad"], status=1)
    assert f"profile bad: {cause}" in result.stderr and result.verdict == "unknown"


def test_rustc(tmp_path):
    source = (PROGRAMS / "collatz.rs").read_text()
    (tmp_path / "collatz.rs").write_text(source)
    run("rustc", "-O", "-Cprofile-generate", "collatz.rs", cwd=tmp_path)
    run("./collatz", cwd=tmp_path, env={"LLVM_PROFILE_FILE": "app.profraw"})
    run("llvm-profdata-22", "merge", "app.profraw", "-o", "app.profdata", cwd=tmp_path)

    def build(text):
        (tmp_path / "collatz.rs").write_text(text)
        run("rustc", "-O", "-Cprofile-use=app.profdata", "-Cllvm-args=-basic-block-address-map",
            "-Cllvm-args=-pgo-analysis-map=all", "--emit=obj,link", "collatz.rs", cwd=tmp_path)

    build(source)
    summary = dump(tmp_path, GIVEN, name="collatz")["summary"]
    assert summary["matched_share"] == 1 and summary["unverified_share"] < 0.1
    build(source.replace("while ", "if std::hint::black_box(value) == 0 { std::process::abort() }\n"
                         "while ", 1))
    (lost,) = dump(tmp_path, "-C", GIVEN, name="collatz.o")["lost_functions"]
    assert lost["name"].startswith("collatz::steps") and lost["share"] > 0.9
