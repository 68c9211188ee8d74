"""The block map that pgometa-as makes from GCC's assembly, against LLVM's and GNU's tools."""
import os
import re
import shutil

import pytest

from support import oracle
from support.elf import MAP, readobj
from support.gcc import (CROSS_GXX, FILTER, GCC, GXX, SPECS, copy_training, shapes_trained,
                         words_trained)
from support.tools import pgodump, run

OURS = (MAP, ".pgometa")
# The compiler, flags that change the control flow and so need their own training, and others.
BUILDS = {
    "plain": (GXX, (), ()),
    "debug": (GXX, (), ("-g3", "-fverbose-asm", "-pipe", "-fcf-protection")),
    "intel": (GXX, (), ("-masm=intel", "-fno-plt", "-ffunction-sections")),
    "pic": (GXX, ("-fPIC",), ("-fpatchable-function-entry=4,2", "-g")),
    "unoptimized": (GXX, ("-O0",), ()),
    "aarch64": (CROSS_GXX, (), ("-g", "-mbranch-protection=standard")),
    "aarch64-pic": (CROSS_GXX, ("-fPIC",), ("-ffunction-sections", "-pipe")),
}
PADDING = re.compile(r"(cs |data16 )*nop|xchg +%ax,%ax")
JUMP = re.compile(r"(j\w+|b|b\.\w+|[ct]bn?z)\s+(?:.*, )?(\w+) <")


def build(directory, name, *flags):
    """Leaves shapes.o and app there."""
    compiler, trained_with, others = BUILDS[name]
    copy_training(shapes_trained(compiler, *trained_with), directory)
    flags = ["-O2", trained_with, others, flags]
    result = run(compiler, flags, "-fprofile-use", "-c", "shapes.cc", cwd=directory)
    assert result.stderr == ""
    run(compiler, flags, "-Wl,--build-id=none", "shapes.o", "-o", "app", cwd=directory)
    return directory / "app"


@pytest.fixture(scope="module", params=BUILDS)
def built(request, tmp_path_factory):
    """The same build without and with the filter, in a directory of the same name."""
    directory = tmp_path_factory.mktemp(request.param)
    build(directory / "with", request.param)
    (directory / "with").rename(directory / "without")
    build(directory / "with", request.param, SPECS)
    return directory


@pytest.fixture(scope="module", params=["plain", "intel", "aarch64"])
def optimized(request, tmp_path_factory):
    return build(tmp_path_factory.mktemp(request.param), request.param, SPECS)


def contents(path):
    """The name, address and bytes of each section that is not ours, or a table of sections."""
    image = path.read_bytes()
    sections = [entry["Section"] for entry in readobj(path, "--sections")["Sections"]]
    return [(section["Name"]["Name"], section["Address"],
             image[section["Offset"]:section["Offset"] + section["Size"]])
            for section in sections
            if section["Type"]["Name"] not in ["SHT_NOBITS", "SHT_RELA", "SHT_GROUP"]
            and not section["Name"]["Name"].startswith((*OURS, ".symtab", ".strtab", ".shstrtab"))]


def functions_of(path):
    return {function["name"]: function
            for function in oracle.dumped(path, "--blocks")["functions"]}


def instructions_of(path):
    listing = run("objdump", "-d", "--no-show-raw-insn", path).stdout
    return {int(address, 16): text for address, text
            in re.findall(r"^ +(\w+):\t(.*)", listing, re.M)}


def span(item):
    return range(int(item["address"], 16), int(item["address"], 16) + item["size"])


@pytest.mark.parametrize("file", ["shapes.o", "app"])
def test_code_data_symbols_and_debug_information_are_unchanged(built, file):
    assert contents(built / "with" / file) == contents(built / "without" / file)
    assert (run("nm", "-S", built / "with" / file).stdout
            == run("nm", "-S", built / "without" / file).stdout)
    assert sorted(os.listdir(built / "with")) == sorted(os.listdir(built / "without"))


