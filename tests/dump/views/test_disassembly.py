"""-d: objdump's instructions, under the block map's headings."""
import os
import re

import pytest

from support.elf import MAP, patched_copy
from support.listing import DISASSEMBLED_TARGETS, both_listings, instructions, texts
from support.oracle import dumped
from support.programs import WORDS_MEMBERS, gtest_optimized, words_objects, words_optimized
from support.targets import CREL_FLAGS, OBJECTS_ONLY, cross_built
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, on_terminal, run

CROSS_FILES = [(triple, name) for triple in DISASSEMBLED_TARGETS for name in ["flow.o", "flow"]
               if name == "flow.o" or triple not in OBJECTS_ONLY]


@pytest.fixture
def app():
    return words_optimized("-g") / "app"


def labels(listing):
    return re.findall(r"^[0-9a-f]+ <(.*)>:$", listing, re.M)


@pytest.mark.parametrize("triple, name", CROSS_FILES)
def test_each_target_equals_objdump(triple, name):
    ours, theirs = both_listings(cross_built(triple) / name)
    # objdump skips a run of zeros even where a block holds its start.
    for place in ours.keys() - theirs.keys():
        assert ours.pop(place).text.endswith(".long 0x0")
    assert texts(ours) == texts(theirs) != {}


@pytest.mark.parametrize("triple, name", CROSS_FILES)
def test_jumps_name_successors_and_calls_name_functions(triple, name):
    path = cross_built(triple) / name
    lines = instructions(pgodump("--disassemble=tangle", path).stdout)
    (tangle,) = dumped(path, "--blocks", "--function=tangle")["functions"]
    jumps = 0
    for block in tangle["blocks"]:
        start = int(block["address"], 16)
        targets = {line.label for (_, address), line in lines.items()
                   if 0 <= address - start < block["size"] and (line.label or "").startswith("BB")}
        assert targets <= {f"BB{edge['id']}" for edge in block["successors"]}
        jumps += len(targets)
    assert jumps >= 3
    # Position-independent MIPS code calls through a register, and old PowerPC64 code a descriptor.
    if not triple.startswith("mips") and triple not in OBJECTS_ONLY:
        assert "<checksum" in pgodump("--disassemble=main", path).stdout


@pytest.mark.parametrize("options", [[], ["-w"], ["-M", "intel"], ["-Mintel", "-Maddr64,suffix"],
                                     ["-j", ".plt", "-j", ".init"], ["--no-show-raw-insn"]])
def test_options_equal_objdump(app, options):
    ours, theirs = both_listings(app, options)
    assert texts(ours) == texts(theirs) != {}


def test_large_program_equals_objdump_with_its_labels():
    ours, theirs = both_listings(gtest_optimized() / "app")
    assert texts(ours) == texts(theirs)
    symbols = run("llvm-nm-22", "--defined-only", gtest_optimized() / "app").stdout.splitlines()
    places = {(name, int(address, 16)) for address, _, name in map(str.split, symbols)}
    # Where objdump chooses another name, such as that of a relocation there, ours is right too.
    for place, line in ours.items():
        if line.label != theirs[place].label and not line.label.startswith(("BB", ".")):
            name, _, offset = line.label.partition("+")
            assert (name, int(line.text.split()[-1], 16) - int(offset or "0", 16)) in places


def test_machine_without_a_block_map(tmp_path):
    run(CLANG, "--target=sparcv9-linux-gnu", "-O2", "-c", PROGRAMS / "flow.c", cwd=tmp_path)
    ours, theirs = both_listings(tmp_path / "flow.o")
    assert texts(ours) == texts(theirs) != {}
    assert "No block map" in pgodump("-d", tmp_path / "flow.o").stdout


@pytest.mark.parametrize("triple", ["riscv64-linux-gnu", "aarch64-linux-gnu", "armv7-linux"])
def test_data_among_code(triple, tmp_path):
    (tmp_path / "a.s").write_text('.word 7\nnop\n.word 8\n.section .b, "ax"\n.word 9\n')
    run(CLANG, f"--target={triple}", "-c", "a.s", cwd=tmp_path)
    run("ld.lld-22", "a.o", cwd=tmp_path)
    for name in ["a.o", "a.out"]:
        ours, theirs = both_listings(tmp_path / name)
        assert texts(ours) == texts(theirs) != {}


