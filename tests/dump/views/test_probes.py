"""--probes, against llvm-profgen."""
import collections
import csv
import hashlib
import io
import re

import pytest

from support.elf import patched_copy
from support.oracle import dumped
from support.programs import WORDS_SOURCES, words_objects
from support.targets import FLOW
from support.tools import CLANG, MAP_FLAGS, pgodump, run

PROBES = "-fpseudo-probe-for-profiling"
PLAIN_NAMES = "-fno-unique-internal-linkage-names"
TYPES = {"block": "Block", "direct-call": "DirectCall", "indirect-call": "IndirectCall"}


def ours(path):
    return collections.Counter(
        (int(probe["address"], 16), probe["function"], probe["index"], probe["discriminator"],
         TYPES[probe["type"]],
         " @ ".join(f"{site['function']}:{site['index']}" for site in probe["inlined_at"]))
        for probe in dumped(path, "--probes")["probes"])


def theirs(path):
    text = run("llvm-profgen-22", f"--binary={path}", "--show-disassembly-only",
               "--show-pseudo-probe", "--perfscript=/dev/null", "--output=/dev/null").stdout
    found, pending = collections.Counter(), []
    for line in text.splitlines():
        if match := re.match(r" \[Probe\]:\s+FUNC: (\S+) Index: (\d+)\s+"
                             r"(?:Discriminator: (\d+)\s+)?Type: (\w+)\s*"
                             r"(?:Inlined: @ (.*))?", line):
            pending.append((match[1], int(match[2]), int(match[3] or 0), match[4], match[5] or ""))
        elif match := re.match(r" *([0-9a-f]+):", line):
            found.update((int(match[1], 16), *probe) for probe in pending)
            pending.clear()
    return found


def build(directory, compiler, *flags):
    (directory / "inlined.c").write_text(FLOW.read_text().replace("__attribute__((noinline))", ""))
    run(compiler, "-O2", "-g", PROBES, flags, "-c", "inlined.c", cwd=directory)
    run(CLANG, "inlined.o", "-o", "app", cwd=directory)
    return directory / "app"


@pytest.mark.parametrize("compiler, flags", [
    ("clang-14", []), ("clang-16", []), ("clang-19", []), (CLANG, []),
    ("clang-14", ["-g0"]), (CLANG, ["-g0"]),
    (CLANG, ["-ffunction-sections"]), (CLANG, [PLAIN_NAMES]),
    (CLANG, ["-mllvm", "-enable-fs-discriminator"]), (CLANG, ["-xc++"])])
def test_equals_llvm_profgen(compiler, flags, tmp_path):
    app = build(tmp_path, compiler, flags)
    probes = ours(app)
    assert probes == theirs(app)
    assert any(probe[-1] for probe in probes) != ("-g0" in flags)
    assert (collections.Counter(probe[1:] for probe in ours(tmp_path / "inlined.o").elements())
            == collections.Counter(probe[1:] for probe in probes.elements()))


def test_calls_equal_llvm_profgen():
    app = words_objects("-g", PROBES, *MAP_FLAGS) / "app"
    assert ours(app) == theirs(app)
    assert "DirectCall" in {probe[4] for probe in ours(app)}


def test_static_functions_of_one_name_keep_their_own_probes():
    app = words_objects(PROBES, PLAIN_NAMES) / "app"
    symbols = map(str.split, run("llvm-nm-22", app).stdout.splitlines())
    steps = {int(symbol[0], 16) for symbol in symbols if symbol[-1] == "step"}
    assert len(steps) == 2
    assert steps == {probe[0] for probe in ours(app) if probe[1:3] == ("step", 1)}


