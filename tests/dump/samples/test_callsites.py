import csv
import io
import re
import shutil

import pytest

from support import inliner
from support.cache import cached
from support.profgen import FLAGS, KIND_FLAGS, calls_traced, instructions
from support.programs import train
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, pgodump_json, run

SOURCE = PROGRAMS / "calls.c"
# By caller and callee. The tracer loses the program's last few branches, so counts may lack 1.
TRUE_COUNTS = {
    ("main", None): 1000, ("main", "leaf"): 1000, ("descend", "descend"): 1000,
    ("odd", "leaf"): 750, ("descend", "leaf"): 500, ("even", "leaf"): 250,
    ("main", "descend"): 250, ("main", "seldom"): 20, ("main", "once"): 1, ("main", "never"): 0}


@cached("calls.c")
def calls_built(directory, *flags):
    """Holds "app", and the compiler's "remarks"."""
    result = run(CLANG, FLAGS, flags, "-no-pie", SOURCE, "-o", "app", cwd=directory)
    (directory / "remarks").write_text(result.stderr)


@cached("calls.c")
def calls_trained(directory):
    run(CLANG, FLAGS, "-fprofile-generate", "-no-pie", SOURCE, "-o", "app", cwd=directory)
    train(directory, "./app")


def calls_mapped(*flags):
    profile = calls_trained() / "train.profdata"
    return calls_built(f"-fprofile-use={profile}", *MAP_FLAGS, *flags) / "app"


def calls_rebuilt(kind, *flags):
    profile = calls_traced(kind) / "app.prof"
    return calls_built(f"-fprofile-sample-use={profile}", *KIND_FLAGS[kind], *flags)


def survey(binary, profile=None, *arguments):
    return pgodump_json("callsites", binary, [f"--samples={profile}"] if profile else [], arguments)


def traced_survey(kind, name="app.prof", *arguments):
    return survey(calls_traced(kind) / "app", calls_traced(kind) / name, arguments)


def plain_name(symbol):
    return symbol and re.sub(r"^_ZL\d|j?\.__uniq.*", "", symbol)


def by_names(document):
    return {(plain_name(site["caller"]), plain_name(site["callee"])): site
            for site in document["call_sites"]}


def verdict(site):
    return site["count"], site["class"], site["basis"]


def assert_true_counts(document, except_for=()):
    sites = by_names(document)
    for call, count in TRUE_COUNTS.items():
        if call not in except_for:
            assert sites[call]["count"] == pytest.approx(count, abs=1 if count > 20 else 0), call
            assert sites[call]["class"] == {0: "cold", 1: "cold", 20: "warm"}.get(count, "hot")


def build_edited(directory, kind, old, new):
    text = SOURCE.read_text()
    assert old in text
    (directory / "calls.c").write_text(text.replace(old, new))
    run(CLANG, FLAGS, KIND_FLAGS[kind], "-no-pie", "calls.c", "-o", "app", cwd=directory)
    return directory / "app"


@pytest.mark.parametrize("kind", KIND_FLAGS)
@pytest.mark.parametrize("name", ["app.prof", "app.txt"])
def test_counts_are_those_of_the_traced_run(kind, name):
    document = traced_survey(kind, name)
    # llvm-profgen folds recursive contexts, and the pre-inliner then misplaces their counts.
    assert_true_counts(document, [("descend", "descend")] if kind == "preinlined" else [])
    match = document["match"]
    assert [match[key]["share"] for key in ["functions", "samples", "calls"]] == [1, 1, 1]
    assert match["checksums"]["matched"] == (0 if kind in ("plain", "fs") else 9)


def test_calls_and_inline_stacks_are_those_that_llvm_finds():
    app = calls_traced("plain") / "app"
    sites = [site for site in traced_survey("plain")["call_sites"] if site["inline_stack"]]
    calls = [hex(address) for address, (mnemonic, _) in instructions(app).items()
             if mnemonic.startswith("call")]
    answers = run("llvm-symbolizer-22", f"--obj={app}", calls).stdout.strip().split("\n\n")
    assert {site["address"]: "\n".join("{function}\n{file}:{line}:{column}".format(**frame)
                                       for frame in site["inline_stack"]) for site in sites} == {
        address: answer for address, answer in zip(calls, answers) if "calls.c" in answer}


def test_a_function_without_samples():
    def never(*arguments):
        return verdict(by_names(traced_survey("plain", *arguments))["never", "complain"])
    assert never("app.txt") == (None, "unknown", "no-profile")
    assert never("app.txt", "--sample-accurate") == (0, "unsampled", "sample-accurate")
    assert never("app.prof") == (0, "unsampled", "symbol-list")


def test_the_symbol_list_does_not_condemn_a_function_that_the_profile_mentions(tmp_path):
    (tmp_path / "text").write_text("main:10:1\n 14: 10 never:10\n")
    (tmp_path / "list").write_text("never\nodd\n")
    run("llvm-profdata-22", "merge", "--sample", "--prof-sym-list=list", "text", "-o", "binary",
        cwd=tmp_path)
    sites = by_names(survey(calls_traced("plain") / "app", tmp_path / "binary"))
    assert [sites[call]["class"] for call in [("never", "complain"), ("odd", "leaf")]] == [
        "unknown", "unsampled"]


