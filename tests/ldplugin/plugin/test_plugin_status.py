"""Which inputs lack a profile: every fresh build is silent, and every stale one is named."""
import shutil

import pytest

from support.linking import alarms, copy_objects, link, link_silently, statuses, words_in
from support.oracle import dumped
from support.profgen import calls_traced
from support.programs import (GTEST_OBJECTS, WORDS_INPUTS, WORDS_SOURCES, gtest_optimized, train,
                              words_objects, words_profile)
from support.tools import CLANG, CLANGXX, MAP_FLAGS, PROGRAMS, run

KINDS = ["-fprofile-generate", "-fprofile-instr-generate"]


def link_words(directory, *flags):
    copy_objects(words_objects(*flags), directory)
    return link_silently(directory, "bfd", WORDS_INPUTS, flags, "-Qunused-arguments")


@pytest.mark.parametrize("instrumentation", KINDS)
@pytest.mark.parametrize("flags", [[], ["-g"], ["-Os", "-ffunction-sections"]], ids=str)
def test_fresh_profile_is_silent(instrumentation, flags, tmp_path):
    if instrumentation == KINDS[0] and "-Os" in flags:
        flags = flags[1:]  # An IR-level profile fits only the level that it was made at.
    file = link_words(tmp_path, f"-fprofile-use={words_profile(instrumentation)}", *MAP_FLAGS,
                      *flags)
    assert set(statuses(file).values()) == {"profiled", "cold"}


def test_fresh_cxx_program_is_silent(tmp_path):
    objects = [gtest_optimized() / name for name in GTEST_OBJECTS]
    file = link_silently(tmp_path, "bfd", objects, driver=CLANGXX)
    assert list(statuses(file).values()) == ["profiled"] * len(objects)


CONTAINERS = """#include <map>
#include <string>
struct Base { virtual ~Base(); std::map<std::string, int> seen; };
Base::~Base() = default;
int main(int argc, char **argv) {
    Base base;
    for (int i = 0; i < 50; i++) base.seen[argv[0] + std::to_string(i % 7)] += argc;
    return base.seen.size() != 7;
}
"""


def test_front_end_profile_leaves_out_system_headers_in_silence(tmp_path):
    (tmp_path / "main.cc").write_text(CONTAINERS)
    (tmp_path / "only.cc").write_text("#include <vector>\ntemplate class std::vector<short>;\n")
    run(CLANGXX, "-O2", KINDS[1], "main.cc", "only.cc", "-o", "trainer", cwd=tmp_path)
    file = link_silently(tmp_path, "bfd", "-O2", f"-fprofile-use={train(tmp_path, './trainer')}",
                         MAP_FLAGS, "-w", "main.cc", "only.cc", driver=CLANGXX, verdict="unknown")
    assert statuses(file)["main.cc"] == "profiled"


def test_unoptimized_build_is_silent_and_unknown(tmp_path):
    copy_objects(words_objects(f"-fprofile-use={words_profile(KINDS[1])}", *MAP_FLAGS, "-O0"),
                 tmp_path)
    result = link(tmp_path, "bfd", WORDS_INPUTS)
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert statuses(dumped(tmp_path / "app", "--inputs"))["main.o"] == "profiled"


@pytest.mark.parametrize("flag", ["-gline-tables-only", "-fpseudo-probe-for-profiling"])
def test_unsampled_functions_are_not_stale(flag, tmp_path):
    (tmp_path / "samples.txt").write_text("count_word:9000:1000\n 2: 1000\n 7: 1100\n 9: 1100\n")
    run(CLANG, "-O2", flag, "-w", "-fprofile-sample-use=samples.txt", MAP_FLAGS, "-c",
        WORDS_SOURCES, cwd=tmp_path)
    result = link(tmp_path, "bfd", [source.stem + ".o" for source in WORDS_SOURCES])
    assert alarms(result) == []
    assert statuses(dumped(tmp_path / "app", "--inputs"))["table.o"] == "profiled"


@pytest.mark.parametrize("flags", [[], ["-gz"]], ids=str)
def test_samples_of_a_real_run_are_silent(flags, tmp_path):
    """The profiled binary's symbols make some functions cold, and leave out those it inlined."""
    (tmp_path / "more.c").write_text("".join(
        f"int inlined{n}(int x) {{ return x + {n}; }}\n" for n in range(20)))
    run(CLANG, "-O2", "-g", flags, MAP_FLAGS, "-include", "more.c", "-c", PROGRAMS / "calls.c",
        f"-fprofile-sample-use={calls_traced('plain') / 'app.prof'}", cwd=tmp_path)
    assert statuses(link_silently(tmp_path, "bfd", "calls.o", verdict="unknown")) == {
        "calls.o": "profiled"}


@pytest.mark.parametrize("flags", [
    ["-fprofile-generate"], ["-fprofile-generate", *MAP_FLAGS], ["--coverage", *MAP_FLAGS],
    ["-fprofile-instr-generate", *MAP_FLAGS]], ids=str)
