"""pgodump remarks, on real builds and against llvm-remarkutil."""
import collections
import csv
import gzip
import io
import re
import shlex
import shutil

import pytest

from support.remark_builds import ANNOTATE, gtest_remarks, inlining, inlining_optimized
from support.tools import CLANG, PROGRAMS, pgodump, pgodump_capped, pgodump_json, run

MAIN = (PROGRAMS / "inlining/main.c").read_text().splitlines()


def remarks(*arguments):
    return pgodump_json("remarks", *arguments)


def totals(*arguments):
    return {(row["phase"], row["inliner"]): (row["inlined"], row["missed"])
            for row in remarks(*arguments)["totals"]}


def line_of(code):
    return 1 + next(number for number, line in enumerate(MAIN) if code in line)


def count(path, kind, passes="^(.*-)?inline$"):
    """llvm-remarkutil's count, which it refuses to give for an empty file."""
    if not path.stat().st_size:
        return 0
    table = run("llvm-remarkutil-22", "count", "--parser=yaml", "--group-by=total",
                f"--remark-type={kind}", f"--rpass-name={passes}", path).stdout
    return sum(map(int, re.findall(r"^Total,(\d+)", table, re.M)))


def remark(kind="Missed", step="inline", name="TooCostly", caller="f", callee="g", line=1,
           file="a.c", more=""):
    return (f"--- !{kind}\nPass: {step}\nName: {name}\n"
            f"DebugLoc: {{ File: {file}, Line: {line}, Column: 2 }}\nFunction: {caller}\n"
            f"Args:\n  - Callee: {callee}\n{more}...\n")


def inlined(step="main-cgscc-inline", **details):
    return remark("Passed", step, "Inlined", **details)


@pytest.fixture
def record(tmp_path):
    def write(*documents, name="a.opt.yaml"):
        (tmp_path / name).write_text("".join(documents))
        return tmp_path / name
    return write


@pytest.mark.parametrize("lto", [[], ["-flto=thin"], ["-flto=full"]], ids=["none", "thin", "full"])
def test_totals_agree_with_llvm_remarkutil(lto):
    build = inlining_optimized(*lto)
    expected, by_phase = collections.Counter(), collections.Counter()
    for path in build.rglob("*.yaml"):
        phase = "main" if not lto else "postlink" if path.parent == build else "prelink"
        expected[phase, "inlined"] += count(path, "passed")
        expected[phase, "missed"] += count(path, "missed")
    for row in remarks(build)["totals"]:
        by_phase.update({(row["phase"], kind): row[kind] for kind in ["inlined", "missed"]})
    assert by_phase == expected and len(+expected) == (4 if lto else 2)


def test_a_real_program_agrees_with_llvm_remarkutil():
    path = gtest_remarks("gtest-filepath.cc") / "part.opt.yaml"
    rows = totals(path)
    assert rows.keys() == {("main", "cgscc"), ("main", "always")}
    assert rows["main", "cgscc"] == (count(path, "passed", "main-cgscc-inline"),
                                     count(path, "missed"))
    assert rows["main", "always"] == (count(path, "passed", "^inline$"), 0)
    assert remarks(path)["other_remarks"] == len(re.findall(
        r"^Pass: +(?!(\S+-)?inline$)\S", path.read_text(), re.M)) > 1000


@pytest.mark.parametrize("flags, inliner", [
    (["-fprofile-generate"], "early"), (["-mllvm", "-enable-module-inliner"], "module"),
    ([], "cgscc")])
def test_each_inliner_is_named(flags, inliner):
    build = inlining(*ANNOTATE, *flags)
    (tiny,) = remarks(build, "--history=tiny")["history"]
    assert (tiny["phase"], tiny["inliner"], tiny["inliner_inferred"]) == ("main", inliner, False)
    (forced,) = remarks(build, "--history=forced")["history"]
    assert (forced["phase"], forced["inliner"]) == ("main", "always") and forced["phase_inferred"]


def test_the_sample_profile_inliner_and_its_notes(tmp_path):
    start = line_of("int main")
    (tmp_path / "profile").write_text(
        f"main:100000:1\n 1: 1\n {line_of('+= tiny') - start}: tiny:30000\n  2: 10000\n")
    run(CLANG, "-O2", "-g", "-fsave-optimization-record", ANNOTATE, "-fprofile-sample-use=profile",
        "-c", PROGRAMS / "inlining/main.c", cwd=tmp_path)
    assert totals(tmp_path)["main", "sample-profile"] == (1, 0)
    history = remarks(tmp_path, "--history=tiny")["history"]
    assert [event["outcome"] for event in history] == ["note", "inlined"]