def test_a_call_without_an_entry_is_unsampled_however_hot_its_block(tmp_path):
    text = (calls_traced("plain") / "app.txt").read_text()
    (tmp_path / "cut").write_text(re.sub(r" 2: 750 leaf:750\n", "", text))
    app = calls_rebuilt("plain", *MAP_FLAGS) / "app"
    assert survey(app, calls_traced("plain") / "app.txt", "--disagreeing")["call_sites"] == []
    [site] = survey(app, tmp_path / "cut", "--disagreeing")["call_sites"]
    assert (site["caller"], *verdict(site)) == ("odd", 0, "unsampled", "no-entry")
    assert site["block_class"] == "hot"
    assert re.search(r"disagree:\n.*\n +0 +unsampled +75\d .* odd +leaf",
                     pgodump("callsites", f"--samples={tmp_path / 'cut'}", app).stdout)


@pytest.mark.parametrize("kind", ["plain", "fs", "probes", "cs"])
def test_a_profile_maps_onto_the_binary_that_was_built_with_it(kind):
    document = survey(calls_rebuilt(kind, *MAP_FLAGS) / "app", calls_traced(kind) / "app.prof")
    assert_true_counts(document, except_for=[("main", None)])
    assert document["match"]["stale_functions"] == []
    # The indirect call has been promoted, and its copies share out its targets.
    assert sum(site["count"] for site in document["call_sites"]
               if site["caller"] == "main" and site["basis"] == "targets") in (999, 1000)


def test_contexts_follow_the_binarys_inlining(tmp_path):
    """The profile has odd inlined and inner called; the binary has them the other way round."""
    (tmp_path / "profile").write_text(
        "main:900:1\n 8: 40 outer:40\n 7: odd:300\n  2: 300 leaf:300\n"
        "odd:50:50\n 2: 50 leaf:50\nouter:80:40\n 3: 40 inner:40\ninner:70:70\n 3: 70 leaf:70\n")
    sites = by_names(survey(calls_traced("plain") / "app", tmp_path / "profile"))
    assert [sites[call]["count"] for call in [("main", None), ("odd", "leaf"), ("main", "leaf")]] \
        == [300, 350, 40]
    assert sites["main", "leaf"]["reason"].endswith("as a share of all contexts")


def test_line_based_contexts(tmp_path):
    (tmp_path / "profile").write_text(
        "[main]:9:1\n 4: 1 once:1\n[main:7 @ odd]:30:30\n 2: 30\n[odd]:5:5\n 2: 5 leaf:5\n"
        "[main:8 @ outer:3 @ inner]:60:60\n 3: 60 leaf:60\n[inner]:7:7\n 3: 7 leaf:7\n")
    sites = by_names(survey(calls_traced("plain") / "app", tmp_path / "profile"))
    assert [sites[call]["count"] for call in [("main", None), ("odd", "leaf"), ("main", "leaf")]] \
        == [30, 35, 60]


def test_flow_sensitive_copies_count_as_one_where_the_binary_lacks_them(tmp_path):
    (tmp_path / "profile").write_text("odd:70:70\n 2.512: 30 leaf:30\n 2.1024: 40 leaf:40\n")
    run("llvm-profdata-22", "merge", "--sample", "--profile-isfs", "profile", "-o", "binary",
        cwd=tmp_path)
    sites = by_names(survey(calls_traced("fs") / "app", tmp_path / "binary"))
    assert sites["odd", "leaf"]["count"] == 70


@pytest.mark.parametrize("kind", ["plain", "fs", "probes"])
def test_classes_are_the_inliners(kind):
    rebuilt = calls_rebuilt(kind, "-DKEEP=", *inliner.REMARK_FLAGS)
    pairs = inliner.compare(traced_survey(kind)["call_sites"], (rebuilt / "remarks").read_text())
    assert pairs.keys() == {("hot", "hot"), ("warm", "warm"), ("cold", "cold")}


def test_md5_names(tmp_path):
    run("llvm-profdata-22", "merge", "--sample", "--use-md5", calls_traced("cs") / "app.prof", "-o",
        tmp_path / "hashed")
    assert_true_counts(survey(calls_traced("cs") / "app", tmp_path / "hashed"))


@pytest.mark.parametrize("kind, old, new, name, problem", [
    ("plain", "seldom", "rarely", "seldom", "missing"),
    ("plain", "	return leaf(value) * 3;", "\n\n	return leaf(value) * 3;", "odd", "moved"),
    ("probes", "return leaf(value) * 3;", "return sink ? leaf(value) : 3;", "odd", "checksum")])
