"""Beside the LTO plugins of LLVM and GCC."""
import shutil

import pytest

from support.cache import cached
from support.linking import (GNU_LINKERS, LTO_MAP_FLAGS, advised_flags, alarms, copy_objects, link,
                             link_silently, statuses, words_in)
from support.oracle import dumped
from support.programs import WORDS_SOURCES, words_profile
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, run

OBJECTS = [source.stem + ".o" for source in WORDS_SOURCES]
on_both = pytest.mark.parametrize("linker", GNU_LINKERS)
in_both_modes = pytest.mark.parametrize("mode", ["-flto=full", "-flto=thin"])


@cached("words")
def bitcode(directory, *flags):
    run(CLANG, "-O2", flags, "-c", WORDS_SOURCES, cwd=directory)


def optimized_in(directory, mode, *flags):
    copy_objects(bitcode(mode, f"-fprofile-use={words_profile()}", *MAP_FLAGS, *flags), directory)
    return [*OBJECTS, "-O2", mode]


@on_both
@in_both_modes
def test_functions_are_indexed_under_no_temporary_name(linker, mode, tmp_path):
    arguments = optimized_in(tmp_path, mode)
    assert alarms(link(tmp_path, linker, arguments, LTO_MAP_FLAGS)) == []
    file = dumped(tmp_path / "app", "-f", "-t", "--inputs", "--call-graph")
    assert file["summary"]["status"] == "profiled"
    assert ("main", 1) in [(f["name"], f["entry_count"]) for f in file["functions"]]
    assert file["call_graph"] and statuses(file)
    assert all(name.startswith("LTO") for name in statuses(file))
    first = (tmp_path / "app").read_bytes()
    link(tmp_path, linker, arguments, LTO_MAP_FLAGS)
    assert (tmp_path / "app").read_bytes() == first


@on_both
@in_both_modes
@pytest.mark.parametrize("flags", [[], ["-s"], [LTO_MAP_FLAGS.rsplit(",", 1)[0]]], ids=str)
def test_missing_link_flags_are_given(linker, mode, flags, tmp_path):
    result = link(tmp_path, linker, optimized_in(tmp_path, mode), flags)
    assert alarms(result) == [("no-metadata", None)]
    assert advised_flags(result)[0] in LTO_MAP_FLAGS


@on_both
def test_lto_flag_without_bitcode_is_silent(linker, tmp_path):
    link_silently(tmp_path, linker, words_in(tmp_path), "-flto")


@on_both
@in_both_modes
def test_native_object_among_bitcode(linker, mode, tmp_path):
    arguments = optimized_in(tmp_path, mode)
    run(CLANG, "-O2", MAP_FLAGS, "-c", PROGRAMS / "words/hash.c", cwd=tmp_path)
    result = link(tmp_path, linker, arguments, LTO_MAP_FLAGS)
    assert alarms(result) == [("unprofiled-input", "hash.o")]


@on_both
@in_both_modes
def test_profile_that_reached_nothing(linker, mode, tmp_path):
    copy_objects(bitcode(mode), tmp_path)
    result = link(tmp_path, linker, OBJECTS, "-O2", mode, LTO_MAP_FLAGS)
    assert alarms(result) == [("profile-not-applied", None)]


@on_both
@in_both_modes
def test_instrumented_bitcode_fails_the_link(linker, mode, tmp_path):
    arguments = optimized_in(tmp_path, mode)
    shutil.copy(bitcode(mode, "-fprofile-generate") / "source.o", tmp_path)
    result = link(tmp_path, linker, arguments, LTO_MAP_FLAGS, "-fprofile-generate", status=1)
    assert [tag for tag, _ in alarms(result)] == ["instrumented-code"]


@on_both
@in_both_modes
def test_training_links_are_silent(linker, mode, tmp_path):
    copy_objects(bitcode(mode, "-fprofile-generate"), tmp_path)
    for flags in [[], LTO_MAP_FLAGS]:
        link_silently(tmp_path, linker, OBJECTS, mode, "-fprofile-generate", flags)
    second_round = [f"-fprofile-use={words_profile()}", "-fcs-profile-generate"]
    arguments = optimized_in(tmp_path, mode, second_round[1])
    for flags in [[], LTO_MAP_FLAGS, [LTO_MAP_FLAGS, "-s"]]:
        file = link_silently(tmp_path, linker, arguments, second_round, flags)
        assert file["summary"]["status"] == "instrumented"


@on_both
def test_beside_the_lto_of_gcc(linker, tmp_path):
    inputs = words_in(tmp_path)
    run("gcc", "-O2", "-flto", "-c", PROGRAMS / "words/source.c", cwd=tmp_path)
    file = link_silently(tmp_path, linker, inputs, "-O2", "-flto", driver="gcc")
    assert statuses(file)["main.o"] == "profiled"
    first = (tmp_path / "app").read_bytes()
    link_silently(tmp_path, linker, inputs, "-O2", "-flto", driver="gcc")
    assert (tmp_path / "app").read_bytes() == first


def test_objects_that_ld_bfd_keeps_elsewhere_are_hidden(tmp_path):
    arguments = optimized_in(tmp_path, "-flto=full")
    result = link(tmp_path, "bfd", arguments, LTO_MAP_FLAGS, "-Wl,-plugin-opt=obj-path=kept.o")
    assert (alarms(result), result.verdict) == ([("cannot-judge", None)], "unknown")
    assert "pgometa-link" in result.stderr


@on_both
def test_the_users_temporary_directory_is_left_empty(linker, tmp_path):
    (tmp_path / "tmp").mkdir()
    result = link(tmp_path, linker, optimized_in(tmp_path, "-flto=thin"), LTO_MAP_FLAGS,
                  env={"TMPDIR": tmp_path / "tmp"})
    assert alarms(result) == [] and not list((tmp_path / "tmp").iterdir())