def test_training_link_is_silent(flags, tmp_path):
    assert link_words(tmp_path, *flags)["summary"]["status"] == "instrumented"


def test_context_sensitive_training_link_is_silent(tmp_path):
    file = link_words(tmp_path, f"-fprofile-use={words_profile()}", "-fcs-profile-generate",
                      *MAP_FLAGS)
    assert file["summary"]["status"] == "instrumented"


def test_builds_without_counts_are_silent(tmp_path):
    assert statuses(link_words(tmp_path)) == {}
    result = link(tmp_path, "bfd", WORDS_INPUTS)
    assert [finding["tag"] for finding in result.findings] == ["no-metadata"]


def test_profile_that_reached_nothing(tmp_path):
    copy_objects(words_objects(*MAP_FLAGS), tmp_path)
    assert alarms(link(tmp_path, "bfd", WORDS_INPUTS)) == [("profile-not-applied", None)]


def test_object_that_lost_the_map_flags_too(tmp_path):
    inputs = words_in(tmp_path)
    shutil.copy(words_objects() / "source.o", tmp_path)
    assert alarms(link(tmp_path, "bfd", inputs)) == [("unprofiled-input", "source.o")]


@pytest.mark.parametrize("name, status, verdict", [
    ("source.o", "profiled", "unknown"), ("print.o", "cold", "pass")])
def test_object_with_a_profile_and_no_map_is_silent(name, status, verdict, tmp_path):
    inputs = words_in(tmp_path)
    shutil.copy(words_objects(f"-fprofile-use={words_profile()}") / name, tmp_path)
    assert statuses(link_silently(tmp_path, "bfd", inputs, verdict=verdict))[name] == status


@pytest.mark.parametrize("instrumentation", KINDS)
@pytest.mark.parametrize("debug", [[], ["-g"]], ids=str)
def test_edited_source_is_stale(instrumentation, debug, tmp_path):
    flags = [f"-fprofile-use={words_profile(instrumentation)}", *MAP_FLAGS, *debug]
    copy_objects(words_objects(*flags), tmp_path)
    source = (PROGRAMS / "words/table.c").read_text()
    (tmp_path / "table.c").write_text(source.replace(
        "\tunsigned start =", "\tif (!*word)\n\t\texit(3);\n\tunsigned start ="))
    run(CLANG, "-O2", "-w", flags, f"-I{PROGRAMS}/words", "-c", "table.c", cwd=tmp_path)
    result = link(tmp_path, "bfd", "table.o", WORDS_INPUTS)
    assert alarms(result) == [("stale-profile", "table.o")]
    assert "count_word: it has no profile" in result.stderr and "; train again" in result.stderr


def test_gcc_instrumentation_among_optimized_code(tmp_path):
    inputs = words_in(tmp_path)
    run("gcc", "-O2", "-fprofile-generate", "-c", PROGRAMS / "words/source.c", cwd=tmp_path)
    result = link(tmp_path, "bfd", inputs, "-fprofile-generate", driver="gcc", status=1)
    assert alarms(result) == [("instrumented-code", "source.o")]


def test_probe_checksum_mismatch_names_both_objects(tmp_path):
    shared = ("__attribute__((noinline)) inline int pick(int x) {\n#ifdef CHECKED\n"
              "if (x < 0) __builtin_trap();\n#endif\nreturn x * 3; }\n")
    (tmp_path / "a.cc").write_text(shared + "static int own(int x) { return x ? pick(x) : 7; }\n"
                                   "int a(int x) { return own(x); }\n")
    (tmp_path / "b.cc").write_text(shared + "static int own(int x) { return pick(x); }\n"
                                   "int main(int n, char **) { return own(n); }\n")
    flags = ["-O2", "-fpseudo-probe-for-profiling", "-fno-unique-internal-linkage-names", "-c"]
    run(CLANGXX, flags, "a.cc", "b.cc", cwd=tmp_path)
    link_silently(tmp_path, "bfd", "a.o", "b.o")
    run(CLANGXX, flags, "-DCHECKED", "b.cc", cwd=tmp_path)
    result = link(tmp_path, "bfd", "a.o", "b.o")
    assert alarms(result) == [("probe-checksum-mismatch", "b.o")]
    assert "_Z4picki: " in result.stderr and " in a.o; " in result.stderr


def test_new_functions_named_like_special_sections_are_missed_too(tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    run(CLANG, "-O2", "-fprofile-generate", "main.c", "-o", "app", cwd=tmp_path)
    profile = train(tmp_path, "./app")
    with open(tmp_path / "main.c", "a") as source:
        source.write("int exit_code(int x) { return x; }\nint startup_time(int x) { return -x; }\n")
    run(CLANG, "-O2", f"-fprofile-use={profile}", "-ffunction-sections", MAP_FLAGS, "-c", "main.c",
        cwd=tmp_path)
    file = link_silently(tmp_path, "bfd", "main.o", verdict="unknown")
    assert file["summary"]["functions_unprofiled"] == 2
