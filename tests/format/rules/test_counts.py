"""Counts that run away are repaired, or are marked and kept out of every total."""
import csv
import ctypes
import struct

import pytest

from support.cache import cached
from support.edited import wrapped
from support.elf import patched_copy, section_bytes
from support.linking import link_silently
from support.oracle import dumped
from support.programs import train
from support.scoring import record, score
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, pgodump_json, run

IR, FRONT_END = "-fprofile-generate", "-fprofile-instr-generate"
DOUBTED = {
    IR: {"tail_exit": "repaired", "interpret": "suspect"},
    FRONT_END: {"tail_exit": "repaired", "skip_flags": "suspect", "interpret": "suspect"},
}


@cached("counts")
def built(directory, kind):
    """Holds counts.o, and "app", linked plainly."""
    source = PROGRAMS / "counts/counts.c"
    run(CLANG, "-O2", kind, source, "-o", "app", cwd=directory)
    profile = train(directory, "./app")
    run(CLANG, "-O2", f"-fprofile-use={profile}", MAP_FLAGS, "-c", source, cwd=directory)
    run(CLANG, "counts.o", "-o", "app", cwd=directory)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    directory = tmp_path_factory.mktemp("counts")
    link_silently(directory, "bfd", built(FRONT_END) / "counts.o")
    return directory / "app"


def doubted(file):
    return {f["name"]: f["count_quality"] for f in file["functions"]
            if f["count_quality"] != "stored"}


@pytest.mark.parametrize("kind, form", [
    (IR, "plain"), (IR, "linked"), (FRONT_END, "object"), (FRONT_END, "plain"),
    (FRONT_END, "linked")])
def test_only_false_counts_are_doubted(kind, form, tmp_path):
    path = built(kind) / ("counts.o" if form == "object" else "app")
    if form == "linked":
        link_silently(tmp_path, "bfd", built(kind) / "counts.o")
        path = tmp_path / "app"
    file = dumped(path, "-x")
    assert doubted(file) == DOUBTED[kind]
    believed = [f for f in file["functions"] if f["count_quality"] != "suspect"]
    assert file["summary"]["total_count"] == sum(f["total_count"] for f in believed)
    assert file["summary"]["max_count"] == pytest.approx(5000 * 5000, rel=0.01)
    assert sum(f["share"] for f in believed) == pytest.approx(1)
    assert {f["function"] for f in file["findings"] if f["tag"] == "runaway-count"} == set(
        DOUBTED[kind]) - ({"tail_exit"} if kind == FRONT_END else set())


def test_the_profile_contradicts_only_false_counts(app, tmp_path):
    profile = built(FRONT_END) / "train.profdata"
    wrapped(tmp_path, CLANG, "-O2", f"-fprofile-use={profile}", PROGRAMS / "counts/counts.c")
    assert doubted(dumped(tmp_path / "a.out", "-t")) == DOUBTED[FRONT_END]
    assert doubted(dumped(app, "-t", f"--profile={profile}")) == DOUBTED[FRONT_END]


def test_a_link_takes_the_same_calls_from_the_unit_record_as_from_the_map(tmp_path):
    profile = built(FRONT_END) / "train.profdata"
    wrapped(tmp_path, CLANG, "-O2", f"-fprofile-use={profile}", "-c", PROGRAMS / "counts/counts.c")
    assert b"OCAL" in section_bytes(tmp_path / "counts.o", ".pgometa.unit")
    # Only the call instructions are then left to contradict a loop's count.
    run("llvm-objcopy-22", "-R", "*.llvm.call-graph-profile", "counts.o", cwd=tmp_path)
    link_silently(tmp_path, "bfd", tmp_path / "counts.o")
    run("objcopy", "-R", ".pgometa", "-R", ".note.pgometa", "app", "decoded", cwd=tmp_path)

    def notes(name):
        return [f["message"] for f in dumped(tmp_path / name, "-x")["findings"]
                if f["tag"] in ["runaway-count", "count-mismatch"]]

    assert any("a function that it calls" in note for note in notes("app"))
    assert notes("app") == notes("decoded")


