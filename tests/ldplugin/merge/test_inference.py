"""Without unit records: a warning needs evidence, and so does a pass."""
import shutil

import pytest

from support.cache import cached
from support.edited import edited_in, wrapped
from support.linking import alarms, link, link_silently, statuses
from support.oracle import dumped
from support.programs import train
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, run

SOURCES = ["main.c", "work.c", "odd.c"]
OBJECTS = ["main.o", "work.o", "odd.o"]
USE = "-fprofile-use=train.profdata"


def compile_in(directory, *arguments):
    run(CLANG, "-O2", "-w", "-c", arguments, cwd=directory)


@cached("varied")
def built(directory, *flags):
    """Holds the sources, train.profdata, and the objects with that profile and the block map."""
    shutil.copytree(PROGRAMS / "varied", directory, dirs_exist_ok=True)
    run(CLANG, "-O2", flags, "-fprofile-generate", SOURCES, "-o", "trainer", cwd=directory)
    train(directory, "./trainer")
    compile_in(directory, flags, USE, MAP_FLAGS, SOURCES)


@pytest.fixture
def work(tmp_path):
    return shutil.copytree(built(), tmp_path, dirs_exist_ok=True)


def notes(result, tag):
    return [f for f in result.findings if (f["tag"], f["severity"]) == (tag, "note")]


def test_a_suspicion_is_a_note_that_names_the_wrapper(work):
    result = link(work, "bfd", OBJECTS)
    assert (result.stderr, result.verdict) == ("", "pass")
    (note,) = notes(result, "unprofiled-input")
    assert note["input"] == "odd.o" and "pgometa-cc" in note["advice"]
    assert "train" not in note["advice"]


def test_a_called_function_that_lost_its_profile_is_named(work):
    compile_in(work, USE, MAP_FLAGS, "-DEDITED", "work.c")
    result = link(work, "bfd", OBJECTS)
    assert alarms(result) == [("stale-profile", "work.o")] and " heavy: " in result.stderr
    file = dumped(work / "app")
    assert file["summary"]["status"] == "stale"
    assert [(f["name"], f["weight"]) for f in file["lost_functions"]] == [("heavy", None)]

    run(CLANG, OBJECTS, "-o", "plain", cwd=work)
    assert "count-mismatch: heavy: " in pgodump(work / "plain").stdout


def test_a_loss_behind_a_pointer_is_no_pass(tmp_path):
    shutil.copytree(built("-DINDIRECT"), tmp_path, dirs_exist_ok=True)
    compile_in(tmp_path, USE, MAP_FLAGS, "-mllvm", "-disable-vp", "-DINDIRECT", "main.c")
    link_silently(tmp_path, "bfd", OBJECTS)
    compile_in(tmp_path, USE, MAP_FLAGS, "-DEDITED", "work.c")
    result = link(tmp_path, "bfd", OBJECTS)
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert [note["function"] for note in notes(result, "cannot-judge")] == ["heavy"]


def test_one_object_with_discriminators_silences_no_other(work):
    compile_in(work, USE, MAP_FLAGS, "-g", "-fdebug-info-for-profiling", "main.c")
    compile_in(work, MAP_FLAGS, "work.c")
    assert alarms(link(work, "bfd", OBJECTS)) == [("unprofiled-input", "work.o")]


def test_a_partial_link_hides_no_source(work):
    compile_in(work, MAP_FLAGS, "work.c")
    run("ld.bfd", "-r", OBJECTS, "-o", "all.o", cwd=work)
    result = link(work, "bfd", "all.o")
    assert alarms(result) == [("stale-profile", "all.o")] and " heavy: " in result.stderr
    assert dumped(work / "all.o")["summary"]["status"] == "stale"