def test_llvm_reads_the_same_map(built):
    functions = oracle.theirs(built / "with/app")
    assert {"main", "leaf", "_Z9in_comdati", "never_called"} <= {f["name"] for f in functions}
    assert oracle.ours(built / "with/app") == functions
    assert oracle.by_name(oracle.ours(built / "with/shapes.o")) == oracle.by_name(functions)


def test_blocks_are_those_that_objdump_shows(built):
    code = instructions_of(built / "with/app")
    sizes = {int(address, 16): int(size, 16) for address, size in re.findall(
        r"^(\w+) (\w+) [tTW] ", run("nm", "-S", built / "with/app").stdout, re.M)}
    for function in functions_of(built / "with/app").values():
        blocks = {block["id"]: block for block in function["blocks"]}
        covered = {address for block in blocks.values() for address in span(block)}
        parts = [int(part["address"], 16) for part in function["ranges"]]
        whole = {address for start in parts for address in range(start, start + sizes[start])}
        assert covered <= whole
        assert all(PADDING.match(code[gap]) for gap in whole - covered if gap in code)

        def reached(block):
            """Where its successors start, with any padding before them."""
            for edge in block["successors"] or []:
                start = span(blocks[edge["id"]]).start
                yield start
                while start - 1 in whole - covered:
                    start -= 1
                    yield start
                if not blocks[edge["id"]]["size"]:
                    yield from reached(blocks[edge["id"]])

        for block in blocks.values():
            assert not block["size"] or span(block).start in code
            for address in span(block):
                jump = JUMP.match(code.get(address, ""))
                if jump and "tail_call" not in block["flags"]:
                    assert int(jump[2], 16) in set(reached(block)), (function["name"], block)


def test_counts_are_those_of_the_training_run(optimized):
    functions = functions_of(optimized)
    entries = {name: functions[name]["entry_count"] for name in
               ["main", "tail_call", "catches", "in_own_section", "never_called"]}
    assert entries == {"main": 1, "tail_call": 1400, "catches": 1400, "in_own_section": 1,
                       "never_called": 0}
    loop = functions["starts_with_loop"]
    assert (loop["entry_count"], loop["blocks"][0]["count"]) == (1400, 1400)
    # It runs five times in each call, but GCC loses some counts when it rotates a loop.
    assert 5000 < max(block["count"] for block in loop["blocks"]) <= 7000
    assert [block["count"] for block in functions["tail_call"]["blocks"]
            if "tail_call" in block["flags"]] == [1050]


def test_blocks_have_their_flags_and_ranges(optimized):
    functions = functions_of(optimized)

    def flags(name):
        return {flag for block in functions[name]["blocks"] for flag in block["flags"]}

    assert "eh_pad" in flags("catches")
    assert "indirect_branch" in flags("computed_goto")
    assert "indirect_branch" not in flags("in_own_section") | flags("tail_call")
    assert "return" in flags("leaf")
    cold = "split.cold" in run("nm", optimized).stdout
    assert len(functions["split"]["ranges"]) == 1 + cold


def test_calls_have_their_blocks_counts(optimized):
    calls = oracle.dumped(optimized.with_name("shapes.o"), "--call-graph")["call_graph"]
    weights = {(call["caller"], call["callee"]): call["weight"] for call in calls}
    assert weights["catches", "_Z9in_comdati"] == 1400
    assert weights["tail_call", "leaf"] == 1050
    assert weights["jump_table", "leaf"] == 1300
    assert not [pair for pair in weights if pair[0] in ["in_own_section", "never_called"]]


def test_no_rule_finds_fault(built):
    for file in ["shapes.o", "app"]:
        findings = oracle.dumped(built / "with" / file, "-x")["findings"]
        assert [finding for finding in findings if finding["severity"] != "note"] == []


@pytest.mark.parametrize("linker", ["bfd", "lld", "mold"])
def test_collecting_sections_keeps_the_live_records_only(tmp_path, linker):
    everything = set(functions_of(build(tmp_path, "plain", SPECS, "-ffunction-sections")))
    run("g++", f"-fuse-ld={linker}", "-Wl,--gc-sections", "shapes.o", "-o", "app", cwd=tmp_path)
    assert set(functions_of(tmp_path / "app")) - {None} == everything - {"never_called"}


