"""What pgometa-link stores, on each linker and with the options of a release build."""
import resource
import shutil

import pytest

from support.edited import USE, edited_in
from support.elf import section_bytes
from support.launching import LINKERS, calls, launch, origins, stored
from support.linking import LTO_MAP_FLAGS, advised_flags, plugin
from support.programs import GTEST_OBJECTS, gtest_optimized
from support.tangle import FLAGS, OBJECTS, SOURCES, copy_tangle, profile_flags, tangle_objects
from support.tools import CLANG, CLANGXX, MAP_FLAGS, pgodump_json, run

TWIN, SHARED, SCRAMBLE = "_ZL4twini", "_Z6sharedi", "_Z8scramblei"
SECTIONS = "-ffunction-sections"
LLD_AND_MOLD = ["lld", "mold"]


def link(directory, linker, *arguments):
    """A link that must be silent."""
    result = launch(directory, "--fail-on=warning", CLANG, f"-fuse-ld={linker}", arguments,
                    "-o", "app")
    assert (result.stdout, result.stderr) == ("", "")
    file = stored(directory / "app")
    assert file["summary"]["link_verdict"] == "pass"
    assert file["summary"]["functions"] == len(origins(file))
    return file


@pytest.mark.parametrize("linker", LINKERS)
def test_every_function_has_its_input(tmp_path, linker):
    copy_tangle(tmp_path)
    run("ar", "rc", "libtangle.a", OBJECTS[1:], cwd=tmp_path)
    inputs = ["main.o", "-L.", "-ltangle"]
    file = link(tmp_path, linker, inputs)
    left, right = "libtangle.a(left.o)", "libtangle.a(right.o)"
    assert origins(file) == sorted([
        ("main", "main.o"), (SHARED, "main.o"), (SCRAMBLE, "main.o"), (TWIN, left), (TWIN, right),
        ("_Z4lefti", left), ("_Z4deadi", left), ("", left), ("_Z4hooki", right),
        ("_Z5righti", right)])
    assert {function["attribution"] for function in file["functions"]} == {"inferred"}
    assert [input["name"] for input in file["inputs"] if input["functions"]] == [
        "main.o", left, right]
    # Each call of left, and two for each of right; three objects carry this edge.
    assert (SHARED, SCRAMBLE, 2 * 6250) in calls(file)

    run("./app", cwd=tmp_path)
    run(CLANG, f"-fuse-ld={linker}", inputs, "-o", "plain", cwd=tmp_path)
    for name in [".text", ".note.gnu.build-id"]:
        assert section_bytes(tmp_path / "app", name) == section_bytes(tmp_path / "plain", name)


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_gives_the_plugins_result(tmp_path, linker):
    objects = [gtest_optimized() / name for name in GTEST_OBJECTS]
    run("ar", "rc", "libgtest.a", objects[:2], cwd=tmp_path)
    command = [CLANGXX, f"-fuse-ld={linker}", objects[2:], "libgtest.a", "-o", "app"]
    by_plugin = run(command, plugin("report=plugin"), cwd=tmp_path)
    expected = stored(tmp_path / "app")
    assert launch(tmp_path, "--report=launcher", command).stderr == by_plugin.stderr
    assert (tmp_path / "launcher").read_text() == (tmp_path / "plugin").read_text()
    assert len(expected["functions"]) > 500
    assert stored(tmp_path / "app") == expected


@pytest.mark.parametrize("linker", LLD_AND_MOLD)
def test_real_program_has_the_same_origins_and_calls_as_on_bfd(tmp_path, linker):
    inputs = [*(gtest_optimized() / name for name in GTEST_OBJECTS), "-lstdc++", "-lm"]
    expected, file = link(tmp_path, "bfd", inputs), link(tmp_path, linker, inputs)
    assert calls(file) == calls(expected)
    # Of a constructor's two names, each linker lists another first.
    ours, theirs = (sorted((f["input"], f["size"], f["entry_count"]) for f in each["functions"])
                    for each in (file, expected))
    assert ours == theirs
    link(tmp_path, linker, inputs, "-Wl,--gc-sections,--icf=all")


