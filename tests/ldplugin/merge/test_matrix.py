"""Over kinds of profile, LTO modes and flags, a sound build is silent and an edited one is not.

By default each value is tried at least once. PGOMETA_FULL_MATRIX=1 tries every combination.
"""
import itertools
import json
import os
import shutil

import pytest

from support.cache import cached
from support.edited import PROBE_CACHE, WRAPPER
from support.tools import CLANG, CLANGXX, LAUNCHER, MAP_FLAGS, PROGRAMS, run

LANGUAGES = {"c": (CLANG, ["main.c", "work.c", "odd.c"]),
             "c++": (CLANGXX, ["client.cc", "shapes.cc"])}
KINDS = ["ir", "front-end", "sparse", "cs-ir"]
LTO = {"no-lto": [], "thin": ["-flto=thin"], "full": ["-flto=full"]}
FLAGS = {
    "plain": [],
    "Os": ["-Os"],
    "large": ["-mcmodel=large"],
    "sections": ["-ffunction-sections", "-fPIC", "-DINDIRECT"],
    "discriminators": ["-g", "-fdebug-info-for-profiling"],
    "asan": ["-fsanitize=address"],
    "cfi": ["-fsanitize=cfi", "-fvisibility=hidden"],
}
LTO_MAP_FLAGS = "-Wl,--lto-basic-block-address-map,-mllvm,-pgo-analysis-map=all"

USUAL = [
    ("c", "ir", "no-lto", "large"), ("c", "front-end", "full", "sections"),
    ("c", "sparse", "no-lto", "discriminators"), ("c", "cs-ir", "thin", "plain"),
    ("c", "ir", "thin", "cfi"), ("c", "ir", "no-lto", "asan"),
    ("c++", "front-end", "thin", "Os"), ("c++", "ir", "no-lto", "plain"),
]
ALL = [build for build in itertools.product(LANGUAGES, KINDS, LTO, FLAGS)
       if build[2:] != ("no-lto", "cfi")]
BUILDS = ALL if os.environ.get("PGOMETA_FULL_MATRIX") else USUAL


@cached("varied")
def trained(directory, language, kind, lto, flags):
    """Holds the sources and their app.profdata."""
    compiler, sources = LANGUAGES[language]
    shutil.copytree(PROGRAMS / "varied", directory, dirs_exist_ok=True)

    def train(name, *instrumentation):
        run(compiler, "-O2", LTO[lto], FLAGS[flags], instrumentation, "-fuse-ld=lld", sources,
            "-o", "trainer", cwd=directory)
        run("./trainer", cwd=directory, env={"LLVM_PROFILE_FILE": f"{name}.profraw"})
        run("llvm-profdata-22", "merge", ["--sparse"] * (kind == "sparse"), "-o", "app.profdata",
            sorted(directory.glob("*.profraw")), cwd=directory)
        (directory / "trainer").unlink()

    train("first", "-fprofile-instr-generate" if kind == "front-end" else "-fprofile-generate")
    if kind == "cs-ir":
        train("second", "-fprofile-use=app.profdata", "-fcs-profile-generate")


class Build:
    def __init__(self, directory, build, recorded):
        language, _, lto, flags = build
        shutil.copytree(trained(*build), directory, dirs_exist_ok=True)
        self.directory, self.recorded = directory, recorded
        self.compiler, self.sources = LANGUAGES[language]
        self.flags = ["-O2", *LTO[lto], *FLAGS[flags], "-fprofile-use=app.profdata"]

    def compile(self, *arguments):
        command = [WRAPPER, self.compiler] if self.recorded else [self.compiler, MAP_FLAGS]
        run(command, self.flags, "-w", "-c", arguments, cwd=self.directory, env=PROBE_CACHE)

    def link(self):
        """What it printed, and the report."""
        tool, flags = (WRAPPER, []) if self.recorded else (LAUNCHER, LTO_MAP_FLAGS)
        result = run(tool, "--report=report.json", self.compiler, self.flags, flags, "-fuse-ld=lld",
                     sorted(path.name for path in self.directory.glob("*.o")), "-o", "app",
                     cwd=self.directory, env=PROBE_CACHE)
        # LLVM has its own warnings, on the edit and on the function that is declared hot.
        said = [line for line in result.stderr.splitlines() if not line.startswith("ld.lld: ")]
        return "\n".join(said), json.loads((self.directory / "report.json").read_text())


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "inferred"])
@pytest.mark.parametrize("combination", BUILDS, ids="-".join)
def test_sound_then_edited(combination, recorded, tmp_path):
    build = Build(tmp_path, combination, recorded)
    build.compile(build.sources)
    said, report = build.link()
    assert said == ""
    assert report["verdict"] == "pass" or not recorded

    build.compile("-DEDITED", build.sources[1])
    said, report = build.link()
    if recorded:
        assert "stale-profile" in said and "heavy" in said
    else:
        assert "heavy" in said or report["verdict"] == "unknown"
        assert any("heavy" in finding["message"] for finding in report["findings"])


SAMPLES = "heavy:900000:3000\n 2: 3000\n 5: 150000\nlight:6000:3000\n 2: 3000\n" \
    "twice:600:300\n 2: 300\nmain:9000:1\n 8: 3000\n 9: 3000 heavy:3000 light:3000\n"


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "inferred"])
@pytest.mark.parametrize("lto, debug", [("no-lto", []), ("no-lto", ["-g1"]), ("thin", ["-g1"])],
                         ids=str)
def test_a_sample_profile_is_silent_and_unknown(lto, debug, recorded, tmp_path):
    """Samples are matched by name and line, so an edit discards nothing that could be missed."""
    build = Build(tmp_path, USUAL[0], recorded)
    (tmp_path / "samples.txt").write_text(SAMPLES)
    build.flags = ["-O2", *LTO[lto], *debug, "-fprofile-sample-use=samples.txt"]
    build.compile(build.sources)
    said, report = build.link()
    assert (said, report["verdict"]) == ("", "unknown")
    assert any("pgodump callsites" in finding["message"] for finding in report["findings"])