def test_repair_gives_the_true_counts_and_keeps_the_stored_ones():
    path = built(IR) / "app"
    (function,) = dumped(path, "--function=tail_exit")["functions"]
    assert function["max_count"] == max(b["repaired_count"] for b in function["blocks"]) == 8
    assert max(block["count"] for block in function["blocks"]) > 2 ** 30
    assert "repaired counts" in pgodump(path, "--function=tail_exit").stdout
    assert "count 8," in pgodump(path, "--disassemble=tail_exit").stdout
    assert pgodump(path, "--blocks", "--format=llvm").stdout == run(
        "llvm-readobj-22", "--bb-addr-map", path).stdout


def test_the_default_view_ranks_without_suspects(app):
    file = dumped(app)
    assert file["hottest_functions"][0]["name"] == "quadratic"
    suspects = {function["name"] for function in file["suspect_functions"]}
    assert suspects == {"skip_flags", "interpret"}
    assert not suspects & {function["name"] for function in file["hottest_functions"]}


@pytest.mark.parametrize("view", [
    [], ["-t"], ["--function=interpret"], ["--disassemble=interpret"], ["--call-graph"],
    ["--call-graph", "--format=dot"], ["--function=interpret", "--format=dot"], ["callsites"],
    ["report", "-o", "/dev/stdout"]], ids=str)
def test_every_view_marks_a_suspect_count(app, view):
    assert "(suspect)" in pgodump(view, app).stdout


def test_suspect_calls_are_not_hot(app):
    sites = {row["callee"]: row for row in csv.DictReader(
        pgodump("callsites", "--format=csv", app).stdout.split("\n\n")[0].splitlines())}
    assert (sites["emit"]["class"], sites["emit"]["count_quality"]) == ("unknown", "suspect")
    assert (sites["step"]["class"], sites["step"]["count_quality"]) == ("hot", "stored")
    last = dumped(app, "--call-graph")["call_graph"][-1]
    assert (last["callee"], last["count_quality"]) == ("emit", "suspect")


def test_diff_sees_a_hot_function_lose_its_profile(app, tmp_path):
    source = (PROGRAMS / "counts/counts.c").read_text()
    (tmp_path / "counts.c").write_text(source.replace("sink ^= 5;", "if (sink) sink ^= 5;"))
    run(CLANG, "-O2", "-w", f"-fprofile-use={built(FRONT_END)}/train.profdata", MAP_FLAGS,
        "counts.c", "-o", "new", cwd=tmp_path)
    (lost,) = pgodump_json("diff", app, tmp_path / "new", status=1)["lost_profile"]
    assert (lost["name"], lost["old_heat"]) == ("step", "hot")


def test_accuracy_scores_the_compiler_and_the_repair(tmp_path):
    record(tmp_path / "trace", built(IR) / "app")
    metrics = score(built(IR) / "app", tmp_path / "trace")["metrics"]
    assert metrics["block_overlap"] < 0.1 and metrics["block_overlap_repaired"] > 0.99


def without_qualities(section):
    """Drops the columns that the first release lacked, and the summary's numbers with them."""
    section = bytearray(section)
    kept = {b"FUNC": 13, b"SUMM": 0, b"CUTS": 1}
    (at,) = struct.unpack_from("<I", section, 20)
    while at < len(section):
        tag, _, size, _, _, columns = struct.unpack_from("<4sIQIHH", section, at)
        for column in range(kept.get(tag, columns), columns):
            section[at + 24 + column] = 0
        at += 16 + size
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype, xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
    struct.pack_into("<Q", section, 8, xxh3(bytes(section[16:]), len(section) - 16))
    return section