def test_lld_does_not_reorder_functions_by_our_calls(tmp_path):
    for name, flags in [("with", SPECS), ("without", [])]:
        build(tmp_path / name, "plain", flags, "-ffunction-sections")
        run("g++", "-fuse-ld=lld", "-Wl,--build-id=none", "shapes.o", "-o", name,
            cwd=tmp_path / name)
    assert contents(tmp_path / "with/with") == contents(tmp_path / "without/without")


@pytest.mark.parametrize("name, flags", [
    ("plain", ["-flto", "-g"]), ("plain", ["-flto", "-ffat-lto-objects", "-flto-partition=1to1"]),
    ("aarch64", ["-flto", "-flto-partition=none"])])
def test_link_time_optimization_gives_a_map_and_changes_nothing(tmp_path, name, flags):
    """The link's line does not mention the profile."""
    flags = [*flags, "-frandom-seed=1"]
    build(tmp_path / "with", name, flags)
    (tmp_path / "with").rename(tmp_path / "without")
    app = build(tmp_path / "with", name, flags, SPECS, SPECS)
    assert functions_of(app)["main"]["entry_count"] == 1
    for file in ["shapes.o", "app"]:
        assert contents(tmp_path / "with" / file) == contents(tmp_path / "without" / file)


@pytest.mark.parametrize("flags", [[], ["-flto"], ["-fprofile-generate"]])
def test_a_build_without_a_profile_is_the_same_file(tmp_path, flags):
    (tmp_path / "a.c").write_text("int main(int count, char **words) { return count > 5; }\n")
    for name, specs in [("with", SPECS), ("without", [])]:
        run(GCC, "-O2", flags, specs, "-frandom-seed=1", "a.c", "-o", "app", cwd=tmp_path)
        (tmp_path / "app").rename(tmp_path / name)
    assert (tmp_path / "with").read_bytes() == (tmp_path / "without").read_bytes()


@pytest.mark.parametrize("flags", [["-S"], ["-E"], ["-c", "-save-temps"], ["-fsyntax-only"],
                                   ["-c", "-fdump-ipa-profile"],
                                   ["-c", "-g", "-gsplit-dwarf"]])
def test_other_stages_give_the_same_output_and_files(tmp_path, flags):
    seen = []
    for name, specs in [("with", SPECS), ("without", [])]:
        directory = copy_training(words_trained(GCC), tmp_path / name)
        result = run(GCC, "-O2", "-fprofile-use", flags, specs, "hash.c", cwd=directory)
        text = (directory / "hash.s").read_text() if flags == ["-S"] else None
        seen.append((result.stdout, result.stderr, sorted(os.listdir(directory)), text))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("name", ["7 (y).c", "x 3 [never] .c", "it's:1:2 b.c"])
def test_a_file_name_in_a_list_of_edges_is_no_edge(tmp_path, name):
    maps = []
    for source in ["plain.c", name]:
        (tmp_path / source).write_text(
            "int g(int);\nint f(int x) { if (x) goto out; if (g(x)) return 7;\n"
            "while (g(x)) { if (x++ > 9) break; }\nout: return g(x) + 1; }\n")
        for level in ["-O1", "-O2"]:
            run(GCC, SPECS, level, "-w", "-fprofile-use", "-c", source, "-o", "a.o", cwd=tmp_path)
            maps.append(oracle.theirs(tmp_path / "a.o"))
    assert maps[:2] == maps[2:]


@pytest.mark.parametrize("directive, status", [(".warning", 0), (".error", 1)])
def test_the_assembler_speaks_once(tmp_path, directive, status):
    (tmp_path / "a.c").write_text(f'void f(void) {{ asm("{directive} \\"spoken\\""); }}\n')
    plain, ours = [run(GCC, specs, "-O2", "-fprofile-use", "-Wno-missing-profile", "-c", "a.c",
                       cwd=tmp_path, status=status).stderr for specs in [[], SPECS]]
    assert ours.count("spoken") == 1
    assert re.sub(r"/\S+\.s(:\d+)?", "", ours) == re.sub(r"/\S+\.s(:\d+)?", "", plain)


