"""What each compiler, target and tool emits is read as LLVM reads it, wherever LLVM can."""
import re
import shutil

import pytest

from support.elf import MAP, readobj
from support.oracle import by_name, dumped, ours, theirs
from support.programs import (GTEST_OBJECTS, WORDS_INPUTS, WORDS_SOURCES, gtest_optimized,
                              words_optimized)
from support.targets import (CREL_FLAGS, FLOW, FLOW_FUNCTIONS, OBJECTS_ONLY, TARGETS, cross_built,
                             flow_flags)
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, run

LABELS = "-fbasic-block-sections=labels"
# Each compiler's flags, and the version that it writes.
PRODUCERS = {
    "clang-14": ([LABELS], None),
    "clang-16": ([LABELS], 1),
    "clang-19": ([*MAP_FLAGS[:2], "-pgo-analysis-map=func-entry-count,bb-freq,br-prob"], 2),
    "clang-22": (MAP_FLAGS, 5)}


def assert_sound(path):
    findings = dumped(path)["findings"]
    assert [finding for finding in findings if finding["severity"] != "note"] == []


def symbol_sizes(path):
    lines = run("llvm-nm-22", "--print-size", "--defined-only", path).stdout.splitlines()
    return {name: (int(address, 16), int(size, 16))
            for address, size, _, name in map(str.split, lines)}


def assert_fits_symbols(path):
    functions = dumped(path, "-t")["functions"]
    symbols = symbol_sizes(path)
    assert functions
    for function in functions:
        assert (int(function["address"], 16), function["size"]) == symbols[function["name"]]


@pytest.mark.parametrize("name", [*GTEST_OBJECTS, "app"])
def test_every_field_of_a_real_program_equals_llvm_readobj(name):
    path = gtest_optimized() / name
    assert ours(path) == theirs(path) != []
    assert_sound(path)


@pytest.mark.parametrize("name", GTEST_OBJECTS)
def test_call_graph_equals_llvm_readobj(name):
    path = gtest_optimized() / name
    entries = [entry["CGProfileEntry"]
               for entry in readobj(path, "--cg-profile").get("CGProfile", [])]
    expected = sorted((e["From"]["Name"], e["To"]["Name"], e["Weight"]) for e in entries)
    calls = dumped(path, "--call-graph")["call_graph"]
    assert sorted((call["caller"], call["callee"], call["weight"]) for call in calls) == expected


def test_block_counts_equal_the_compilers_own(tmp_path):
    printed = run(CLANG, flow_flags(), "-mllvm", "-print-machine-bfi", "-c", FLOW,
                  cwd=tmp_path).stderr
    # The pass prints several times; the last is nearest to what is emitted.
    last = dict(re.findall(r"block-frequency-info: (\w+)\n((?: - .*\n)+)", printed))
    function, = dumped(tmp_path / "flow.o", "--blocks", "--function=classify")["functions"]
    assert ({block["count"] for block in function["blocks"]}
            == set(map(int, re.findall(r"count = (\d+)", last["classify"]))))


@pytest.mark.parametrize("flags", [
    ["-mllvm", "-emit-bb-hash"], ["-fsplit-machine-functions"], ["-ffunction-sections"],
    ["-fbasic-block-sections=list=/dev/null"], ["-fPIC", "-shared"]])
def test_features_equal_llvm_readobj(flags):
    built = words_optimized(*flags)
    for name in ["main.o", "app"]:
        assert ours(built / name) == theirs(built / name)
        assert_sound(built / name)


@pytest.mark.parametrize("analyses", ["func-entry-count", "bb-freq", "br-prob"])
def test_each_analysis_alone(analyses, tmp_path):
    run(CLANG, "-O2", MAP_FLAGS[:2], f"-pgo-analysis-map={analyses}", "-c", FLOW, cwd=tmp_path)
    assert ours(tmp_path / "flow.o") == theirs(tmp_path / "flow.o")


def test_split_function_has_two_ranges():
    app = words_optimized("-fsplit-machine-functions") / "app"
    (main,) = dumped(app, "--blocks", "--function=main")["functions"]
    symbols = symbol_sizes(app)
    assert ([(int(part["address"], 16), part["size"]) for part in main["ranges"]]
            == [symbols["main"], symbols["main.cold"]])
    (found,) = dumped(app, f"--address={symbols['main.cold'][0]:#x}")["functions"]
    assert found["name"] == "main"