@pytest.mark.parametrize("lto, phases", [([], {"main"}), (["-flto=thin"], {"prelink", "postlink"})])
def test_files_tell_the_phase_of_unannotated_remarks(lto, phases, tmp_path):
    rows = remarks(inlining(*lto))["totals"]
    assert {row["phase"] for row in rows} == phases
    assert all(row["inferred"] == row["inlined"] + row["missed"] for row in rows)
    shutil.copy(inlining(*lto) / "objects/main.opt.yaml", tmp_path)
    assert totals(tmp_path).keys() == {("unknown", "unknown"), ("unknown", "always")}
    assert "-annotate-inline-phase" in pgodump("remarks", tmp_path).stdout


def test_a_fat_object_does_not_tell_the_phase(tmp_path):
    """Its record holds both the steps before the link and those that made its own code."""
    run(CLANG, "-O2", "-flto", "-ffat-lto-objects", "-fsave-optimization-record", "-c",
        PROGRAMS / "inlining/main.c", cwd=tmp_path)
    assert {phase for phase, _ in totals(tmp_path)} == {"unknown"}


@pytest.mark.parametrize("before, after, expected", [
    ("main-cgscc", None, ("main", "cgscc")),
    (None, "prelink-early", ("prelink", "early")),
    ("main-early", None, ("main", "unknown")),
    ("main-early", "main-cgscc", ("main", "unknown")),
    ("prelink-cgscc", "postlink-cgscc", ("unknown", "cgscc")),
    ("postlink-sample-profile", "postlink-ml", ("postlink", "ml")),
    ("main-novel-kind", "main-novel-kind", ("main", "novel-kind"))])
def test_neighbours_tell_only_what_they_agree_on(before, after, expected, record):
    around = [inlined(f"{step}-inline", line=9) if step else "" for step in (before, after)]
    (miss,) = remarks(record(around[0], remark(), around[1]))["misses"]
    assert (miss["phase"], miss["inliner"]) == expected
    assert (miss["phase_inferred"], miss["inliner_inferred"]) == tuple(
        value != "unknown" for value in expected)


@pytest.mark.parametrize("lto", ["-flto=thin", "-flto=full"])
def test_history_follows_a_call_through_the_link(lto):
    line = line_of("+= elsewhere")
    for subject in ["elsewhere", "else*", f"main.c:{line}", f"inlining/main.c:{line}:10"]:
        history = remarks(inlining_optimized(lto), f"--history={subject}")["history"]
        steps = [(event["phase"], event["outcome"]) for event in history]
        assert set(steps[:-1]) == {("prelink", "missed")} and steps[-1] == ("postlink", "inlined")
        assert history[0]["reason"] == "no definition"
    assert "No remark is about nothing" in pgodump(
        "remarks", inlining_optimized(lto), "--history=nothing").stdout


def test_misses_are_never_inlined_and_ranked_by_hotness():
    misses = remarks(inlining_optimized("-flto=full"))["misses"]
    assert [(miss["callee"], miss["line"], miss["hotness"], miss["reason"]) for miss in misses] == [
        ("refused", line_of("+= refused"), 10000, "noinline function attribute"),
        ("huge", line_of("huge(sum)"), 100, "too costly"),
        ("huge", line_of("huge(sum + 1)"), 0, "too costly")]
    assert misses[1]["cost"] >= misses[1]["threshold"] > 0
    assert misses[0]["cost"] is None


def test_system_headers_are_left_out():
    build = gtest_remarks("gtest-filepath.cc")
    own, everything = remarks(build), remarks(build, "--system-headers")
    assert own["misses"] and not any("/c++/" in str(miss["file"]) for miss in own["misses"])
    assert own["missed_sites"] + own["system_sites"] == len(everything["misses"])
    runtime = {"__cxa_atexit", "_ZSt9terminatev"}
    assert runtime <= {miss["callee"] for miss in everything["misses"]}
    assert not runtime & {miss["callee"] for miss in own["misses"]}
    assert "puts" in {miss["callee"] for miss in remarks(inlining(), "--system-headers")["misses"]}


@pytest.mark.parametrize("missed, later", [
    ({"callee": "g"}, {"callee": "g.llvm.123"}),
    ({"caller": "f"}, {"caller": "f.7"}),
    ({"callee": "_ZN1AC1Ev"}, {"callee": "_ZN1AC2Ev"}),
    ({}, {"caller": "outer", "more": "  - String: ' at callsite '\n  - String: f\n"})])
def test_a_call_is_recognised_after_it_was_renamed_or_moved(missed, later, record):
    assert remarks(record(remark(**missed), inlined(**later)))["misses"] == []


def test_inlining_elsewhere_does_not_excuse_a_miss(record):
    path = record(remark(), remark(), inlined(caller="other"), inlined(line=2), inlined(callee="h"))
    assert len(remarks(path)["misses"]) == 1


