"""A reader written from docs/format.md alone agrees with pgodump."""
import re

from support.chunks import chunks_of, rows_of
from support.elf import MAP, section_bytes
from support.linking import link_silently, words_in
from support.tools import ROOT


def test_the_example_in_the_specification():
    (example,) = re.findall(r"For example, `([0-9a-f ]+)`", (ROOT / "docs/format.md").read_text())
    assert rows_of(bytes.fromhex(example)) == [[0x1234, 0, 7], [255, 0, 0]]


def test_a_real_section(tmp_path):
    file = link_silently(tmp_path, "bfd", words_in(tmp_path))
    chunks = dict(chunks_of(section_bytes(tmp_path / "app", ".pgometa")))
    strings = chunks.pop("STRS")
    tables = {tag: rows_of(payload) for tag, payload in chunks.items()}

    def string(offset):
        return strings[offset:].split(b"\0")[0].decode()

    assert tables["IDNT"][0][4] == len(section_bytes(tmp_path / "app", MAP))
    assert [[string(row[0]), hex(row[1]), row[6], row[7], string(tables["INPT"][row[9] - 1][0])]
            for row in tables["FUNC"]] == [
        [f[key] for key in ["name", "address", "entry_count", "max_count", "input"]]
        for f in file["functions"]]
    assert [string(tables["FUNC"][row[0] - 1][0]) for row in tables["NAME"]] == sorted(
        f["name"] for f in file["functions"])
    assert [row[0] for row in tables["ADDR"]] == sorted(row[1] for row in tables["FUNC"])
    assert sorted((string(row[0]), string(row[1]), row[2]) for row in tables["CALL"]) == sorted(
        tuple(call.values()) for call in file["call_graph"])
    assert tables["SUMM"][0][3] == file["summary"]["hot_threshold"]