def test_old_and_new_probes_in_one_link(tmp_path):
    for number, source in enumerate(WORDS_SOURCES):
        run(["clang-14", CLANG][number % 2], "-O2", "-g", PROBES, "-c", source, cwd=tmp_path)
    run(CLANG, sorted(tmp_path.glob("*.o")), "-o", tmp_path / "app")
    symbols = map(str.split, run("llvm-nm-22", "-S", tmp_path / "app").stdout.splitlines())
    extents = {symbol[-1]: symbol[:2] for symbol in symbols}
    probes = ours(tmp_path / "app")
    assert probes
    for address, function, *_, stack in probes:
        start, size = (int(number, 16) for number in extents[stack.partition(":")[0] or function])
        assert 0 <= address - start <= size


@pytest.mark.parametrize("triple", ["aarch64_be-linux-gnu", "i686-linux-gnu"])
def test_other_targets(triple, tmp_path):
    run(CLANG, f"--target={triple}", "-O2", "-Xclang", PROBES, "-c", FLOW, cwd=tmp_path)
    run("ld.lld-22", "--entry=main", "flow.o", "-o", "flow", cwd=tmp_path)
    for name in ["flow.o", "flow"]:
        symbols = run("llvm-nm-22", tmp_path / name).stdout
        start = int(re.search(r"(\w+) T give_up", symbols)[1], 16)
        assert min(p[0] for p in ours(tmp_path / name) if p[1] == "give_up") - start in range(32)


def test_descriptors_text_and_csv(tmp_path):
    app = build(tmp_path, CLANG, PLAIN_NAMES)
    file = dumped(app, "--probes")
    for descriptor in file["probe_descriptors"]:
        digest = hashlib.md5(descriptor["name"].encode()).digest()
        assert int(descriptor["guid"], 16) == int.from_bytes(digest[:8], "little")
    assembly = run(CLANG, "-O2", PROBES, PLAIN_NAMES, "-S", "-emit-llvm", "-o-",
                   tmp_path / "inlined.c").stdout
    assert ({d["name"]: int(d["checksum"], 16) for d in file["probe_descriptors"]}
            == {name: int(checksum) for checksum, name
                in re.findall(r'!{i64 -?\d+, i64 (\d+), !"(.+)"}', assembly)})
    rows = csv.DictReader(io.StringIO(pgodump("--probes", "--format=csv", app).stdout))
    assert [row["context"] for row in rows] == [probe["context"] for probe in file["probes"]]
    assert re.search(r"main:\d+ @ checksum:\d+ @ tangle$", pgodump("-x", app).stdout, re.M)


def test_selection(tmp_path):
    app = build(tmp_path, CLANG)
    everything = dumped(app, "--probes")["probes"]
    assert dumped(app, "--probes", "--function=tangle")["probes"] == [
        probe for probe in everything if "tangle" in probe["context"]] != []
    address = everything[-1]["address"]
    assert dumped(app, "--probes", f"--address={address}")["probes"] == [
        probe for probe in everything if probe["address"] == address]


def test_stripped_damaged_and_missing(tmp_path):
    app = build(tmp_path, CLANG)
    run("strip", app, "-o", tmp_path / "stripped")
    assert {probe["address"]
            for probe in dumped(tmp_path / "stripped", "--probes")["probes"]} == {None}
    result = pgodump("--probes", patched_copy(app, tmp_path / "bad", ".pseudo_probe", -1, b"\xff"),
                     status=1)
    assert "block" in result.stdout and re.search(r"\.pseudo_probe: offset 0x", result.stderr)
    assert PROBES in pgodump("--probes", words_objects() / "app").stdout


def test_missing_descriptors_are_named(tmp_path):
    app = build(tmp_path, CLANG)
    assert dumped(app, "--probes")["missing_probe_descriptors"] == 0
    guids = {probe["guid"] for probe in dumped(app, "--probes")["probes"]}
    run("llvm-objcopy-22", "-R", ".pseudo_probe_desc", app)
    assert dumped(app, "--probes")["missing_probe_descriptors"] == len(guids)
    assert ".pseudo_probe_desc is missing" in pgodump("--probes", app).stdout