def test_records_without_blocks(tmp_path):
    run(CLANG, "-O2", MAP_FLAGS[:2], "-pgo-analysis-map=func-entry-count", "-mllvm",
        "-basic-block-address-map-skip-bb-entries", "-c", FLOW, cwd=tmp_path)
    functions = dumped(tmp_path / "flow.o", "--blocks")["functions"]
    assert {function["name"] for function in functions} == FLOW_FUNCTIONS
    assert all(function["block_count"] and function["blocks"] == [] for function in functions)


def test_post_link_counts(tmp_path):
    (tmp_path / "list").write_text("v1\nf forward\ng 0:1000,1:400,2:600 1:400 2:600\nc 0 1 2\n")
    run(CLANG, flow_flags(), "-fbasic-block-sections=list=list", "-mllvm",
        "-pgo-analysis-map-emit-bb-sections-cfg", "-c", FLOW, cwd=tmp_path)
    functions = ours(tmp_path / "flow.o")
    assert functions == theirs(tmp_path / "flow.o")
    assert by_name(functions)["forward"][1][0]["post_link"] == 1000


@pytest.mark.parametrize("compiler", PRODUCERS)
def test_each_clang(compiler, tmp_path):
    flags, version = PRODUCERS[compiler]
    run(compiler, "-O2", flags, "-c", FLOW, cwd=tmp_path)
    run(CLANG, "flow.o", "-o", "flow", cwd=tmp_path)
    for path in [tmp_path / "flow.o", tmp_path / "flow"]:
        assert {f["version"] for f in dumped(path, "--blocks")["functions"]} == {version}
        assert_fits_symbols(path)
    oracle = run(compiler.replace("clang", "llvm-readobj"), "--bb-addr-map", tmp_path / "flow")
    expected = re.findall(r" Offset: (\w+)\n(?:.*Callsite.*\n)? +Size: (\w+)", oracle.stdout)
    assert [(f"0x{block['offset']:X}", f"0x{block['size']:X}")
            for function in ours(tmp_path / "flow") for block in function["blocks"]] == expected


@pytest.mark.parametrize("linker", ["bfd", "gold", "mold"])
def test_all_clangs_in_one_link(linker, tmp_path):
    compilers = list(PRODUCERS)
    for number, source in enumerate(WORDS_SOURCES):
        compiler = compilers[number % len(compilers)]
        run(compiler, "-O2", PRODUCERS[compiler][0], "-c", source, cwd=tmp_path)
    objects = sorted(tmp_path.glob("*.o"))
    run(CLANG, f"-fuse-ld={linker}", objects, "-o", tmp_path / "app")
    functions = dumped(tmp_path / "app", "--blocks")["functions"]
    assert {function["version"] for function in functions} == {None, 1, 2, 5}
    assert (sorted(function["name"] for function in functions)
            == sorted(function["name"] for path in objects for function in ours(path)))


def test_version_6(tmp_path):
    (tmp_path / "v6.s").write_text("""
        .type f, @function
        f: ret
        .size f, 1
        .section .llvm_bb_addr_map, "o", @llvm_bb_addr_map, .text
        .byte 6
        .short 0x101
        .quad 0x1122334455667788, f
        .byte 1, 0, 0, 1, 1, 42
    """)
    run(CLANG, "-c", "v6.s", cwd=tmp_path)
    (function,) = dumped(tmp_path / "v6.o", "--blocks")["functions"]
    assert (function["name"], function["guid"], function["entry_count"]) == (
        "f", "0x1122334455667788", 42)


@pytest.mark.parametrize("triple", TARGETS)
def test_each_target(triple):
    built = cross_built(triple)
    file = dumped(built / "flow.o", "--call-graph")
    assert file["format"] == TARGETS[triple]
    assert {"caller": "forward", "callee": "classify", "weight": 500} in file["call_graph"]
    functions = by_name(ours(built / "flow.o"))
    assert set(functions) == FLOW_FUNCTIONS
    assert_sound(built / "flow.o")
    if triple in OBJECTS_ONLY:
        return
    linked = ours(built / "flow")
    assert_sound(built / "flow")
    assert linked == theirs(built / "flow")
    # On LoongArch it is the linker that settles the padding between blocks.
    for _, blocks in [*functions.values(), *by_name(linked).values()]:
        for block in blocks if triple.startswith("loongarch") else []:
            del block["offset"]
    assert functions == by_name(linked)