def test_a_stale_profile_shows(kind, old, new, name, problem, tmp_path):
    profile = tmp_path / "profile"
    app = build_edited(tmp_path, kind, old, new)
    # A static function's unique name hashes the path that it was compiled from.
    unique = re.search(r"\.__uniq\.\d+|$", run("nm", app).stdout)[0]
    text = (calls_traced(kind) / "app.txt").read_text()
    profile.write_text(re.sub(r"\.__uniq\.\d+", unique, text))
    document = survey(app, profile)
    match = document["match"]
    assert [(row["name"], row["problem"]) for row in match["stale_functions"]] == [(name, problem)]
    assert match["functions"]["matched"] == 8 and match["samples"]["share"] < 1
    if problem == "checksum":
        assert verdict(by_names(document)["odd", "leaf"]) == (None, "unknown", "stale-checksum")


@pytest.mark.parametrize("flags", [[], ["-g0"]])
def test_without_samples_a_call_has_its_blocks_count(flags):
    app = calls_mapped(*flags)
    document = survey(app)
    blocks = [block for function in pgodump_json("--blocks", app)["files"][0]["functions"]
              for block in function["blocks"]]
    for site in document["call_sites"]:
        counts = [block["count"] for block in blocks
                  if 0 <= int(site["address"], 16) - int(block["address"], 16) < block["size"]]
        assert counts == ([] if site["basis"] == "no-map" else [site["count"]])
    assert_true_counts(document, except_for=[("main", None)])
    assert document["summary"]["hot_threshold"] == pgodump_json(
        "-f", app)["files"][0]["summary"]["hot_threshold"]
    assert (by_names(document)["odd", "leaf"]["line"] is None) == bool(flags)


def test_tail_calls_are_calls_and_other_jumps_are_not(tmp_path):
    (tmp_path / "tail.c").write_text(
        "#include <stdio.h>\nvolatile int sink;\n"
        "__attribute__((noinline)) int near(int x) { return sink + x; }\n"
        "int direct(int x) { return near(x + 1); }\n"
        "int pointer(int (*f)(void)) { return f(); }\n"
        "int external(char *s) { return puts(s); }\n"
        "int table(int x) { switch (x) { case 0: sink = 1; case 1: sink = 2; case 2: sink = 3;"
        " case 3: sink = 4; case 4: sink = 5; } return 0; }\n")
    run(CLANG, "-O2", MAP_FLAGS, "-shared", "-fPIC", "-Wl,-Bsymbolic", "-nostartfiles", "tail.c",
        "-o", "tail.so", cwd=tmp_path)
    assert {(site["caller"], site["callee"], site["kind"], site["tail"])
            for site in survey(tmp_path / "tail.so")["call_sites"]} == {
        ("direct", "near", "direct", True), ("pointer", None, "indirect", True),
        ("external", "puts", "external", True)}


def test_a_call_that_lost_its_line_does_not_take_the_heat_of_line_0(tmp_path):
    (tmp_path / "merged.c").write_text(
        "volatile int a, b;\n"
        "__attribute__((noinline)) void f(void) { a++; }\n"
        "int main(void) {\n if (a) {\n  b = 1;\n  f();\n"
        " } else {\n  a = b + 2;\n  f();\n }\n return 0;\n}\n")
    run(CLANG, FLAGS, KIND_FLAGS["plain"], "-no-pie", "merged.c", "-o", "app", cwd=tmp_path)
    for targets, expected in [("", (None, "unknown", "no-line")), (" f:1", (1, "cold", "targets"))]:
        (tmp_path / "profile").write_text(f"main:901:1\n 1: 1\n 65533: 900{targets}\n")
        site = by_names(survey(tmp_path / "app", tmp_path / "profile"))["main", "f"]
        assert verdict(site) == expected


def test_a_stripped_binary_with_a_debug_file(tmp_path):
    shutil.copy(calls_traced("plain") / "app", tmp_path)
    run("objcopy", "--only-keep-debug", "app", "app.debug", cwd=tmp_path)
    run("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app", cwd=tmp_path)
    assert_true_counts(survey(tmp_path / "app", calls_traced("plain") / "app.txt"))


def test_filters_and_formats():
    command = ["callsites", f"--samples={calls_traced('plain') / 'app.prof'}",
               calls_traced("plain") / "app"]

    def callees(*arguments):
        table = pgodump(command, "--format=csv", arguments).stdout
        return [row["callee"] for row in csv.DictReader(io.StringIO(table))]
    assert callees("--class=cold") == ["once", "never"]
    assert callees("--function=inner") == ["leaf"]
    brief = pgodump(command, "--summary", "--top=2").stdout
    assert brief.startswith("Hot calls that were not inlined:") and "and 6 more" in brief
    assert "matches 'absent'" in pgodump(command, "--function=absent", status=2).stderr


def test_what_is_missing_is_named():
    def error_of(*arguments):
        return pgodump("callsites", arguments, status=2).stderr
    app, probes = calls_traced("plain") / "app", calls_traced("probes") / "app.prof"
    assert "give --samples, or compile with a profile through" in error_of(app)
    assert "compile with -fpseudo-probe-for-profiling" in error_of(app, f"--samples={probes}")
    assert "debug information" in error_of(calls_mapped("-g0"), f"--samples={probes}")
    assert "need --samples" in error_of(app, "--sample-accurate")
    assert "not a sample profile" in error_of(app, f"--samples={calls_trained()}/train.profdata")
