"""Every command opens a binary, and takes the options that they share, in the same way."""
import shutil

import pytest

from support.elf import patched_copy
from support.programs import words_objects, words_optimized, words_profile
from support.report_builds import recorded
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, pgodump_json, run

SAMPLES = "main:100:1\n 1: 100\n"


@pytest.fixture(scope="module")
def build():
    return words_optimized("-gdwarf-4", "-fsave-optimization-record")


@pytest.fixture(scope="module")
def trace(build, tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("trace"), build / "app")


@pytest.fixture
def commands(build, trace, tmp_path):
    """The arguments with which each command reads the binary "app"."""
    (tmp_path / "samples").write_text(SAMPLES)
    return {"accuracy": ["app", trace], "callsites": ["app"], "diff": [build / "app", "app"],
            "discriminators": ["app"], "remarks": ["--binary=app", build],
            "report": ["app", trace], "samples": ["--binary=app", "samples"]}


@pytest.mark.parametrize("strip", [["llvm-strip-22"], ["eu-strip"],
                                   ["objcopy", "--strip-debug", "-R", ".llvm_bb_addr_map"]])
def test_the_debug_file_gives_the_results_of_the_whole_file(build, trace, commands, strip,
                                                            tmp_path):
    def results():
        return [pgodump("-dl", f"--trace={trace}", "app", cwd=tmp_path).stdout.split(".text:")[1],
                *(pgodump_json(name, arguments, cwd=tmp_path)
                  for name, arguments in commands.items())]

    shutil.copy(build / "app", tmp_path)
    whole = results()
    run("objcopy", "--only-keep-debug", "app", "app.debug", cwd=tmp_path)
    run(strip, "app", cwd=tmp_path)
    run("objcopy", "--add-gnu-debuglink=app.debug", "app", cwd=tmp_path)
    assert results() == whole


def test_damaged_dwarf_is_never_taken_for_none(build, commands, tmp_path):
    patched_copy(build / "app", tmp_path / "app", ".debug_info", 4, b"\x63\0")
    for name, arguments in [*commands.items(), ("-l", ["app"])]:
        status = {"accuracy": 0, "diff": 0, "report": 0, "-l": 1, "samples": 0}.get(name, 2)
        result = pgodump(name, arguments, cwd=tmp_path, status=status)
        # A profile without MD5 names needs no debug information.
        assert name == "samples" or "app: .debug_info: " in result.stderr
        assert "with -g" not in result.stdout + result.stderr


def test_a_wrong_file_is_explained_in_the_same_words(commands, tmp_path):
    run(CLANG, "-c", "-emit-llvm", PROGRAMS / "words/hash.c", "-o", tmp_path / "app")
    expected = pgodump("app", cwd=tmp_path, status=1).stderr
    assert expected.startswith("pgodump: app: is LLVM bitcode, not an ELF file; ")
    commands["diff"] = ["--old-trace=samples", "app", "app"]
    for name, arguments in commands.items():
        assert pgodump(name, arguments, cwd=tmp_path, status=2).stderr == expected


def test_each_reader_names_another_readers_file(build):
    app, profile = build / "app", words_profile()
    for arguments, wanted in [(["accuracy", app], "a trace"), (["samples"], "a sample profile"),
                              (["remarks"], "an optimisation record"),
                              (["diff", app], "a report"), (["check"], "an ELF file")]:
        message = pgodump(arguments, profile, status=2).stderr
        assert f"{profile}: is an instrumentation profile, not {wanted}" in message


def test_a_function_without_a_match_is_an_error(build, commands, tmp_path):
    shutil.copy(build / "app", tmp_path)
    for name in ["accuracy", "callsites", "remarks", "samples", "--blocks"]:
        result = pgodump(name, commands.get(name, "app"), "--function=absent", cwd=tmp_path,
                         status=2 if name in commands else 1)
        assert "no function in" in result.stderr and "matches 'absent'" in result.stderr
        assert "warning" not in result.stderr


def test_top_cuts_ranked_lists_for_programs_too(build, trace):
    app, other = build / "app", words_objects(*MAP_FLAGS) / "app"
    for arguments, rows in [([app], lambda d: d["files"][0]["hottest_functions"]),
                            (["accuracy", app, trace], lambda d: d["worst_functions"]),
                            (["callsites", app], lambda d: d["call_sites"]),
                            (["diff", app, other], lambda d: d["lost_profile"]),
                            (["discriminators", app], lambda d: d["worst_keys"]),
                            (["remarks", build], lambda d: d["misses"])]:
        whole, first = (rows(pgodump_json(arguments, f"--top={n}", status=None)) for n in [0, 1])
        assert len(whole) > 1 and first == whole[:1], arguments