@pytest.mark.parametrize("linker", LLD_AND_MOLD)
@pytest.mark.parametrize("flags", [
    "-shared", "-static", "-static-pie", "-no-pie", "-s", "-Wl,--fatal-warnings",
    "-Wl,--emit-relocs", "-s -static -Wl,--gc-sections,--icf=all"])
def test_no_false_alarm(tmp_path, linker, flags):
    copy_tangle(tmp_path, SECTIONS)
    assert ("_Z5righti", "right.o") in origins(link(tmp_path, linker, OBJECTS, flags.split()))


@pytest.mark.parametrize("linker", ["bfd", *LLD_AND_MOLD])
def test_dead_functions_do_not_count(tmp_path, linker):
    copy_tangle(tmp_path, SECTIONS)
    live = origins(link(tmp_path, linker, OBJECTS, "-Wl,--gc-sections"))
    assert len(live) == 8 and not {("_Z4deadi", "left.o"), ("", "left.o")} & set(live)


@pytest.mark.parametrize("linker", ["gold", *LLD_AND_MOLD])
def test_folded_functions_count_once(tmp_path, linker):
    copy_tangle(tmp_path, SECTIONS)
    live = origins(link(tmp_path, linker, OBJECTS, "-Wl,--icf=all"))
    assert [name for name, _ in live].count(TWIN) == 1


@pytest.mark.parametrize("linker", LLD_AND_MOLD)
def test_split_functions(tmp_path, linker):
    copy_tangle(tmp_path, SECTIONS, "-fsplit-machine-functions")
    assert ("_Z5righti", "right.o") in origins(link(tmp_path, linker, OBJECTS))
    file = pgodump_json("--function=_Z5righti", tmp_path / "app")["files"][0]
    assert len(file["functions"][0]["ranges"]) == 2


@pytest.mark.parametrize("linker", LINKERS)
def test_kinds_of_archive(tmp_path, linker):
    copy_tangle(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "left.o").rename(tmp_path / "sub/left.o")
    run("ar", "rcT", "sub/thin.a", "sub/left.o", "right.o", cwd=tmp_path)
    live = origins(link(tmp_path, linker, "main.o", "sub/thin.a"))
    assert (TWIN, "sub/left.o") in live and len(live) == 10

    run("ar", "rc", "all.a", "sub/left.o", "right.o", "main.o", cwd=tmp_path)
    live = origins(link(tmp_path, linker, "-shared",
                        "-Wl,--whole-archive,all.a,--no-whole-archive"))
    assert (SHARED, "all.a(left.o)") in live and len(live) == 10

    (tmp_path / "right.o").rename(tmp_path / "left.o")
    run("ar", "qc", "same.a", "sub/left.o", "left.o", cwd=tmp_path)
    live = origins(link(tmp_path, linker, "main.o", "same.a"))
    assert live.count((TWIN, "same.a(left.o)")) == 2


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_archive_inside_a_thin_archive(tmp_path, linker):
    copy_tangle(tmp_path)
    run("ar", "rc", "inner.a", OBJECTS[1:], cwd=tmp_path)
    run("ar", "rcT", "thin.a", "inner.a", cwd=tmp_path)
    assert (TWIN, "inner.a(right.o)") in origins(link(tmp_path, linker, "main.o", "thin.a"))


@pytest.mark.parametrize("linker", LLD_AND_MOLD)
def test_archive_before_its_user(tmp_path, linker):
    copy_tangle(tmp_path)
    expected = calls(link(tmp_path, linker, OBJECTS))
    run("ar", "rc", "first.a", OBJECTS[1:], cwd=tmp_path)
    assert calls(link(tmp_path, linker, "first.a", "main.o")) == expected


@pytest.mark.parametrize("linker", ["gold", *LLD_AND_MOLD])
def test_lazy_object_that_is_not_needed(tmp_path, linker):
    copy_tangle(tmp_path)
    run(CLANG, "-fprofile-generate", "-xc", "-", "-c", "-o", "spare.o", cwd=tmp_path,
        input="int spare(void) { return 1; }")
    file = link(tmp_path, linker, "main.o", "-Wl,--start-lib", "spare.o", OBJECTS[1:],
                "-Wl,--end-lib")
    assert "spare.o" not in [input["name"] for input in file["inputs"]]
    assert (TWIN, "right.o") in origins(file)


