"""What a link makes of GCC's profiles, through pgometa-cc and with flags alone."""
import functools
import json
import re
import shutil
import struct

import pytest

from support.gcc import (GCC, GXX, HASH_WORD_EDIT, SPECS, WORDS_NAMES, copy_training,
                         shapes_trained, words_trained)
from support.linking import alarms, plugin
from support.oracle import dumped
from support.programs import WORDS_INPUTS, WORDS_MEMBERS, words_optimized
from support.tools import BUILD, pgodump, run

WRAPPER = BUILD / "bin/pgometa-cc"
USE = ["-fprofile-use", "-w", "-Wno-coverage-mismatch"]
LOOSE = ["main.o", "source.o", "print.o", "table.o", "hash.o"]


class Build:
    """The program "words" with its .gcda files, in a directory of its own."""

    def __init__(self, directory, way):
        self.directory = copy_training(words_trained(GCC), directory)
        self.wrapped = way.startswith("wrapper")
        self.flags = ["-O2", *["-flto"] * way.endswith("lto")]

    def __truediv__(self, name):
        return self.directory / name

    def gcc(self, *arguments, driver=GCC, **options):
        command = [WRAPPER, driver] if self.wrapped else [driver, SPECS]
        return run(command, self.flags, arguments, **{"cwd": self.directory, **options})

    def compile(self, *arguments, sources=WORDS_NAMES, **options):
        assert self.gcc(arguments or USE, "-c", sources, **options).stderr == ""

    def edit(self, name, old, new):
        text = (self / name).read_text()
        assert old in text
        (self / name).write_text(text.replace(old, new))

    def link(self, *arguments, **options):
        """The result also has the report's members, and `file`, the dump of the output."""
        checker = [] if self.wrapped else plugin("report=report.json")
        result = self.gcc(arguments or LOOSE, checker, "-o", "app",
                          env={"PGOMETA_OPTIONS": "report=report.json"}, **options)
        vars(result).update(json.loads((self / "report.json").read_text()))
        if (self / "app").exists():
            result.file = dumped(self / "app")
        return result


EVERY_WAY = pytest.mark.parametrize("build", ["wrapper", "wrapper-lto", "flags", "flags-lto"],
                                    indirect=True)


@pytest.fixture(params=["wrapper", "flags-lto"])
def build(request, tmp_path):
    return Build(tmp_path / "build", request.param)


@pytest.fixture
def wrapped(tmp_path):
    return Build(tmp_path / "build", "wrapper")


@functools.cache
def weights(name):
    """The sum of each function's arc counters, by GCC's own tool, in the file's order."""
    text = run("gcov-dump".join(GCC.rsplit("gcc", 1)), "-l", words_trained(GCC) / name).stdout
    return [sum(int(count) for line in re.findall(r":\s+\d+: ([\d ]+)", body)
                for count in line.split())
            for body in re.findall(r"COUNTERS arcs.*\n((?:.*:\s+\d+: [\d ]+\n)*)", text)]


def whole_weight():
    return sum(sum(weights(name.replace(".o", ".gcda"))) for name in LOOSE)


def finding(result, tag):
    (found,) = [entry for entry in result.findings if entry["tag"] == tag]
    return found


def assert_sound(result, kind="gcov", verdict="pass"):
    assert (result.stderr, result.verdict) == ("", verdict)
    assert result.file["summary"]["profile_kind"] == kind
    assert result.file["lost_functions"] == []


@EVERY_WAY
@pytest.mark.parametrize("flags", [["-g"], ["-fprofile-partial-training"]])
def test_a_sound_build_is_silent(build, flags):
    build.compile("-fprofile-use", "-Wno-missing-profile", flags)
    run("gcc-ar", "rcs", "libwords.a", WORDS_MEMBERS, cwd=build.directory)
    result = build.link(WORDS_INPUTS)
    assert_sound(result)
    assert result.file["summary"]["matched_share"] == 1
    assert not [entry for entry in dumped(build / "app", "--inputs")["inputs"]
                if entry["name"].startswith("LTO(")]
    pgodump("check", "--require-profile=*", build / "app")