def test_libbfd_prints_nothing_itself(app, tmp_path):
    image = bytearray(app.read_bytes())
    first_section = int.from_bytes(image[40:48], "little") + 64
    image[first_section + 9] |= 2  # SHF_GROUP, with no group
    (tmp_path / "app").write_bytes(image)
    assert "group" in run("objdump", "-d", tmp_path / "app", status=None).stderr
    assert pgodump("-d", tmp_path / "app").stderr == ""


def test_unknown_machine_and_option_are_reported(app, tmp_path):
    image = bytearray(app.read_bytes())
    image[18:20] = b"\xfe\x7f"
    (tmp_path / "alien").write_bytes(image)
    assert "lacks ELF machine 32766" in pgodump("-d", tmp_path / "alien", status=1).stderr
    assert "nonsense" in pgodump("-d", "-Mnonsense",
                                 cross_built("aarch64-linux-gnu") / "flow").stderr


def test_headings_agree_with_the_blocks(app):
    (rank,) = dumped(app, "--blocks", "--function=rank")["functions"]
    headings = re.findall(r"^<BB(\d+)>: count ([\d,]+), [<>]?([\d.]+)% of the function(.*)",
                          pgodump("--disassemble=rank", app).stdout, re.M)
    assert len(headings) == len(rank["blocks"])
    total = sum(block["frequency"] for block in rank["blocks"])
    for (number, count, share, exits), block in zip(headings, rank["blocks"]):
        assert (int(number), int(count.replace(",", ""))) == (block["id"], block["count"])
        assert float(share) == pytest.approx(100 * block["frequency"] / total, abs=0.1)
        assert ([(int(to), float(percent))
                 for to, percent in re.findall(r"BB(\d+) [<>]?([\d.]+)%", exits)]
                == [(edge["id"], pytest.approx(100 * edge["probability"], abs=0.1))
                    for edge in block["successors"]])


def test_no_profile_gives_no_counts():
    text = pgodump("--disassemble=rank", words_objects(*MAP_FLAGS) / "app").stdout
    assert "no profile" in text and set(re.findall(r">: count (.)", text)) == {"?"}


def test_selection(app):
    assert labels(pgodump("--disassemble=step", app).stdout) == ["step", "step"]
    assert labels(pgodump("--function=print_*", "--disassemble=_start", app).stdout) == [
        "print_usage", "print_table", "_start"]
    unsized = "--disassemble=frame_dummy"
    assert (instructions(pgodump(unsized, app).stdout)
            == instructions(run("objdump", unsized, app).stdout) != {})
    assert labels(pgodump("-C", "--disassemble=Factorial(int)",
                          gtest_optimized() / "app").stdout) == ["Factorial(int)"]
    assert "nothing" in pgodump("--disassemble=nothing", app).stderr


@pytest.mark.parametrize("name", ["gtest-all.o", "app"])
def test_either_name_of_a_constructor_gives_its_blocks(name):
    first, second = (pgodump(f"--disassemble=_ZN7testing7MessageC{kind}Ev",
                             gtest_optimized() / name).stdout for kind in [1, 2])
    assert first == second and "<BB0>" in first


def test_address_shows_one_block(app):
    block = dumped(app, "--blocks", "--function=rank")["functions"][0]["blocks"][1]
    text = pgodump("-d", f"--address={block['address']}", app).stdout
    assert re.findall(r"^<BB(\d+)>", text, re.M) == [str(block["id"])]
    assert min(instructions(text))[1] == int(block["address"], 16)


@pytest.mark.parametrize("name", ["main.o", "app"])
def test_split_function_jumps_between_its_parts(name):
    text = pgodump("--disassemble=main",
                   words_optimized("-fsplit-machine-functions") / name).stdout
    assert sorted(labels(text)) == ["main", "main.cold"]
    cold = text.partition("<main.cold>:")[2].partition("\n\n")[0]
    first = re.search(r"^<BB\d+>", cold, re.M)[0]
    assert re.search(rf"\tj\w+ +\w+ {first}", text.replace(cold, ""))


def test_objects_that_objdump_cannot_read():
    plain, compact = (pgodump("-d", "main.o", cwd=words_optimized(*flags)).stdout
                      for flags in [[], CREL_FLAGS])
    assert plain == compact and "<count_word>" in plain