@pytest.mark.parametrize("linker", LLD_AND_MOLD)
def test_objects_from_gcc_and_assembly(tmp_path, linker):
    copy_tangle(tmp_path)
    run("gcc", "-O2", "-c", SOURCES[2], cwd=tmp_path)
    run(CLANG, "-Wa,--noexecstack", "-xassembler", "-", "-c", "-o", "asm.o", cwd=tmp_path,
        input=".text\n.globl by_hand\nby_hand: ret\n")
    statuses = {input["name"]: input["status"]
                for input in link(tmp_path, linker, OBJECTS, "asm.o")["inputs"]}
    assert statuses["right.o"] == statuses["asm.o"] == "no-metadata"


@pytest.mark.parametrize("linker", LINKERS)
def test_unprofiled_input_is_named(tmp_path, linker):
    copy_tangle(tmp_path)
    result = launch(tmp_path, CLANG, f"-fuse-ld={linker}", OBJECTS[:2],
                    tangle_objects(*FLAGS) / "right.o")
    assert "unprofiled-input" in result.stderr and "right.o" in result.stderr


def test_order_of_an_input_without_a_discarded_section(tmp_path):
    copy_tangle(tmp_path)
    run("as", "-o", "bare.o", input="ret\n", cwd=tmp_path)
    inputs = ["bare.o", *OBJECTS]
    launch(tmp_path, "ld.bfd", "-shared", "-z", "noexecstack", inputs, "-o", "app")
    assert [input["name"] for input in stored(tmp_path / "app")["inputs"]] == inputs


