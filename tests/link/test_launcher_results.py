"""What pgometa-link stores, on each linker and with the options of a release build."""
import resource

import pytest

from support.elf import section_bytes
from support.launching import LINKERS, calls, launch, origins, stored
from support.linking import LTO_MAP_FLAGS, plugin
from support.programs import GTEST_OBJECTS, gtest_optimized
from support.tangle import FLAGS, OBJECTS, SOURCES, copy_tangle, tangle_objects
from support.tools import CLANG, CLANGXX, pgodump_json, run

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


def without_attribution(file):
    return {**file, "path": None,
            "functions": [{**function, "attribution": None} for function in file["functions"]]}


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
    assert {function["attribution"] for function in file["functions"]} == {"exact"}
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
    assert without_attribution(stored(tmp_path / "app")) == without_attribution(expected)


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
    assert "main" in dict(origins(file))

    first = (tmp_path / "app").read_bytes()
    link(tmp_path, linker, mode, OBJECTS, flags)
    assert (tmp_path / "app").read_bytes() == first

    result = launch(tmp_path, CLANG, f"-fuse-ld={linker}", mode, OBJECTS)
    assert flags in result.stderr


@pytest.mark.parametrize("linker, option", [
    ("lld", "--thinlto-cache-dir=cache"), ("lld", "--lto-obj-path=kept.o"), ("lld", "--save-temps"),
    ("bfd", "-plugin-opt=cache-dir=cache"), ("bfd", "-plugin-opt=obj-path=kept.o")])
def test_lto_with_the_users_own_files(tmp_path, linker, option):
    copy_tangle(tmp_path, "-flto=thin")
    run("llvm-ar-22", "rc", "libtangle.a", OBJECTS[1:], cwd=tmp_path)
    for _ in range(2):
        file = link(tmp_path, linker, "-flto=thin", "main.o", "libtangle.a", f"-Wl,{option}",
                    LTO_FLAGS["lld" if linker == "lld" else "LLVMgold"])
        assert {input for _, input in origins(file)} == (
            {"LTO(main.cc)", "LTO(left.cc)", "LTO(right.cc)"} if "kept" in option or
            "save-temps" in option else {None})
    assert (tmp_path / "kept.o1").exists() == ("kept" in option)


@pytest.mark.parametrize("linker", ["bfd", "mold"])
def test_beside_gccs_lto(tmp_path, linker):
    copy_tangle(tmp_path)
    run("gcc", "-O2", "-flto", "-c", SOURCES[0], cwd=tmp_path)
    result = launch(tmp_path, "gcc", "-flto", f"-fuse-ld={linker}", OBJECTS, "-o", "app")
    assert result.stderr == "" and (TWIN, "left.o") in origins(stored(tmp_path / "app"))
    assert b"ltrans" not in section_bytes(tmp_path / "app", ".pgometa")


@pytest.mark.parametrize("linker, flags", [
    *((linker, "-fcf-protection=full") for linker in LINKERS),
    ("lld", "--target=aarch64-linux-gnu -mbranch-protection=standard"),
    ("lld", "--target=riscv64-linux-gnu")])
def test_thinlto_keeps_its_protection_and_build_id(tmp_path, linker, flags):
    driver = [CLANG, "-flto=thin", "-fPIC", flags.split()]
    run(driver, "-xc", "-", "-c", "-o", "f.o", cwd=tmp_path, input="int f(int x) { return x; }")
    command = [driver, f"-fuse-ld={linker}", "-shared", "-nostdlib", "-Wl,--build-id", "f.o"]
    run(command, "-o", "plain", cwd=tmp_path)
    launch(tmp_path, command, "-o", "app")
    run("llvm-objcopy-22", "-R", ".note.pgometa", "app", cwd=tmp_path)
    plain, app = (run("readelf", "-n", tmp_path / name).stdout for name in ["plain", "app"])
    assert app == plain and "Build ID" in plain