def sample_profile(functions):
    """An AutoFDO file in which each function has one count on all of its lines.

    GCC 16 wants version 3, which adds a summary, a table of files and time stamps.
    """
    new = int(run(GCC, "-dumpversion").stdout.split(".")[0]) >= 16
    counts = list(functions.values())
    data = struct.pack("<3I", 0x67636461, 2 + new, 0)
    if new:
        data += struct.pack("<I6Q", 0xa8000000, 20 * sum(counts), max(counts), max(counts),
                            20 * len(counts), len(counts), 1)
        data += struct.pack("<I2Q", 999999, min(counts), 20 * len(counts))
    data += struct.pack("<2I", 0xaa000000, 0) + bytes(4 * new) + struct.pack("<I", len(counts) + 1)
    for name in ["", *functions]:
        data += struct.pack("<I", len(name) + 1) + name.encode() + b"\0" + b"\xff" * 4 * new
    data += struct.pack("<3I", 0xac000000, 0, len(counts))
    for index, count in enumerate(counts, 1):
        data += struct.pack("<Q", count) + bytes(8 * new) + struct.pack("<3I", index, 20, 0)
        data += b"".join(struct.pack("<2IQ", line << 16, 0, count) for line in range(20))
    return data + struct.pack("<3I", 0xae000000, 0, 0)


def test_a_sampled_build_is_silent(build):
    (build / "app.afdo").write_bytes(
        sample_profile({"main": 100, "count_word": 5000, "hash_word": 5000}))
    build.compile("-g", "-fauto-profile=app.afdo")
    assert_sound(build.link(), "sample", "unknown")


def test_a_dump_that_the_user_asked_for_leaves_the_weight_unverified(wrapped):
    wrapped.compile()
    wrapped.compile(USE, "-fdump-ipa-profile=mine.txt", sources="table.c")
    assert "Profile feedback" in (wrapped / "mine.txt").read_text()
    result = wrapped.link()
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert result.file["summary"]["unverified_share"] == pytest.approx(
        sum(weights("table.gcda")) / whole_weight(), abs=1e-4)


def test_the_specs_file_may_lie_under_an_awkward_name(wrapped, tmp_path):
    directory = tmp_path / "my 100% tools"
    shutil.copytree(BUILD / "lib/pgometa/gcc.specs.d", directory / "gcc.specs.d")
    shutil.copy(BUILD / "lib/pgometa/gcc.specs", directory)
    run(GCC, f"-specs={directory}/gcc.specs", "-O2", "-flto", "-fprofile-use", "-c", WORDS_NAMES,
        "-w", cwd=wrapped.directory)
    run(GCC, f"-specs={directory}/gcc.specs", LOOSE, "-o", "app", cwd=wrapped.directory)
    assert dumped(wrapped / "app")["summary"]["status"] == "profiled"


def test_sound_cxx_with_collected_sections_is_silent(build):
    copy_training(shapes_trained(GXX), build.directory)
    build.compile("-fprofile-use", "-ffunction-sections", sources="shapes.cc", driver=GXX)
    assert_sound(build.link("shapes.o", "-Wl,--gc-sections", driver=GXX))


@pytest.mark.parametrize("linker", ["gold", "lld", "mold"])
def test_other_linkers(wrapped, linker):
    wrapped.compile(USE, "-ffunction-sections")
    assert_sound(wrapped.link(LOOSE, "unused.o", f"-fuse-ld={linker}", "-Wl,--gc-sections"))


def test_compiling_and_linking_at_once(build):
    run(GCC, "-O2", "-fprofile-generate", WORDS_NAMES, "-o", "app", cwd=build.directory)
    run("./app", cwd=build.directory)
    assert_sound(build.link("-fprofile-use", WORDS_NAMES))


@EVERY_WAY
@pytest.mark.parametrize("inlined", [False, True])
def test_an_edited_function_is_named_with_its_weight(build, inlined):
    """GCC lists step() after hash_word(), and inlines it only once it has read the profile."""
    if inlined:
        build.edit("hash.c", "__attribute__((noinline)) ", "")
        build.flags.append("-fno-early-inlining")
    build.edit("hash.c", "\treturn (hash ^",
               "\tif (c == 7)\n\t\treturn 7 / hash;\n\treturn (hash ^")
    build.compile(USE, sources="hash.c")
    build.flags = [flag for flag in build.flags if flag != "-fno-early-inlining"]
    build.compile(USE, sources=[name for name in WORDS_NAMES if name != "hash.c"])
    result = build.link()
    weight = weights("hash.gcda")[1]
    assert alarms(result) == [("stale-profile", "hash.o")]
    assert [(lost["name"], lost["weight"], lost["input"])
            for lost in result.file["lost_functions"]] == [("step", weight, "hash.o")]
    assert result.file["summary"]["matched_share"] == pytest.approx(1 - weight / whole_weight(),
                                                                    abs=1e-4)


