import csv
import gzip
import io
import random
import re

import pytest

from support.profgen import FLAGS, KIND_FLAGS, calls_traced
from support.samples import Generator, profdata, without_attributes
from support.tools import CLANG, PROGRAMS, pgodump, pgodump_json, run

RANDOM = {
    "flat": lambda seed: Generator(seed).nested(1),
    "nested": lambda seed: Generator(seed).nested(),
    "nested-probes": lambda seed: Generator(seed, probes=True).nested(),
    "contexts": lambda seed: Generator(seed).contexts(150),
    "contexts-probes": lambda seed: Generator(seed, probes=True).contexts(150),
}
PROFILES = [*KIND_FLAGS, *[f"{shape}/{seed}" for shape in RANDOM for seed in (1, 2)]]
WITH_CONTEXTS = [name for name in PROFILES if name.startswith(("cs", "contexts"))]

CONTEXTS = """\
[main]:100:1
 1: 100
[main:1 @ a]:50:10
 2: 50 b:7
[main:1 @ a:2.1 @ b]:30:7
 1: 30
[main:3 @ c:1 @ b]:15:2
 1: 15
[a]:5:1
 2: 5
"""
NESTED = """\
main:1000:1
 1: 100
 2: 300 f:200 ns::g(int, char):100
 3.1: f:600
  1: 200
  2: g:400
   1: 400
f:50:200
 1: 50
"""


@pytest.fixture
def write(tmp_path):
    def write_file(contents, name="profile.txt"):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path
    return write_file


@pytest.fixture
def profile(request, write):
    if request.param in KIND_FLAGS:
        return calls_traced(request.param) / "app.txt"
    shape, seed = request.param.split("/")
    return write(RANDOM[shape](int(seed)))


def each(names):
    return pytest.mark.parametrize("profile", names, indirect=True)


def text_of(*arguments):
    return pgodump("samples", "--format=llvm", "--lossy", arguments).stdout


def contexts_of(*arguments):
    return pgodump_json("samples", arguments)["contexts"]


def error_of(*arguments):
    result = pgodump("samples", arguments, status=2)
    assert result.stdout == ""
    return result.stderr


def to_binary(profile, directory, *flags):
    run("llvm-profdata-22", "merge", "--sample", profile, flags, "-o", directory / "binary.prof")
    return directory / "binary.prof"


def assert_summary_is_llvms(profile):
    shown = run("llvm-profdata-22", "show", "--sample", "--detailed-summary", profile).stdout
    summary = pgodump_json("samples", "--summary", profile)["summary"]
    cutoffs = [(int(n), int(least)) for n, least in re.findall(r"(\d+) blocks.*>= (\d+)", shown)]
    assert [(row["counts"], row["min_count"]) for row in summary["cutoffs"]] == cutoffs
    assert (summary["hot_threshold"], summary["cold_threshold"]) == (cutoffs[11][1], cutoffs[15][1])
    for key, label in [("functions", "Total functions"), ("total_count", "Total count"),
                       ("max_function_count", "Maximum function count"),
                       ("counts", "Total number of blocks")]:
        assert f"{label}: {summary[key]}\n" in shown


@each(PROFILES)
def test_text_summary_and_flat_profile_are_llvms(profile):
    assert text_of(profile) == profdata(profile)
    assert_summary_is_llvms(profile)
    assert text_of("--flatten", profile) == without_attributes(
        profdata("--convert-sample-profile-layout=flat", profile))


@each(["plain", "fs", "cs", "preinlined", "nested-probes/1", "contexts/1"])
@pytest.mark.parametrize("flags", [[], ["--compress-all-sections", "--gen-partial-profile"]])
def test_extensible_binary(profile, flags, tmp_path):
    binary = to_binary(profile, tmp_path, flags)
    assert text_of(binary) == profdata(binary)
    assert_summary_is_llvms(binary)
    assert pgodump_json("samples", binary)["profile"]["partial"] == bool(flags)


@each(["plain", "nested/1"])
@pytest.mark.parametrize("flag", ["--binary", "--split-layout"])
def test_raw_binary_and_split_layout(profile, flag, tmp_path):
    assert text_of(to_binary(profile, tmp_path, flag)) == profdata(profile)


@pytest.mark.parametrize("version", [14, 16, 19])
def test_files_of_older_writers(version, write, tmp_path):
    text = write(RANDOM["contexts-probes"](3))
    run(f"llvm-profdata-{version}", "merge", "--sample", "--extbinary", text, "-o", "old",
        cwd=tmp_path)
    assert text_of(tmp_path / "old") == profdata(tmp_path / "old")


@pytest.mark.parametrize("kind, layout, traits", [
    ("plain", "nested", []), ("fs", "nested", ["flow_sensitive"]),
    ("cs", "context-sensitive", ["probe_based"]),
    ("preinlined", "nested", ["probe_based", "preinlined"])])