@pytest.mark.parametrize("lto", [[], ["-flto=thin"]], ids=["none", "thin"])
def test_the_binary_gives_counts_and_drops_calls_that_are_gone(lto, record):
    build = inlining_optimized(*lto)
    report = remarks(build, record(remark()), f"--binary={build}/app", "--system-headers")
    counts = {(miss["callee"], miss["line"]): miss["count"] for miss in report["misses"]}
    assert counts["refused", line_of("+= refused")] == pytest.approx(10000, rel=0.01)
    assert counts["huge", line_of("huge(sum)")] == pytest.approx(100, rel=0.02)
    assert counts["puts", line_of("puts(")] == 1
    assert list(counts.values()) == sorted(counts.values(), reverse=True)
    assert report["gone_sites"] == 1 and all(miss["copies"] for miss in report["misses"])


def test_the_copies_of_a_call_agree_with_llvm_objdump():
    """Some of these calls were copied by inlining, and one has no line."""
    build = gtest_remarks("gtest-filepath.cc")
    listing = run("llvm-objdump-22", "-dr", build / "part.o").stdout
    calls = collections.Counter(re.findall(r"R_X86_64_PLT32\s+(\w+)", listing))
    copies = collections.Counter()
    for miss in remarks(build, f"--binary={build}/part.o", "--system-headers")["misses"]:
        copies[miss["callee"]] += miss["copies"]
    for callee in ["getcwd", "strrchr", "stat", "__cxa_atexit"]:
        assert copies[callee] == calls[callee] > 0, callee


def test_a_binary_without_a_block_map_gives_no_counts():
    misses = remarks(inlining(), f"--binary={inlining()}/app")["misses"]
    assert {miss["callee"] for miss in misses} == {"elsewhere", "refused", "huge"}
    assert {miss["count"] for miss in misses} == {None}


def test_filters():
    build = inlining_optimized("-flto=thin")
    everything = totals(build)
    assert totals(build, "--phase=postlink") == {
        key: value for key, value in everything.items() if key[0] == "postlink"}
    assert totals(build, "--inliner=always") == {("prelink", "always"): (1, 0)}
    assert totals(build, "--function=main") == totals(build, "--file=main.c") == everything
    assert totals(build, "--file=ain.c") == {}
    assert "matches 'mai'" in pgodump("remarks", build, "--function=mai", status=2).stderr
    assert {miss["callee"] for miss in remarks(build, "--function=h*")["misses"]} == {"huge"}
    # A filter hides what it does not select, but that a later phase inlined a call still counts.
    assert remarks(build, "--phase=prelink", "--function=elsewhere")["misses"] == []


def test_an_empty_report_says_why(record):
    assert "passes the filters" in pgodump("remarks", record(remark()), "--inliner=csgcc").stderr
    assert "-record-passes" in pgodump("remarks", record(remark(step="licm"))).stderr
    assert not pgodump("remarks", record()).stderr


def test_functions_match_by_their_source_names(record):
    path = record(remark(callee="_ZN2ns4workEi"))
    for name in ["_ZN2ns4workEi", "ns::work", "ns::work(int)", "ns::*"]:
        assert remarks(path, "-C", f"--function={name}")["misses"][0]["callee"] == "ns::work(int)"


@pytest.mark.parametrize("options, table, column", [
    ([], "totals", "missed"), (["--misses"], "misses", "callee"),
    (["--history=huge"], "history", "phase")])
def test_csv_holds_one_table(options, table, column):
    build = inlining_optimized("-flto=thin")
    rows = csv.DictReader(io.StringIO(pgodump("remarks", "--format=csv", options, build).stdout))
    expected = [str(row[column]) for row in remarks(build, *options)[table]]
    assert [row[column] for row in rows] == expected != []


def test_csv_refuses_two_tables(record):
    result = pgodump("remarks", "--format=csv", "--totals", "--misses", record(), status=2)
    assert "CSV holds one table" in result.stderr and not result.stdout


def test_text_marks_what_is_inferred_and_says_what_is_cut():
    text = pgodump("remarks", "--top=1", inlining_optimized("-flto=full")).stdout
    assert re.search(r"10,000 .* ~postlink +~cgscc +noinline .* main +refused +main.c:[\d:]+", text)
    assert "2 more" in text and "huge" not in text


def test_names_stay_text(record):
    path = record(remark(caller='"a\\e[2J"', callee="'=1+''x'"))
    assert remarks(path)["misses"][0]["callee"] == "=1+'x"
    assert "\x1b" not in pgodump("remarks", path).stdout
    assert "'=1+'x" in pgodump("remarks", "--misses", "--format=csv", path).stdout


@pytest.mark.parametrize("save", [
    gzip.compress, lambda text: b"\xef\xbb\xbf# kept\n\n" + text.replace(b"\n", b" \r\n").rstrip()])