def test_a_file_of_the_first_release_is_reviewed_when_read(app, tmp_path):
    old = tmp_path / "old"
    patched_copy(app, old, ".pgometa", 0, without_qualities(section_bytes(app, ".pgometa")))
    then, now = dumped(old, "-f", "-t"), dumped(app, "-f", "-t")
    assert then["summary"]["source"] == "pgometa" and doubted(then) == DOUBTED[FRONT_END]
    assert then["summary"]["cutoffs"] == now["summary"]["cutoffs"]
    assert doubted(dumped(old, "--function=interpret")) == {"interpret": "suspect"}


def test_guessed_loops_are_suspect(tmp_path):
    source = ["-O2", PROGRAMS / "counts/guessed.c"]
    run(CLANG, source, FRONT_END, "-o", "app", cwd=tmp_path)
    run(CLANG, source, f"-fprofile-use={train(tmp_path, './app')}", MAP_FLAGS, "-o", "app",
        cwd=tmp_path)
    file = dumped(tmp_path / "app")
    assert file["hottest_functions"][0]["name"] == "main"
    assert [function["name"] for function in file["suspect_functions"]] == ["visit"]


@pytest.mark.parametrize("machine, after_call", [
    ("aarch64", "sink = i;"), ("aarch64", ""), ("aarch64_be", "sink = i;"), ("i686", "")])
def test_calls_are_read_from_the_code_of_a_plain_link(machine, after_call, tmp_path):
    """With nothing after it the call is a jump. The two orders give offsets of both signs."""
    (tmp_path / "callee.c").write_text("volatile int sink; void callee(int i) { sink += i; }")
    (tmp_path / "main.c").write_text(f"""extern volatile int sink; void callee(int);
        __attribute__((noinline)) void caller(int i) {{ callee(i); {after_call} }}
        int main(void) {{ for (int i = 0; i < 5000; i++) caller(i); return 0; }}""")
    run(CLANG, FRONT_END, "main.c", "callee.c", "-o", "trainer", cwd=tmp_path)
    flags = [f"--target={machine}-linux-gnu", "-O2", "-fno-pic", "-c", "-Xclang", *MAP_FLAGS]
    run(CLANG, flags, f"-fprofile-use={train(tmp_path, './trainer')}", "main.c", cwd=tmp_path)
    run(CLANG, flags, "-ffunction-sections", "callee.c", cwd=tmp_path)
    for objects in [["main.o", "callee.o"], ["callee.o", "main.o"]]:
        run("ld.lld-22", "--entry=main", objects, "-o", "app", cwd=tmp_path)
        (note,) = [f for f in dumped(tmp_path / "app")["findings"] if f["tag"] == "count-mismatch"]
        assert note["problem"] == "callee: its entry count is 0, but caller calls it 5000 times"


def test_a_longer_second_round_of_training_is_not_suspect(tmp_path):
    (tmp_path / "main.c").write_text("""volatile int sink;
        int main(int n, char **v) { for (int i = n > 1 ? 1000000 : 1000; i; i--) sink++; }""")
    flags = ["-O2", "-flto=thin", "-fuse-ld=lld", "main.c"]
    run(CLANG, flags, IR, "-o", "trainer", cwd=tmp_path)
    first = train(tmp_path, "./trainer")
    run(CLANG, flags, f"-fprofile-use={first}", "-fcs-profile-generate", "-o", "trainer",
        cwd=tmp_path)
    run("./trainer", "long", cwd=tmp_path, env={"LLVM_PROFILE_FILE": "second.profraw"})
    run("llvm-profdata-22", "merge", first, "second.profraw", "-o", "both.profdata", cwd=tmp_path)
    wrapped(tmp_path, CLANG, flags, "-fprofile-use=both.profdata")
    (main,) = dumped(tmp_path / "a.out", "-t")["functions"]
    assert main["count_quality"] == "stored" and main["max_count"] > 100000