def test_profgens_own_binary(kind, layout, traits):
    binary = calls_traced(kind) / "app.prof"
    assert text_of(binary) == profdata(binary)
    document = pgodump_json("samples", "--symbol-list", binary)
    assert document["profile"]["layout"] == layout
    assert [key for key, value in document["profile"].items() if value is True] == traits
    assert {"name": "never"} in document["symbol_list"]


def test_a_large_record_in_no_order(write):
    pick = random.Random(1).randrange
    text = write("f:1:1\n" + "".join(
        f" {pick(3) or pick(60000)}.{pick(3)}: {pick(99)} g{pick(400)}:{pick(99)}\n"
        for _ in range(5000)))
    assert text_of(text) == profdata(text)


def test_virtual_tables(write, tmp_path):
    text = write("f:30:1\n 1: 10 g:10\n 1: vtables _ZTV1A:7 _ZTV1B:3 \n 2: h:20\n  1: 20\n"
                 " 2: vtables _ZTV1C:20 \n")
    binary = to_binary(text, tmp_path, "--extbinary-write-vtable-type-prof")
    assert "_ZTV1C:20" in profdata(text)
    assert profdata(write(text_of(binary), "ours.txt")) == profdata(text)


@pytest.mark.parametrize("kind", ["plain", "cs"])
def test_md5_names_come_from_the_binary(kind, tmp_path):
    traced = calls_traced(kind)
    hashed = to_binary(traced / "app.txt", tmp_path, "--use-md5")
    unresolved = pgodump("samples", hashed)
    assert "main" not in unresolved.stdout and "--binary recovers them" in unresolved.stderr
    assert without_attributes(text_of(hashed, f"--binary={traced / 'app'}")) == without_attributes(
        profdata(traced / "app.txt"))


@pytest.mark.parametrize("shape", ["nested", "contexts"])
def test_profiles_add_up_in_any_order(shape, write, tmp_path):
    first = write(RANDOM[shape](4))
    second = to_binary(write(RANDOM[shape](5), "second.txt"), tmp_path)
    assert text_of(first, second) == text_of(second, first) == profdata(first, second)
    assert pgodump_json("samples", first, second) == pgodump_json("samples", second, first)
    assert pgodump_json("samples", "--summary", first, second)["summary"]["source"] == "computed"


def test_unlike_profiles_do_not_add_up(write):
    assert "b.txt: is context-sensitive" in error_of(write(NESTED), write(CONTEXTS, "b.txt"))
    probed = "f:1:1\n 1: 1\n !CFGChecksum: {}\n"
    assert "b.txt: f has two probe checksums" in error_of(
        write(probed.format(1)), write(probed.format(2), "b.txt"))


def test_stored_and_recomputed_summaries(write, tmp_path):
    same = pgodump_json("samples", "--summary", to_binary(write(NESTED), tmp_path))
    assert same["summary"]["source"] == "stored" and "recomputed_summary" not in same
    # The summary leaves out an inlinee with this attribute, which the file then loses.
    binary = to_binary(write(NESTED.replace("   1: 400\n", "   1: 400\n   !Attributes: 4\n")),
                       tmp_path)
    both = pgodump_json("samples", "--summary", binary)
    assert [both[key]["total_count"] for key in ["summary", "recomputed_summary"]] == [650, 1050]
    assert "the summary differs" in pgodump("samples", "--summary", binary).stdout


@each(WITH_CONTEXTS)
def test_cold_contexts_go_as_in_llvm(profile):
    trim, merge = "--sample-trim-cold-context", "--sample-merge-cold-context"
    count = "--profile-summary-cold-count=3000"
    for ours, theirs in [
            (["--trim-cold", "--merge-cold"], [trim, merge]),
            (["--trim-cold", "--cold-count=3000"], [trim, count]),
            (["--merge-cold", "--cold-count=3000"], [merge, count]),
            (["--merge-cold", "--trim-cold", "--cold-count=3000", "--cold-frames=2"],
             [merge, trim, count, "--sample-frame-depth-for-cold-context=2"])]:
        assert without_attributes(text_of(ours, profile)) == without_attributes(
            profdata(theirs, profile)), ours


@each(["fs", "nested/1", "contexts/1"])
def test_fs_pass_masks_as_llvm_does(profile):
    for ours, theirs in [("base", "Base"), ("pass1", "Pass1"), ("Pass2", "Pass2"),
                         ("last", "PassLast")]:
        assert text_of(f"--fs-pass={ours}", profile) == profdata(
            "--profile-isfs", f"--fs-discriminator-pass={theirs}", profile)