def test_a_record_reads_the_same_however_it_was_saved(save, tmp_path):
    original = inlining_optimized() / "objects/main.opt.yaml"
    (tmp_path / "copy").write_bytes(save(original.read_bytes()))
    assert remarks(tmp_path / "copy") == remarks(original)


def test_empty_files_are_normal_and_no_file_is_read_twice(record, tmp_path):
    record(name="app-opt.ld.yaml")
    for name in ["config.yaml", "site.thin.yaml", "a.opt.yaml~", "app-opt.ld.map"]:
        record("not: remarks\n", name=name)
    assert totals(tmp_path) == {}
    path = record(inlined())
    (tmp_path / "loop").symlink_to(tmp_path)
    assert totals(tmp_path, path, tmp_path) == {("main", "cgscc"): (1, 0)}


def test_compressed_records_are_found_in_a_directory(tmp_path):
    (tmp_path / "app-opt.ld.yaml.thin.12.yaml.gz").write_bytes(gzip.compress(remark().encode()))
    assert totals(tmp_path) == {("postlink", "cgscc"): (0, 1)}


def test_bitstream_is_named_with_a_command_that_converts_it(tmp_path):
    original = inlining_optimized() / "objects/main.opt.yaml"
    run("llvm-remarkutil-22", "yaml2bitstream", original, "-o", tmp_path / "it's.opt.bitstream")
    message = pgodump("remarks", tmp_path, status=2).stderr
    run("llvm-remarkutil-22", shlex.split(message.split("llvm-remarkutil")[1]))
    assert totals(tmp_path) == totals(original)


@pytest.mark.parametrize("build", [lambda: gtest_remarks("gtest-filepath.cc"),
                                   lambda: inlining_optimized("-flto=thin")], ids=["c++", "lto"])
def test_dropping_lines_before_libyaml_changes_nothing(build, tmp_path):
    """One more space of indent is the same YAML, in which no line is recognised and dropped."""
    for layout, indent in [("as-written", ""), ("indented", " ")]:
        (tmp_path / layout).mkdir()
        for path in build().glob("*.yaml"):
            text = re.sub(r"^(?!---|\.\.\.)(?=.)", indent, path.read_text(), flags=re.M)
            (tmp_path / layout / path.name).write_text(text)
    for view in [[], ["--system-headers"], ["--history=*"]]:
        fast = remarks(tmp_path / "as-written", view)
        assert fast == remarks(tmp_path / "indented", view)
        assert fast.get("misses") or fast["history"]


@pytest.mark.parametrize("text, cause", [
    ("int main;\n", "line 1: expected a remark"),
    ("---\nkey: value\n...\n", "line 2: not a remark"),
    ("--- !Missed\nName: x\n...\n", "line 1: the remark has no Pass"),
    (remark() + remark(line="many"), "line 12: Line is not a number"),
    (remark(callee="'open"), "invalid YAML"),
    (remark(more="  - Other: " + "[" * 100000 + "\n"), "nested too deeply"),
    (remark(step="licm")[:-20], "cut short"),
    (remark(more=("  - Other: " + "x" * 1000 + "\n") * 17000), "limit of 16 MiB")],
    ids=lambda value: value[:20])
def test_bad_input_is_named_with_its_place(text, cause, record):
    result = pgodump_capped("remarks", record(text).parent, status=2)
    assert "a.opt.yaml: " in result.stderr and cause in result.stderr and not result.stdout


def test_nothing_to_read(tmp_path):
    assert "-fsave-optimization-record" in pgodump("remarks", tmp_path, status=2).stderr
    assert "missing: cannot open" in pgodump("remarks", tmp_path / "missing", status=2).stderr


def test_calls_in_files_of_one_name_and_recursive_ones_are_counted_once(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "util.c").write_text(
            f"int ext(int);\nint f{name}(int x) {{ return ext(x) + 1; }}\n")
    (tmp_path / "main.c").write_text(
        "__attribute__((weak)) int ext(int x) { return x; }\n"
        "#define WALK(x) for (int i = 0; i < x; i++) if (ext(i)) sum += walk(x - 1)\n"
        "__attribute__((noinline)) int walk(int x) { int sum = 0; WALK(x); return sum; }\n"
        "int main(void) { return 0; }\n")
    for source in ["a/util", "b/util", "main"]:
        run(CLANG, "-O2", "-g", "-fsave-optimization-record", "-c", f"{source}.c", "-o",
            f"{source}.o", cwd=tmp_path)
    run(CLANG, "a/util.o", "b/util.o", "main.o", "-o", "app", cwd=tmp_path)
    misses = remarks(f"--binary={tmp_path}/app", tmp_path)["misses"]
    assert {(miss["caller"], miss["callee"]): miss["copies"] for miss in misses}.items() >= {
        ("fa", "ext"): 1, ("fb", "ext"): 1, ("walk", "walk"): 1}.items()