@pytest.mark.parametrize("functions, warns", [(100, False), (300, True)])
def test_an_object_that_nothing_calls_warns_by_its_size(functions, warns, work):
    (work / "more.c").write_text("extern volatile long sink;\n" + "".join(
        f"long more{n}(long x) {{ return x * sink + sink + {n}; }}\n" for n in range(functions)))
    compile_in(work, MAP_FLAGS, "more.c")
    size = sum(function["size"] for function in dumped(work / "more.o", "-t")["functions"])
    assert (size >= 4096) == warns
    assert alarms(link(work, "bfd", OBJECTS, "more.o")) == [("unprofiled-input", "more.o")] * warns


@pytest.mark.parametrize("partial", [False, True])
def test_code_of_another_compiler_counts_against_the_share(partial, work):
    run("gcc", "-O2", "-c", "work.c", cwd=work)
    inputs = ["main.o", "work.o"]
    if partial:
        run("ld.bfd", "-r", inputs, "-o", "both.o", cwd=work)
        inputs = ["both.o"]
    summary = link_silently(work, "bfd", inputs, "odd.o")["summary"]
    (main,) = dumped(work / "app", "-t", "--function=main")["functions"]
    assert summary["profiled_share_max"] < 0.8 and summary["code_bytes"] > main["size"] + 150

    run(CLANG, inputs, "odd.o", "-o", "plain", cwd=work)
    plain = dumped(work / "plain", "-f")["summary"]
    assert plain["code_bytes"] == pytest.approx(summary["code_bytes"], rel=0.15)
    assert plain["profiled_share"] < 0.8 and plain["profiled_share_max"] == 1


def test_an_archive_that_never_ran_is_named(work):
    (work / "child.c").write_text("long child(long x) { return x * 7; }\n")
    run(CLANG, "-O2", "-fprofile-generate", SOURCES, "child.c", "-o", "trainer", cwd=work)
    train(work, "./trainer")
    compile_in(work, USE, MAP_FLAGS, SOURCES, "child.c")
    run("ar", "rc", "libchild.a", "child.o", cwd=work)
    run("ar", "rc", "libwork.a", "work.o", "odd.o", cwd=work)
    result = link(work, "bfd", "main.o", "-Wl,-u,child", "libchild.a", "libwork.a")
    assert [note["input"] for note in notes(result, "never-ran")] == ["libchild.a"]
    assert "never-ran: libchild.a" in pgodump(work / "app").stdout


def test_training_that_stopped_at_once_is_noted(tmp_path):
    (tmp_path / "main.c").write_text(
        "volatile int sink;\nint main(int n, char **v) { while (--n) sink++; return 0; }\n")
    run(CLANG, "-O2", "-fprofile-generate", "main.c", "-o", "trainer", cwd=tmp_path)
    compile_in(tmp_path, f"-fprofile-use={train(tmp_path, './trainer')}", MAP_FLAGS, "main.c")
    assert notes(link(tmp_path, "bfd", "main.o"), "weak-training")
    run(CLANG, "main.o", "-o", "plain", cwd=tmp_path)
    for name in ["app", "plain"]:
        assert "weak-training" in pgodump(tmp_path / name).stdout


def test_a_rust_program_of_which_only_main_matched(tmp_path):
    source = PROGRAMS / "collatz.rs"
    run("rustc", "-O", "-Cmetadata=old", "-Cprofile-generate", source, "-o", "trainer",
        cwd=tmp_path)
    run("rustc", "-O", "-Cmetadata=new", f"-Cprofile-use={train(tmp_path, './trainer')}",
        "-Cllvm-args=-basic-block-address-map", "-Cllvm-args=-pgo-analysis-map=all", source,
        "-o", "app", cwd=tmp_path)
    summary = dumped(tmp_path / "app", "-f")["summary"]
    assert (summary["functions_ran"], summary["status"]) == (1, "unprofiled")
    pgodump("check", "--require-profile", tmp_path / "app", status=1)


@pytest.mark.parametrize("flags, alarm", [
    ([USE], None), ([], "unprofiled-input"), ([USE, "-DEDITED"], "stale-profile")], ids=str)
