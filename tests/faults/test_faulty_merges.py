"""Allocations fail and bytes are damaged while a link weighs the profile."""
import shutil

import pytest

from support.faults import damage_each, fail_each
from support.linking import LTO_MAP_FLAGS
from support.tools import MAP_FLAGS
from support.weighed import KINDS, TRAINED, Build, objects

POLICY = """
    min-matched-share 1%
    min-executions 1
    require-ran heavy
    require-link-check
    severity unprofiled-input note
    override stale-profile heavy.o known
    override untrained app known"""
STRICT = """
    min-matched-share 100%
    min-executions 1000000000
    require-ran idle
    require-ran nobody
    require-profile
    min-profiled-share 100%
"""


def check(build, inputs, *options, flags=()):
    build.run(build.compiler, inputs, flags, "-Wl,--unresolved-symbols=ignore-all", "-o", "app")
    fail_each(build.directory, "merge", "app", inputs, options)


@pytest.mark.parametrize("kind", KINDS)
def test_edits(kind, tmp_path):
    build = Build(tmp_path, kind, "-DEDIT_SCRAMBLE", "-DEDIT_LIGHT", "-DEDIT_MAIN")
    build.compile(["module"])
    (tmp_path / "policy").write_text(POLICY)
    check(build, objects([*TRAINED, "module"]), "policy=policy", "fail-on=never")
    fail_each(tmp_path, "decode", "heavy.o")
    build.link()
    fail_each(tmp_path, "decode", "app")


@pytest.mark.parametrize("kind", KINDS)
def test_renamed_functions(kind, tmp_path):
    build = Build(tmp_path, kind, "-Dscramble=other", "-Dlight=renamed")
    (tmp_path / "policy").write_text(STRICT)
    check(build, objects(), "policy=policy", "fail-on=never")


@pytest.mark.parametrize("kind", KINDS)
def test_programs_that_training_never_ran(kind, tmp_path):
    build = Build(tmp_path, kind)
    build.compile(["sibling", "module"])
    check(build, objects(["sibling", "heavy"]))
    check(build, objects(["sibling"]))
    check(build, objects(["module"]), flags="-shared")


@pytest.mark.parametrize("kind", ["ir", "gcov"])
def test_weak_training_and_a_partial_link(kind, tmp_path):
    build = Build(tmp_path, kind, training=["exit"])
    build.compile(["light"], use=[])
    build.run("ld.bfd", "-r", objects(), "-o", "all.o")
    check(build, ["all.o"])


def test_gcda_files_that_are_unusable_or_unclaimed(tmp_path):
    build = Build(tmp_path, "gcov")
    (tmp_path / "light.gcda").write_bytes(b"")
    (tmp_path / "idle.gcda").write_bytes(b"not a profile")
    (tmp_path / "heavy.c").write_text("unsigned heavy(unsigned seed) { return seed; }")
    build.compile(TRAINED)
    build.compile(["heavy"], "-o", "other.o", "-Dheavy=other")
    check(build, objects([*TRAINED, "other"]))
    (tmp_path / "main.gcda").write_bytes((tmp_path / "main.gcda").read_bytes()[:-4])
    build.compile(["main"], "-fdump-ipa-profile=dump")
    check(build, objects())


def test_mixed_profiles_and_samples(tmp_path):
    build = Build(tmp_path, "ir")
    shutil.copy(Build(tmp_path / "other", "ir", training=["exit"]).directory / "idle.o", tmp_path)
    (tmp_path / "samples").write_text("light:900:20\n 2: 20\n")
    build.compile(["light"], "-g1", use=["-fprofile-sample-use=samples"])
    check(build, objects())


@pytest.mark.parametrize("kind", ["ir", "front-end"])
@pytest.mark.parametrize("unrecorded", [TRAINED, ["heavy"]], ids=["all", "one"])
def test_a_given_profile(kind, unrecorded, tmp_path):
    build = Build(tmp_path, kind, "-DEDIT_LIGHT")
    for edit in ["-DEDIT_SCRAMBLE", "-Dheavy=renamed"]:
        build.run(build.compiler, build.flags, build.use, MAP_FLAGS, edit, "-c",
                  [f"{name}.c" for name in unrecorded])
        check(build, objects(), "profile=app.profdata")
        check(build, objects())
    fail_each(tmp_path, "decode", "heavy.o")


@pytest.mark.parametrize("unrecorded", [TRAINED, ["heavy"]], ids=["all", "one"])
@pytest.mark.parametrize("flags", [[], ["-DEDIT_SCRAMBLE"], ["-fno-profile-use"]], ids=str)
def test_objects_without_a_map(flags, unrecorded, tmp_path):
    build = Build(tmp_path, "ir")
    build.run(build.compiler, build.flags, build.use, "-c", [f"{name}.c" for name in unrecorded])
    build.run(build.compiler, build.flags, build.use, flags, "-c", "heavy.c")
    check(build, objects())


@pytest.mark.parametrize("kind", ["ir", "gcov"])
def test_each_byte_of_a_recorded_object(kind, tmp_path):
    build = Build(tmp_path, kind)
    build.run(build.compiler, objects(), "-o", "app")
    damage_each(tmp_path, "main.o", "decode", "main.o")
    damage_each(tmp_path, "main.o", "merge", "app", objects())


def test_recorded_bitcode(tmp_path):
    build = Build(tmp_path, "ir", "-flto=thin")
    build.run(build.compiler, build.flags, build.use, "-c", "idle.c")
    check(build, objects(), "fail-on=never", flags=["-flto=thin", LTO_MAP_FLAGS])
    damage_each(tmp_path, "light.o", "merge", "app", objects())


def test_an_archive_within_a_thin_one(tmp_path):
    build = Build(tmp_path, "ir")
    build.run("ar", "rc", "inner.a", "light.o", "idle.o")
    build.run("ar", "rcT", "outer.a", "inner.a")
    build.run(build.compiler, "main.o", "heavy.o", "outer.a", "-o", "app")
    job = ["merge", "app", "main.o", "heavy.o", "outer.a", "light.o", "outer.a", "idle.o"]
    fail_each(tmp_path, job)
    damage_each(tmp_path, "outer.a", job)
    damage_each(tmp_path, "inner.a", job)