def test_compact_relocations():
    plain, compact = words_optimized(), words_optimized(*CREL_FLAGS)
    assert ".crel" in run("llvm-readelf-22", "-S", compact / "table.o").stdout
    assert ours(compact / "table.o") == ours(plain / "table.o")
    assert (dumped(compact / "main.o", "--call-graph")["call_graph"]
            == dumped(plain / "main.o", "--call-graph")["call_graph"] != [])


@pytest.mark.parametrize("method", ["zlib", "zstd"])
@pytest.mark.parametrize("triple", ["x86_64-linux-gnu", "armebv7-linux-gnueabihf"])
@pytest.mark.parametrize("name", ["flow.o", "flow"])
def test_compressed_sections(method, triple, name, tmp_path):
    original = cross_built(triple) / name
    run("llvm-objcopy-22", f"--compress-sections={MAP}={method}", original, tmp_path / name)
    assert dumped(tmp_path / name, "-h", "-j", MAP)["sections"][0]["compressed"]
    assert ours(tmp_path / name) == ours(original)


def test_more_sections_than_the_header_can_count(tmp_path):
    count = 22000
    (tmp_path / "many.c").write_text("".join(f"void f{i}(void) {{}}\n" for i in range(count)))
    run(CLANG, "-ffunction-sections", MAP_FLAGS, "-c", "many.c", cwd=tmp_path)
    file = dumped(tmp_path / "many.o", "-t", "-h")
    assert file["sections"][-1]["index"] > 65280
    assert [function["name"] for function in file["functions"]] == [f"f{i}" for i in range(count)]


@pytest.mark.parametrize("linker", ["ld.bfd", "ld.lld-22", "mold"])
def test_partial_links_keep_names(linker, tmp_path):
    built = words_optimized("-ffunction-sections")
    objects = [built / name for name in ["main.o", "table.o", "print.o"]]
    run(linker, "-r", objects, "-o", tmp_path / "all.o")
    assert by_name(ours(tmp_path / "all.o")) == by_name(sum(map(ours, objects), []))
    assert_sound(tmp_path / "all.o")
    assert (sum(call["weight"] for call in dumped(tmp_path / "all.o", "--call-graph")["call_graph"])
            == sum(call["weight"] for path in objects
                   for call in dumped(path, "--call-graph")["call_graph"]))


def test_stripped_library_is_named_from_dynsym(tmp_path):
    run("strip", words_optimized("-fPIC", "-shared") / "app", "-o", tmp_path / "lib.so")
    names = [function["name"] for function in dumped(tmp_path / "lib.so", "-t")["functions"]]
    assert "count_word" in names and names.count(None) == 2


@pytest.mark.parametrize("tool", ["objcopy", "eu-strip"])
def test_separate_debug_file(tool, tmp_path):
    app = shutil.copy(words_optimized("-g") / "app", tmp_path)
    expected = ours(app)
    if tool == "objcopy":
        run("objcopy", "--only-keep-debug", app, tmp_path / "debug")
    else:
        run("eu-strip", "-f", tmp_path / "debug", app)
    assert ours(tmp_path / "debug") == expected
    assert_sound(tmp_path / "debug")


def test_dead_records_are_left_out_of_totals(tmp_path):
    built = words_optimized("-ffunction-sections")
    run(CLANG, "-fuse-ld=mold", "-Wl,--gc-sections", WORDS_INPUTS, "unused.o", "-o",
        tmp_path / "app", cwd=built)
    file = dumped(tmp_path / "app", "-f", "-t")
    assert sum(function["dead"] for function in file["functions"]) == 1
    assert file["summary"]["functions"] == len(file["functions"]) - 1


def test_rustc(tmp_path):
    options = ["-basic-block-address-map", "-pgo-analysis-map=all"]
    run("rustc", "-O", [f"-Cllvm-args={option}" for option in options], PROGRAMS / "collatz.rs",
        cwd=tmp_path)
    result = pgodump("-t", "-C", tmp_path / "collatz")
    assert "collatz::steps" in result.stdout
    assert ours(tmp_path / "collatz") == theirs(tmp_path / "collatz")
