"""Which input gave each function and each call, scored against the linker's own map."""
import collections

import pytest

from support.linking import GNU_LINKERS, copy_objects, link_silently, owners_by_map
from support.programs import GTEST_OBJECTS, gtest_optimized
from support.tools import CLANGXX
from support.twins import TWINS_INPUTS, twins_objects

pytestmark = pytest.mark.parametrize("linker", GNU_LINKERS)


def share_answered(directory, linker, *arguments):
    file = link_silently(directory, linker, arguments, "-Wl,-Map=map", driver=CLANGXX)
    owner = owners_by_map(directory / "map")
    functions = [f for f in file["functions"] if not f["dead"] and not f["folded"]]
    answered = [f for f in functions if f["input"]]
    assert [f for f in answered if f["input"] != owner(int(f["address"], 16))] == []
    assert {f["attribution"] for f in answered} == {"inferred"}
    return len(answered) / len(functions)


@pytest.mark.parametrize("strip", [[], ["-s"]], ids=str)
def test_googletest(linker, strip, tmp_path):
    copy_objects(gtest_optimized(), tmp_path)
    assert share_answered(tmp_path, linker, GTEST_OBJECTS[::-1], strip) >= 0.99


@pytest.mark.parametrize("flags", [(), ("-ffunction-sections",)], ids=str)
@pytest.mark.parametrize("strip", [[], ["-s"]], ids=str)
def test_identical_statics_in_files_of_one_name(linker, flags, strip, tmp_path):
    copy_objects(twins_objects(*flags), tmp_path)
    assert share_answered(tmp_path, linker, TWINS_INPUTS, strip) == 1


def test_reordered_code_gets_no_wrong_answer(linker, tmp_path):
    copy_objects(twins_objects("-ffunction-sections"), tmp_path)
    (tmp_path / "script").write_text(
        "SECTIONS { . = 0x10000; .text : { d4/u.o(.text*) d1/u.o(.text*) *(.text*) } }")
    assert 0.4 < share_answered(tmp_path, linker, TWINS_INPUTS, "-nostdlib", "-static",
                                "-Wl,-T,script,-e,main,--unresolved-symbols=ignore-all",
                                "-Wl,--no-warn-rwx-segments" if linker == "bfd" else []) < 1


@pytest.mark.parametrize("strip", [[], ["-s"]], ids=str)
def test_inline_functions_calls_count_once(linker, strip, tmp_path):
    copy_objects(twins_objects(), tmp_path)
    file = link_silently(tmp_path, linker, TWINS_INPUTS, strip, driver=CLANGXX)
    weights = collections.defaultdict(list)
    for call in file["call_graph"]:
        weights[call["caller"]].append(call["weight"])
    # Six units, 100 times each, with four rounds in the loop.
    assert weights["_Z10shared_sumi"] == [pytest.approx(2400, abs=1)]
    # The weak definitions were overridden, and have the strong one's profile.
    assert weights["_Z4hooki"] == [600]
    assert weights["_ZN12_GLOBAL__N_16helperEi"] == [100] * 6
    names = collections.Counter(f["name"] for f in file["functions"])
    assert (names["_Z10shared_sumi"], names["_Z4hooki"], names[None]) == (1, 1, 6)