def test_a_renamed_function_takes_its_weight_with_it(wrapped):
    wrapped.edit("source.c", "step(", "advance(")
    wrapped.compile()
    result = wrapped.link()
    assert alarms(result) == [("stale-profile", "source.o")]
    assert [(lost["name"], lost["weight"]) for lost in result.file["lost_functions"]] == [
        ("advance", weights("source.gcda")[1])]


@EVERY_WAY
def test_a_function_that_moves_to_another_file_is_missed(build):
    """Only a pointer leads to it, so no call shows that it ran."""
    table = (build / "table.c").read_text()
    at = table.index("void rank")
    (build / "table.c").write_text(table[:at])
    (build / "print.c").write_text((build / "print.c").read_text() + table[at:])
    build.edit("main.c", "\trank(", "\t__typeof__(rank) *volatile sort = rank;\n\tsort(")
    build.compile()
    result = build.link()
    assert alarms(result) == [("stale-profile", "table.o")]
    assert "rank has no profile" in finding(result, "stale-profile")["message"]
    assert result.file["summary"]["unverified_share"] == pytest.approx(
        weights("table.gcda")[0] / whole_weight(), abs=1e-4)


def test_a_source_that_lost_all_its_functions_leaves_their_weight_unverified(wrapped):
    (wrapped / "hash.c").write_text("int nothing_left;\n")
    wrapped.compile()
    result = wrapped.link(LOOSE, "-Wl,--defsym=hash_word=0")
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert result.file["summary"]["unverified_share"] == pytest.approx(
        sum(weights("hash.gcda")) / whole_weight(), abs=1e-4)


def test_a_program_that_lost_the_profile_of_main_does_not_pass(build):
    (build / "main.gcda").unlink()
    build.compile()
    result = build.link()
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert finding(result, "cannot-judge")["input"] == "main.o"
    assert result.file["summary"]["matched_share"] is None


def test_a_profile_that_is_cut_short_has_no_known_weight(build):
    (build / "table.gcda").write_bytes((build / "table.gcda").read_bytes()[:-4])
    build.compile()
    result = build.link()
    assert [name for _, name in alarms(result)] == ["table.o"]
    assert "upgrade" not in result.stderr
    assert result.file["summary"]["matched_share"] is None


@pytest.mark.parametrize("flags", [["-fno-branch-probabilities", *USE],
                                   [*USE, "-fno-branch-probabilities"]])
def test_an_option_that_turns_the_profile_off(build, flags):
    build.compile()
    build.compile(flags, sources="table.c")
    assert alarms(build.link()) == [("unprofiled-input", "table.o")]


def test_an_object_holds_no_trace_of_the_working_directory(wrapped):
    (wrapped / "profiles").mkdir()
    (wrapped / "hash.gcda").rename(
        wrapped / "profiles" / str(wrapped / "hash.gcda").replace("/", "#"))
    wrapped.compile("-fprofile-use=profiles", sources="hash.c")
    assert b"#build#" not in (wrapped / "hash.o").read_bytes()


def test_instrumented_data_has_no_counters(wrapped):
    (wrapped / "data.c").write_text("int data[] = { 1, 2 };\n")
    wrapped.compile()
    wrapped.compile("-fprofile-generate", sources="data.c")
    assert_sound(wrapped.link(LOOSE, "data.o"))
    assert "link-time" not in wrapped.link(LOOSE, "-pg", status=1).stderr


@pytest.mark.parametrize("lto", ["-flto", "-fno-lto"])
def test_fat_objects_link_soundly_with_lto_and_without(wrapped, lto):
    (wrapped / "data.c").write_text("int data[] = { 1, 2 };\n")
    wrapped.compile(USE, "-flto", "-ffat-lto-objects", sources=[*WORDS_NAMES, "data.c"])
    assert_sound(wrapped.link(LOOSE, "data.o", lto))


def test_lto_without_the_linker_plugin_is_profiled_but_not_judged(wrapped):
    wrapped.flags += ["-flto", "-fno-use-linker-plugin", "-ffat-lto-objects"]
    wrapped.compile()
    result = wrapped.link()
    assert (result.verdict, result.file["summary"]["status"]) == ("unknown", "profiled")
    assert "-fno-use-linker-plugin" in finding(result, "cannot-judge")["advice"]