def test_objects_are_judged_without_a_block_map(flags, alarm, work):
    compile_in(work, USE, "main.c", "odd.c")
    compile_in(work, flags, "work.c")
    result = link(work, "bfd", OBJECTS)
    assert alarms(result) == ([(alarm, "work.o")] if alarm else [])
    file = dumped(work / "app", "-f", "--inputs", "--call-graph")
    assert {"caller": "main", "callee": "heavy", "weight": 3000} in file["call_graph"]
    assert [statuses(file)[name] for name in OBJECTS[:2]] == ["profiled", {
        None: "profiled", "unprofiled-input": "unprofiled", "stale-profile": "stale"}[alarm]]
    if not alarm:
        assert result.verdict == "unknown" and notes(result, "cannot-judge")
        pgodump("check", "--require-profile", work / "app")
        checked = pgodump("check", "--require-link-check", work / "app", status=None)
        assert checked.returncode and "pgodump -x" in checked.stdout


def test_the_weight_of_an_object_without_record_or_map_stays_unverified(work):
    wrapped(work, CLANG, "-O2", "-w", USE, "-c", "main.c", "odd.c")
    compile_in(work, USE, "work.c")
    file = link_silently(work, "bfd", OBJECTS, verdict="unknown")
    assert file["summary"]["unverified_share"] > 0.9


@pytest.mark.parametrize("kind", ["ir", "front-end"])
def test_a_loss_that_was_inlined_everywhere_is_no_pass(kind, tmp_path):
    edited_in(tmp_path, kind)
    flags = ["-fprofile-use=app.profdata", MAP_FLAGS, "-mllvm", "-inline-threshold=1000"]
    compile_in(tmp_path, flags, "main.c", "work.c")
    link_silently(tmp_path, "bfd", "main.o", "work.o")
    compile_in(tmp_path, flags, "-DEDIT_INLINED", "work.c")
    result = link(tmp_path, "bfd", "main.o", "work.o")
    assert "inlined" not in run("nm", tmp_path / "app").stdout
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert [note["function"] for note in notes(result, "cannot-judge")] == ["work"]


def test_an_inlined_loss_without_a_loop_is_no_pass(tmp_path):
    (tmp_path / "main.c").write_text("""volatile int sink;
#define STEP if (sink != 0) sink = sink * 3 + n; else sink = n / 7, sink = sink % 5;
static inline __attribute__((always_inline)) void mix(int n) { STEP STEP STEP STEP STEP STEP EDIT }
int main(void) { for (int i = 0; i < 1000; i++) mix(i), mix(-i); }
""")
    run(CLANG, "-O2", "-fprofile-instr-generate", "-DEDIT=", "main.c", "-o", "t", cwd=tmp_path)
    flags = [f"-fprofile-use={train(tmp_path, './t')}", MAP_FLAGS]
    for edit, verdict in [("", "pass"), ("STEP", "unknown")]:
        compile_in(tmp_path, flags, f"-DEDIT={edit}", "main.c")
        file = link_silently(tmp_path, "bfd", "main.o", verdict=verdict)
        assert [function["name"] for function in file["functions"]] == ["main"]


def test_a_mapped_caller_shows_the_loss_of_a_callee_without_a_map(work):
    compile_in(work, USE, "-DEDITED", "work.c")
    result = link(work, "bfd", OBJECTS)
    assert result.verdict != "pass" and ("stale-profile", "work.o") in alarms(result)
    compile_in(work, USE, "work.c")
    assert ("stale-profile", "work.o") not in alarms(link(work, "bfd", OBJECTS))


@pytest.mark.parametrize("size, status", [(1, "profiled"), (40, "unprofiled")])
def test_unlikely_code_suggests_a_profile_only_if_it_outweighs_the_rest(size, status, work):
    compile_in(work, USE, SOURCES)
    (work / "more.c").write_text(
        "extern volatile long sink;\n"
        "__attribute__((cold)) void rare(void) {" + "sink *= 3;" * 10 + "}\n"
        "void usual(void) {" + "sink *= 5;" * size + "}\n")
    compile_in(work, "more.c")
    link(work, "bfd", OBJECTS, "more.o")
    assert statuses(dumped(work / "app", "--inputs")).get("more.o", "unprofiled") == status