def refusing_assembler(directory):
    (directory / "as").write_text(
        '#!/bin/sh\nfor last; do :; done\ngrep -q bb_addr_map "$last" && exit 1\nexec as "$@"\n')
    (directory / "as").chmod(0o755)
    return [f"-B{directory}/"]


def other_target(directory):
    """The filter asks the driver for its target, by the name that the driver was run under."""
    (directory / "cc").write_text(
        '#!/bin/bash\n[ "$1" = -dumpmachine ] && exec echo vax-linux-gnu\n'
        f'exec {shutil.which(GXX)} "$@"\n')
    (directory / "cc").chmod(0o755)
    return ["-wrapper", f"env,COLLECT_GCC={directory}/cc"]


@pytest.mark.parametrize("flags_for, reason", [
    (lambda directory: ["-finhibit-size-directive"], "has no .size"),
    (refusing_assembler, "the assembler refused"), (other_target, "vax-linux-gnu")])
def test_what_cannot_be_mapped_is_assembled_unchanged_and_says_so(tmp_path, flags_for, reason):
    flags = flags_for(tmp_path)
    build(tmp_path / "without", "plain", flags)
    build(tmp_path / "with", "plain", flags, SPECS)
    assert contents(tmp_path / "with/shapes.o") == contents(tmp_path / "without/shapes.o")
    assert MAP not in run("readelf", "-SW", tmp_path / "with/shapes.o").stdout
    assert reason in pgodump(tmp_path / "with/shapes.o", status=None).stdout.replace("\n", " ")


def test_the_filter_refuses_to_start_itself(tmp_path):
    """The stand-in gives up after a few rounds, so a broken guard cannot run away."""
    (tmp_path / "a.c").write_text("int f;\n")
    (tmp_path / "as").write_text(
        '#!/bin/sh\n[ "${#ROUNDS}" -lt 2 ] || { echo ran away >&2; exit 1; }\n'
        f'ROUNDS=x$ROUNDS exec {GCC} {SPECS} -B./ -c a.c\n')
    (tmp_path / "as").chmod(0o755)
    result = run(GCC, SPECS, "-B./", "-c", "a.c", cwd=tmp_path, status=1, timeout=60)
    assert "pgometa-as: was started by itself" in result.stderr
    assert "ran away" not in result.stderr


def test_the_filter_says_that_it_is_not_for_people():
    assert "only GCC runs this program" in run(FILTER, "--help", status=1).stderr


FILTER_WORDS = ["--gcc=12", "--input=a.s", "--scratch=b.s", "--base=a", "--source=a.c"]


@pytest.mark.parametrize("missing", FILTER_WORDS)
def test_the_filter_needs_all_that_the_specs_give_it(missing):
    words = [word for word in FILTER_WORDS if word != missing]
    assert "only GCC runs this program" in run(FILTER, words, "--", status=1).stderr


@pytest.mark.parametrize("driver, message", [
    (None, "COLLECT_GCC is not set"), ("false", "false -print-prog-name=as failed"),
    ("true", "true -print-prog-name=as failed"), ("./missing", "cannot run ./missing")])
def test_the_filter_names_a_driver_that_does_not_answer(driver, message, tmp_path):
    env = {"COLLECT_GCC": driver} if driver else {}
    assert message in run(FILTER, FILTER_WORDS, "--", cwd=tmp_path, env=env, status=1).stderr


@pytest.mark.parametrize("obstacle", ["directory", "full disk"])
def test_the_filter_assembles_without_room_for_its_own_text(obstacle, tmp_path):
    (tmp_path / "a.s").write_text("f: ret\n")
    if obstacle == "directory":
        (tmp_path / "b.s").mkdir()
    else:
        (tmp_path / "b.s").symlink_to("/dev/full")
    run(FILTER, FILTER_WORDS, "--", "-o", "a.o", cwd=tmp_path,
        env={"COLLECT_GCC": GCC, "COLLECT_GCC_OPTIONS": "'-fprofile-use'"})
    run("as", "a.s", "-o", "plain.o", cwd=tmp_path)
    assert (tmp_path / "a.o").read_bytes() == (tmp_path / "plain.o").read_bytes()