def test_thousands_of_members_with_few_descriptors(tmp_path):
    copy_tangle(tmp_path)
    run(CLANG, "-xc", "-", "-c", "-o", "m.o", cwd=tmp_path, input="__attribute__((weak)) int data;")
    members = [f"m{number}.o" for number in range(2000)]
    for member in members:
        (tmp_path / member).hardlink_to(tmp_path / "m.o")
    run("ar", "rc", "many.a", members, cwd=tmp_path)
    result = launch(tmp_path, CLANG, "-fuse-ld=lld", OBJECTS, "-Wl,--whole-archive", "many.a",
                    "-Wl,--no-whole-archive", members[:500],
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert result.stderr == "" and stored(tmp_path / "a.out")["summary"]["inputs"] > 2500


LTO_FLAGS = {
    "lld": "-Wl,--lto-basic-block-address-map,-mllvm,-pgo-analysis-map=all",
    "LLVMgold": LTO_MAP_FLAGS}


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize("mode", ["-flto=thin", "-flto=full"])
def test_lto(tmp_path, linker, mode):
    copy_tangle(tmp_path, mode)
    flags = LTO_FLAGS["lld" if linker == "lld" else "LLVMgold"]
    file = link(tmp_path, linker, mode, OBJECTS, flags)
    assert ("main", "LTO(main.cc)" if mode == "-flto=thin" else "LTO") in origins(file)
    assert (SHARED, SCRAMBLE, 2 * 6250) in calls(file)

    first = (tmp_path / "app").read_bytes()
    result = launch(tmp_path, CLANG, f"-fuse-ld={linker}", mode, OBJECTS)
    link(tmp_path, linker, mode, OBJECTS, advised_flags(result))
    assert (tmp_path / "app").read_bytes() == first


def test_the_advised_flags_suit_llvm_19(tmp_path):
    command = ["clang-19", USE, "-flto", "-fuse-ld=lld", "main.c", "work.c"]
    flags = advised_flags(launch(edited_in(tmp_path, "ir", "clang-19"), command))
    assert launch(tmp_path, command, flags).stderr == ""


@pytest.mark.parametrize("linker, option", [
    ("lld", "--thinlto-cache-dir=cache"), ("lld", "--lto-obj-path=kept.o"), ("lld", "--save-temps"),
    ("bfd", "-plugin-opt=cache-dir=cache"), ("bfd", "-plugin-opt=obj-path=kept.o"),
    ("gold", "-plugin-opt=cache-dir=cache"), ("mold", "-plugin-opt=cache-dir=cache")])
def test_lto_with_the_users_own_files(tmp_path, linker, option):
    copy_tangle(tmp_path, "-flto=thin")
    run("llvm-ar-22", "rc", "libtangle.a", OBJECTS[1:], cwd=tmp_path)
    for _ in range(2):
        file = link(tmp_path, linker, "-flto=thin", "main.o", "libtangle.a", f"-Wl,{option}",
                    LTO_FLAGS["lld" if linker == "lld" else "LLVMgold"])
        assert {input for _, input in origins(file)} == {
            "LTO(main.cc)", "LTO(left.cc)", "LTO(right.cc)"}
    assert (tmp_path / "kept.o1").exists() == ("kept" in option)
    assert bool(list(tmp_path.glob("app.lto.*.o"))) == ("save-temps" in option)


def test_lld_19_with_a_cache(tmp_path):
    driver = ["clang-19", "-flto=thin", FLAGS]
    run(driver, "-c", SOURCES, cwd=tmp_path)
    for _ in range(2):
        launch(tmp_path, driver, "-fuse-ld=lld", "-Wl,--thinlto-cache-dir=cache", OBJECTS)
        names = [input["name"] for input in stored(tmp_path / "a.out")["inputs"]]
        assert sorted(name for name in names if "LTO" in name) == [
            "LTO(left.cc)", "LTO(main.cc)", "LTO(right.cc)"]


def test_lld_that_cannot_keep_its_objects_still_links(tmp_path):
    run("clang-14", "-flto=thin", FLAGS, "-c", SOURCES[0], cwd=tmp_path)
    objects = [tangle_objects(*profile_flags(), *MAP_FLAGS) / name for name in OBJECTS[1:]]
    result = launch(tmp_path, "clang-14", "-flto=thin", "-fuse-ld=lld", "main.o", objects)
    assert "cannot-judge" in result.stderr and "error" not in result.stderr
    assert stored(tmp_path / "a.out")["summary"]["link_verdict"] == "unknown"


@pytest.mark.parametrize("linker", LINKERS)
def test_module_without_a_profile_is_seen_through_lto(tmp_path, linker):
    copy_tangle(tmp_path, "-flto=thin")
    result = launch(tmp_path, CLANG, f"-fuse-ld={linker}", "-flto=thin", OBJECTS[:2],
                    tangle_objects(*FLAGS, "-flto=thin") / "right.o",
                    LTO_FLAGS["lld" if linker == "lld" else "LLVMgold"])
    assert "unprofiled-input" in result.stderr and "right.cc" in result.stderr


@pytest.mark.parametrize("linker", LLD_AND_MOLD)
@pytest.mark.parametrize("strip", [[], ["-s"]], ids=str)
def test_members_that_are_not_needed(tmp_path, linker, strip):
    copy_tangle(tmp_path)
    run(CLANG, "-fprofile-generate", "-xc", "-", "-c", "-o", "spare.o", cwd=tmp_path,
        input="int _ZL4twini(void) { return 1; }")  # the name of a static function of left.o
    shutil.copy(tangle_objects(*FLAGS) / "right.o", tmp_path / "again.o")
    run("ar", "rc", "all.a", "spare.o", OBJECTS[1:], "again.o", cwd=tmp_path)
    file = link(tmp_path, linker, "main.o", "all.a", strip)
    assert [input["name"] for input in file["inputs"] if "all.a" in input["name"]] == [
        "all.a(left.o)", "all.a(right.o)"]
    assert (TWIN, "all.a(left.o)") in origins(file)
    assert {f["attribution"] for f in file["functions"]} == {"exact" if strip else "inferred"}


@pytest.mark.parametrize("linker", ["bfd", "mold"])
def test_beside_gccs_lto(tmp_path, linker):
    copy_tangle(tmp_path)
    run("gcc", "-O2", "-flto", "-c", SOURCES[0], cwd=tmp_path)
    result = launch(tmp_path, "gcc", "-flto", f"-fuse-ld={linker}", OBJECTS, "-o", "app")
    assert result.stderr == "" and (TWIN, "left.o") in origins(stored(tmp_path / "app"))
    assert b"ltrans" not in section_bytes(tmp_path / "app", ".pgometa")