def test_promotion_moves_a_subtree_to_the_root(write):
    assert re.findall(r"^\[.*", text_of("--promote=[main:1 @ a]", write(CONTEXTS)), re.M) == [
        "[main]:100:1", "[a]:55:11", "[a:2.1 @ b]:30:7", "[main:3 @ c:1 @ b]:15:2"]
    assert text_of("--promote=main:3.1 @ f", write(NESTED)) == (
        "f:650:400\n 1: 250\n 2: g:400\n  1: 400\n"
        "main:600:1\n 1: 100\n 2: 300 f:200 ns::g(int, char):100\n 3.1: 200 f:200\n")
    assert "no such context" in error_of("--promote=main:9 @ a", write(CONTEXTS))
    assert "expected a context" in error_of("--promote=[]", write(CONTEXTS))


@each([name for name in PROFILES if not name.startswith("flat")])
def test_promotion_leaves_the_flat_profile_unchanged(profile, write):
    calls = [row["context"] for row in contexts_of("--function=*", profile) if row["depth"] > 1]
    flat = text_of("--flatten", profile)
    assert calls or flat == text_of(profile)
    for context in random.Random(1).sample(calls, min(len(calls), 4)):
        assert text_of(f"--promote={context}", "--flatten", profile) == flat
        promoted = write(text_of(f"--promote={context}", profile), "promoted.txt")
        assert promoted.read_text() != text_of(profile)
        if promoted.read_text().startswith("["):
            assert without_attributes(
                profdata("--convert-sample-profile-layout=flat", promoted)) == flat


@pytest.mark.parametrize("kind", ["plain", "cs"])
def test_clang_takes_a_reshaped_profile(kind, write):
    flat = write(text_of("--flatten", calls_traced(kind) / "app.prof"))
    module = run(CLANG, FLAGS, KIND_FLAGS[kind], f"-fprofile-sample-use={flat}", "-Werror", "-S",
                 "-emit-llvm", PROGRAMS / "calls.c", "-o", "-").stdout
    entry_counts = re.findall(r'"function_entry_count", i64 (\d+)', module)
    assert any(abs(int(count) - 750) <= 1 for count in entry_counts)


@pytest.mark.parametrize("flag, words", [
    ("--gen-partial-profile", "partial flag"), ("--prof-sym-list={}", "symbol list"),
    ("--profile-isfs", "flow-sensitive flag"), ("--use-md5", "MD5s")])
def test_what_text_cannot_hold_is_dropped_only_on_request(flag, words, write, tmp_path):
    binary = to_binary(write(NESTED), tmp_path, flag.format(write("idle\n", "names")))
    refusal = error_of("--format=llvm", binary)
    assert words in refusal and "--lossy" in refusal
    written = pgodump("samples", "--format=llvm", "--lossy", binary)
    assert words in written.stderr and ":1000:1\n" in written.stdout


def test_a_profile_that_text_can_hold_needs_no_option(write, tmp_path):
    result = pgodump("samples", "--format=llvm", to_binary(write(NESTED), tmp_path))
    assert result.stdout == profdata(write(NESTED)) and not result.stderr


def test_the_symbol_list_as_csv_is_a_heading_and_the_names(write, tmp_path):
    names = write("idle\n", "names")
    binary = to_binary(write(NESTED), tmp_path, f"--prof-sym-list={names}")
    assert pgodump("samples", "--symbol-list", "--format=csv", binary).stdout == "name\nidle\n"


def test_long_names_are_demangled_and_endless_ones_are_not(write):
    long, endless = "_Z1f" + "I" + "Li1E" * 400 + "Evv", ["_RNvB_1a", "_Z1f" + "P" * 4000 + "i"]
    profile = write("".join(f"{name}:1:1\n 1: 1\n" for name in [long, *endless]))
    assert {context["function"] for context in contexts_of("-C", profile)} == {
        f"void f<{', '.join('1' * 400)}>()", *endless}


def test_tree(write):
    rows = contexts_of(write(CONTEXTS))
    assert [(r["parent"], r["function"], r["offset"], r["self"], r["inclusive"], r["entries"])
            for r in rows] == [
        (None, "main", None, 100, 195, 1), (0, "a", 1, 50, 80, 10), (1, "b", 2, 30, 30, 7),
        (0, "c", 3, 0, 15, None), (3, "b", 1, 15, 15, 2), (None, "a", None, 5, 5, 1)]
    assert [r["inclusive"] for r in contexts_of("--depth=2", write(CONTEXTS))] == [195, 80, 15, 5]
    assert [r["self"] for r in contexts_of("--min-share=15%", write(CONTEXTS))] == [100, 50, 30]
    assert re.search(r"600 +57.1% +200 +200 +3.1: f \(inlined\)",
                     pgodump("samples", write(NESTED)).stdout)


def test_contexts_of_a_traced_function_have_its_true_entry_counts():
    rows = contexts_of("--function=leaf", calls_traced("cs") / "app.prof")
    assert sorted(row["entries"] for row in rows) == pytest.approx(
        [250, 250, 250, 750, 1000], abs=1)