def test_archive():
    text = pgodump("-d", words_optimized() / "libwords.a").stdout
    assert re.findall(r"^(\S+): +file format", text, re.M) == WORDS_MEMBERS
    assert "rank" in labels(text)


def test_damaged_map_still_gives_all_the_code(app, tmp_path):
    result = pgodump("-d", patched_copy(app, tmp_path / "app", MAP, 0, b"\x63"), status=1)
    assert texts(instructions(result.stdout)) == texts(both_listings(app)[1])


def positions(listing):
    """The source line in force at each instruction."""
    found, position = {}, None
    for line in listing.splitlines():
        if match := re.match(r"(/.*:\d+)", line):
            position = os.path.normpath(match[1])
        elif match := re.match(r" *([0-9a-f]+):\t.*\t", line):
            found[match[1]] = position
    return found


@pytest.mark.parametrize("name", ["table.o", "app"])
def test_line_numbers_equal_llvm_symbolizer(name):
    path = words_optimized("-g") / name
    ours = positions(pgodump("-l", "--disassemble=rank", path).stdout)
    theirs = run("llvm-symbolizer-22", "--functions=none", "--output-style=GNU", "--no-inlines",
                 "-e", path, [f"0x{address}" for address in ours]).stdout
    assert list(ours.values()) == re.findall(r"^\S+", theirs, re.M) != []


def test_source_comes_from_a_separate_debug_file(app, tmp_path):
    expected = pgodump("-S", "--disassemble=rank", "app", cwd=app.parent).stdout
    source = (PROGRAMS / "words/table.c").read_text().splitlines()
    assert sum(line in source for line in expected.splitlines() if line.strip()) > 5
    (tmp_path / "elsewhere").mkdir()
    run("objcopy", "--only-keep-debug", app, tmp_path / "elsewhere/app.debug")
    run("objcopy", "--strip-debug", "--add-gnu-debuglink=elsewhere/app.debug", app, "app",
        cwd=tmp_path)
    command = ["-S", "--disassemble=rank", "app"]
    assert pgodump(command, "--debug-dir=elsewhere", cwd=tmp_path).stdout == expected
    without = pgodump(command, cwd=tmp_path)
    assert "warning" in without.stderr and instructions(without.stdout) == instructions(expected)
    assert "No code" in pgodump("-d", tmp_path / "elsewhere/app.debug").stdout


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_source_is_text_however_it_was_saved(tmp_path, end):
    lines = [b"\xef\xbb\xbfint f(void)", b"{ /* \x1b[2J */", b"\treturn 1; }"]
    (tmp_path / "a.c").write_bytes(end.join(lines))
    run(CLANG, "-g", MAP_FLAGS, "-c", "a.c", cwd=tmp_path)
    assert b"\nint f(void)\n{ /* \\x1b[2J */\n" in pgodump("-S", tmp_path / "a.o",
                                                           text=False).stdout
    (tmp_path / "a.c").unlink()
    assert "ret" in pgodump("-S", tmp_path / "a.o").stdout


def test_colour_shows_heat(app):
    plain = pgodump("-d", app).stdout
    coloured = pgodump("-d", "--color=always", app, env={"NO_COLOR": "1"}).stdout
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain and "\x1b" not in plain
    blocks = sorted((int(count.replace(",", "")), colour) for colour, count in
                    re.findall(r"\x1b\[([\d;]+)m<BB\d+>: count ([\d,]+)", coloured))
    scale = ["34", "32", "33", "31", "1;31"]
    heats = [scale.index(colour) for _, colour in blocks]
    assert heats == sorted(heats) and (heats[0], heats[-1]) == (0, 4)


def test_colour_is_for_terminals(app):
    command = ["--disassemble=print_usage", app]
    assert "\x1b" in on_terminal("stdout", command, env={"NO_COLOR": "", "TERM": "xterm"})
    assert "\x1b" not in on_terminal("stdout", command, env={"NO_COLOR": "1", "TERM": "xterm"})
    assert "\x1b" not in on_terminal("stdout", command, "--color=never", env={"TERM": "xterm"})


def test_code_is_not_data(app):
    assert "--blocks" in pgodump("-d", "--format=json", app, status=1).stderr


def test_gnutarget_changes_nothing(app):
    assert pgodump("-d", app, env={"GNUTARGET": "binary"}).stdout == pgodump("-d", app).stdout