def test_another_path_to_the_source_loses_its_static_functions(build):
    build.compile()
    build.compile(sources="../build/hash.c")
    result = build.link()
    assert alarms(result) == [("stale-profile", "hash.o")]
    assert "other source paths" in finding(result, "stale-profile")["advice"]
    assert [lost["name"] for lost in result.file["lost_functions"]] == ["step"]


def lose(build):
    (build / "table.gcda").unlink()
    return "table.gcda, which is missing, and no file"


def empty(build):
    (build / "table.gcda").write_bytes(b"")
    return "table.gcda is empty"


def damage(build):
    (build / "table.gcda").write_bytes(b"not a profile")
    return "table.gcda cannot be used"


def from_other_gcc(build):
    data = (build / "table.gcda").read_bytes()
    (build / "table.gcda").write_bytes(data[:4] + b"*93B" + data[8:])
    return "it is from GCC 13.9"


def move_to_subdirectory(build):
    (build / "profiles").mkdir()
    (build / "table.gcda").rename(build / "profiles/#old#table.gcda")
    return "while profiles/#old#table.gcda exists"


@pytest.mark.parametrize("spoil", [lose, empty, damage, from_other_gcc, move_to_subdirectory])
def test_an_object_without_a_usable_profile_is_named(build, spoil):
    words = spoil(build)
    build.compile()
    result = build.link()
    assert alarms(result) == [("unprofiled-input", "table.o")]
    assert words in finding(result, "unprofiled-input")["message"]


@pytest.mark.parametrize("source", ["table", "main"])
def test_another_name_for_the_object(build, source):
    build.compile()
    build.compile(USE, "-o", "other.o", sources=f"{source}.c")
    result = build.link([name for name in LOOSE if name != f"{source}.o"], "other.o")
    assert alarms(result) == [("unprofiled-input", "other.o")]
    assert f"other.gcda, which is missing, while {source}.gcda exists" in " ".join(
        result.stderr.split())


def test_an_object_without_the_option(build):
    build.compile()
    build.compile("-w", sources="table.c")
    assert alarms(build.link()) == [("unprofiled-input", "table.o")]


@pytest.mark.parametrize("flags", [
    [], ["-fprofile-use=../build"], ["-fprofile-dir=../build", "-fprofile-prefix-path={}/wrong"],
    ["-fprofile-dir=../build", "-ffile-prefix-map={}=."]])
def test_another_build_directory_says_where_gcc_looked(wrapped, flags):
    other = wrapped.directory.with_name("other")
    shutil.copytree(wrapped.directory, other, ignore=shutil.ignore_patterns("*.gcda"))
    wrapped.directory = other
    flags = [flag.format(other) for flag in flags]
    warning = run(GCC, "-O2", "-fprofile-use", flags, "-c", "main.c", cwd=other,
                  env={"LC_ALL": "C"}).stderr
    looked = re.search(r"'([^']*)' profile count data file not found", warning)[1]
    wrapped.compile(USE, flags)
    result = wrapped.link(status=None)
    assert alarms(result) == [("profile-not-applied", "main.o")]
    assert (f"looked for {looked.removeprefix(f'{other}/')}, which is missing, while "
            "../build/main.gcda exists") in finding(result, "profile-not-applied")["message"]


def test_a_profile_directory_with_its_prefix_is_found(wrapped):
    (wrapped / "profiles").mkdir()
    for file in wrapped.directory.glob("*.gcda"):
        file.rename(wrapped / f"profiles/build#{file.name}")
    wrapped.edit("hash.c", *HASH_WORD_EDIT)
    wrapped.compile(USE, "-fprofile-dir=profiles",
                    f"-fprofile-prefix-path={wrapped.directory.parent}")
    assert [(lost["name"], lost["weight"]) for lost in wrapped.link().file["lost_functions"]] == [
        ("hash_word", weights("hash.gcda")[0])]


def test_a_library_that_training_never_loaded_is_untrained(build):
    (build / "hash.gcda").unlink()
    build.compile(USE, "-fPIC", sources="hash.c")
    result = build.link("-shared", "hash.o")
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert "hash.gcda" in finding(result, "untrained")["message"]
    assert result.file["summary"]["status"] == "untrained"


def test_a_sibling_program_is_untrained_beside_a_namesake(build):
    (build / "tool").mkdir()
    (build / "tool/main.c").write_text(
        '#include "../words.h"\nint main(int count, char **words) { return hash_word(*words); }\n')
    build.compile()
    build.compile(USE, "-o", "tool/main.o", sources="tool/main.c")
    result = build.link("tool/main.o", "hash.o")
    assert (result.stderr, result.verdict) == ("", "unknown")
    assert finding(result, "untrained")["input"] == "tool/main.o"