def test_contexts_of_one_function(write):
    table = pgodump("samples", "--function=b", "--format=csv", write(CONTEXTS)).stdout
    assert [(row["context"], row["self"]) for row in csv.DictReader(io.StringIO(table))] == [
        ("main:1 @ a:2.1 @ b", "30"), ("main:3 @ c:1 @ b", "15")]
    assert text_of("--function=f", write(NESTED)) == "f:50:200\n 1: 50\n"
    assert "no function in the profile" in error_of("--function=z*", write(CONTEXTS))


def test_folded_stacks(write):
    def folded(*arguments):
        return pgodump("samples", "--format=folded", arguments).stdout.splitlines()
    assert folded(write(CONTEXTS)) == ["main 100", "main;a 50", "main;a;b 30", "main;c;b 15", "a 5"]
    assert folded("--depth=2", write(CONTEXTS)) == ["main 100", "main;a 80", "main;c 15", "a 5"]
    assert folded("--function=c", write(CONTEXTS)) == ["main;c;b 15"]
    assert folded("-C", write("_Z1fi:2:0\n 1: a;\x1bb:1\n")) == ["f(int) 1", r"f(int);a\x3b\x1bb 1"]


@pytest.mark.parametrize("edit", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", " \t\n\n  # a comment\n"),
    lambda text: "\ufeff# saved by an editor\n" + text.rstrip(),
    lambda text: text.replace(": ", ":  "),
    lambda text: gzip.compress(text.encode())])
def test_edited_text_reads_the_same(edit, write):
    for text in [NESTED, CONTEXTS]:
        assert text_of(write(edit(text), "edited.txt")) == profdata(write(text))


@pytest.mark.parametrize("contents, message", [
    ("", "the profile is empty"),
    ("f:1:1\n 1: 1\n\t2: 1\n", "line 3: expected one space of indent"),
    ("f:1:1\n# note\n 1: 18446744073709551616\n", "line 3: expected a 64-bit count"),
    ("f:1:1\n 70000: 1\n", "line 2: expected a line offset of at most 65535"),
    ("f:1:1\n !Colour: 1\n", "line 2: expected !CFGChecksum"),
    ("[f:1 @ g:1:1\n", "line 1: the context lacks its closing"),
    ("hello\n", "line 1: expected a sample profile's NAME:TOTAL:HEAD"),
    (b"adcg\2\0\0\0", "a GCC profile, not a sample profile"),
    (NESTED.encode("utf-16"), "UTF-16")])
def test_errors_give_the_place_and_the_cause(contents, message, write):
    assert re.search(f"profile.txt: .*{re.escape(message)}", error_of(write(contents)))


def test_a_frame_without_a_line_reads_as_in_llvm(write, tmp_path):
    profile = write("[top]:50:1\n 1: 50 mid:40\n[top:1 @ mid @ leaf]:40:40\n 0: 40\n")
    assert text_of(profile) == text_of(to_binary(profile, tmp_path))
    assert "[top:1 @ mid:0 @ leaf]" in text_of(profile)


@pytest.mark.parametrize("byte", [0, 4], ids=["common", "own"])
def test_a_section_with_an_unknown_flag_is_unsupported(byte, write, tmp_path):
    contents = bytearray(to_binary(write(NESTED), tmp_path).read_bytes())
    # The magic number, the version, the count of sections, one entry, and the second's type.
    contents[9 + 1 + 8 + 32 + 8 + byte] |= 0x40
    assert "the name table has the unsupported flags" in error_of(write(bytes(contents)))


def test_a_cut_binary_profile_is_refused(write):
    whole = (calls_traced("cs") / "app.prof").read_bytes()
    for size in range(9, len(whole), len(whole) // 25):
        assert "cut.prof: " in error_of(write(whole[:size], "cut.prof"))


def test_depth_needs_no_stack_and_has_a_limit(write):
    def chain(frames):
        return write("[" + "f:1 @ " * (frames - 1) + "g]:9:1\n 1: 9\n")
    assert len(contexts_of(chain(10000))) == 10000
    assert text_of("--promote=f:1 @ f", "--flatten", chain(10000)) == "g:9:1\n 1: 9\n"
    assert "limit of 10000 frames" in error_of(chain(10001))


@pytest.mark.parametrize("arguments", [
    ["--summary", "--format=llvm"], ["--depth=1", "--format=llvm"], ["--min-share=5"],
    ["--cold-count=1"], ["--merge-cold", "--cold-frames=0"], ["--tree", "--function=a"],
    ["--lossy"], ["--summary", "--tree", "--format=csv"]])
def test_options_that_make_no_sense_are_refused(arguments, write):
    assert "--help" in error_of(arguments, write(CONTEXTS))