def test_a_training_run_that_exits_at_once(wrapped):
    for file in wrapped.directory.glob("*.gcda"):
        file.unlink()
    wrapped.compile("-fprofile-generate")
    assert wrapped.gcc("-fprofile-generate", LOOSE, "-o", "app").stderr == ""
    run("./app", "0", cwd=wrapped.directory, status=2)
    wrapped.compile(USE, "-fPIC")
    assert alarms(wrapped.link()) == [("weak-training", None)]
    # Of a program in several files, each holds only a part of the profile.
    assert wrapped.link("-shared", LOOSE[1:]).stderr == ""
    (wrapped / "app").rename(wrapped / "libwords.so")
    assert wrapped.link("main.o", "libwords.so").stderr == ""


@EVERY_WAY
def test_an_instrumented_object_fails_the_link(build):
    build.compile()
    build.compile("-fprofile-generate", sources="table.c")
    result = build.link(LOOSE, "-lgcov", status=1)
    assert alarms(result) == [("instrumented-code", "table.o")]


@pytest.mark.parametrize("output", ["rel", "nolto-rel"])
def test_a_relocatable_link_with_lto_cannot_hide_a_loss(tmp_path, output):
    build = Build(tmp_path / "build", "wrapper-lto")
    lose(build)
    build.compile()
    build.gcc("-r", f"-flinker-output={output}", "table.o", "hash.o", "-o", "both.o")
    result = build.link("main.o", "source.o", "print.o", "both.o")
    assert result.verdict == "unknown"
    assert "not through -r" in finding(result, "cannot-judge")["advice"]


def test_objects_from_clang_and_gcc_mix(wrapped):
    wrapped.compile()
    for name in ["hash.o", "source.o"]:
        shutil.copy(words_optimized() / name, wrapped.directory)
    result = wrapped.link()
    assert (result.stderr, result.verdict) == ("", "pass")
    functions = dumped(wrapped / "app", "-t")["functions"]
    assert {f["name"]: (f["entry_count"], f["input"]) for f in functions
            if f["name"] in ["hash_word", "count_word"]} == {
        "hash_word": (20000, "hash.o"), "count_word": (20000, "table.o")}


@pytest.mark.parametrize("spoil", ["nothing", "edit", "lose"])
def test_a_file_that_no_link_checked_still_shows_a_loss(wrapped, spoil):
    if spoil == "edit":
        wrapped.edit("hash.c", *HASH_WORD_EDIT)
    elif spoil == "lose":
        lose(wrapped)
    wrapped.compile(USE, "-g")
    run(GCC, LOOSE, "-o", "app", cwd=wrapped.directory)
    file = dumped(wrapped / "app", "-f", "-t")
    assert file["summary"]["status"] == ("profiled" if spoil == "nothing" else "stale")
    assert {f["name"]: f["profile"] for f in file["functions"]}["print_table"] == "cold"


@pytest.mark.parametrize("prefix", [True, False])
def test_ccache_keeps_the_record(wrapped, tmp_path, prefix):
    env = {"CCACHE_DIR": tmp_path / "cache", "CCACHE_STATSLOG": tmp_path / "log"}
    command = ["ccache", GCC] if prefix else [WRAPPER, "ccache", GCC]
    if prefix:
        env["CCACHE_PREFIX"] = WRAPPER
    wrapped.edit("hash.c", *HASH_WORD_EDIT)
    wrapped.compile()
    cold = (wrapped / "hash.o").read_bytes()
    for _ in range(2):
        (wrapped / "hash.o").unlink()
        run(command, "-O2", USE, "-c", "hash.c", cwd=wrapped.directory, env=env)
        assert (wrapped / "hash.o").read_bytes() == cold
    assert "cache_hit" in (tmp_path / "log").read_text()
    assert alarms(wrapped.link()) == [("stale-profile", "hash.o")]


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_the_plugin_finds_lto_inputs_in_archives_and_response_files(tmp_path, linker):
    build = Build(tmp_path / "build", "flags-lto")
    lose(build)
    build.compile()
    run("gcc-ar", "rcs", "lib words.a", WORDS_MEMBERS, cwd=build.directory)
    (build / "inputs").write_text("main.o source.o print.o 'lib words.a'")
    assert alarms(build.link("@inputs", f"-fuse-ld={linker}")) == [
        ("unprofiled-input", "lib words.a(table.o)")]
