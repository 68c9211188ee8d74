"""What other people's builds record of themselves, in a dump and in "check"."""
import re
import shutil

import pytest

from support.cache import cached
from support.elf import patched_copy
from support.linking import plugin
from support.programs import WORDS_INPUTS, words_optimized
from support.shipping import alarms, check, go_program, make_tree, pack, split_debug, tags
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, pgodump, pgodump_json, run

SOURCES = {
    "main.c": "int hot(int), cold(int);\n"
              "int main(int n, char **v) { return n > 3 ? cold(*v[1]) : hot(n); }\n",
    "hot.c": "volatile int sink;\n__attribute__((noipa)) int hot(int n)\n"
             "{ for (int i = 0; i < n * 99; i++) sink += i % 7 ? i : sink * n; return 0; }\n",
    "cold.c": "__attribute__((noipa)) int cold(int n) { return n * n + 77 / n; }\n"}
USE = "-fprofile-use"


@cached()
def built(directory, compiler, flags, profiled=(), silent=()):
    """Holds app. The `profiled` files get the option, and the `silent` ones none of `flags`."""
    make_tree(directory, {name: text.encode() for name, text in SOURCES.items()})
    if compiler == CLANG:
        run("llvm-profdata-22", "merge", "-o", "default.profdata", "-", input=":ir\n",
            cwd=directory)
    for name in SOURCES:
        run(compiler, "-O2", "-w", [] if name in silent else flags.split(),
            [USE] * (name in profiled), "-c", name, cwd=directory)
    run(compiler, "-O2", flags.split(), "-Wl,--build-id", "main.o", "hot.o", "cold.o", "-o", "app",
        cwd=directory)


def facts_of(entry):
    return "\n".join(f"{fact['fact']} [{fact['source']}]" for fact in entry["build_evidence"])


def dumped(path, *options):
    (entry,) = pgodump_json(*options, path)["files"]
    return entry


def options_by_file(entry):
    return {file["name"]: file["profile_option"] for file in entry["source_files"]}


def required(*arguments, **options):
    return check("--require-profile", *arguments, status=1, **options)


RECORDING = [("gcc", "-g"), ("gcc", "-gdwarf-4"), ("gcc", "-g -gz"), ("gcc", "-g -flto"),
             (CLANG, "-g -grecord-command-line"), (CLANG, "-g -frecord-command-line")]


@pytest.mark.parametrize("compiler, flags", RECORDING)
def test_each_source_file_has_its_option_and_its_share(compiler, flags):
    app = built(compiler, flags, ("main.c", "hot.c")) / "app"
    entry, (checked,) = dumped(app), check(app)["files"]
    # clang records an option under its first name.
    use = "-fprofile-instr-use" if compiler == CLANG else USE
    assert options_by_file(entry) == {"main.c": use, "hot.c": use, "cold.c": "none"}
    assert checked["source_files"] == entry["source_files"]
    assert checked["build_evidence"] == entry["summary"]["build_evidence"]

    sizes = {name: int(size, 16) for size, name in
             re.findall(r"^\w+ (\w+) [Tt] (hot|cold|main)$", run("nm", "-S", app).stdout, re.M)}
    for file in entry["source_files"]:
        size = sizes[file["name"][:-2]]
        assert file["code_bytes"] == size
        assert file["share"] == pytest.approx(size / sum(sizes.values()))
        assert file["lto_option"] == ("-flto" if "-flto" in flags else "none")
    facts = facts_of(checked)
    assert re.search(rf"^{use} was given for 2 source files .* shows intent", facts, re.M)
    assert re.search(r"^no profile option was given for 1 source file .*: cold\.c ", facts, re.M)
    assert "Build evidence:" in pgodump(app).stdout
    assert re.search(r"none .* cold\.c$", pgodump("--inputs", app).stdout, re.M)


@pytest.mark.parametrize("compiler, flags", [*RECORDING, (CLANG, "-frecord-command-line")])
def test_an_option_never_passes_and_its_absence_fails(compiler, flags):
    with_option, without = built(compiler, flags, ("hot.c",)), built(compiler, flags)
    assert required(with_option / "app")["verdict"] == "unknown"
    report = required(without / "app")
    assert report["verdict"] == "fail"
    assert f"pgometa-cc {compiler.split('-')[0]}" in report["findings"][0]["advice"]
    assert pgodump("check", without / "app").stdout == ""
    check("--require-profile", "--override=no-metadata app not ours", without / "app")


@pytest.mark.parametrize("build", [
    ("gcc", ""), ("gcc", "-g -gno-record-gcc-switches"), (CLANG, "-g"), ("gcc", "-g -gsplit-dwarf"),
    ("gcc", "-g", ("hot.c",), ("hot.c",))], ids=str)
def test_an_option_that_is_not_recorded_is_not_absent(build):
    assert required(built(*build) / "app")["verdict"] == "unknown"


@pytest.mark.parametrize("build", [
    ("gcc", "-g -gsplit-dwarf"), ("gcc", "-gdwarf-4 -gsplit-dwarf"), (CLANG, "-g -gsplit-dwarf"),
    ("gcc", "-g -gno-record-gcc-switches"), ("gcc", ""), (CLANG, "")], ids=str)
def test_a_command_line_does_not_speak_for_other_objects(tmp_path, build):
    hidden, plain = built(*build, ("main.c", "hot.c")), built("gcc", "-frecord-gcc-switches")
    run("gcc", hidden / "main.o", hidden / "hot.o", plain / "cold.o", "-o", tmp_path / "app")
    (file,) = required(tmp_path / "app")["files"]
    assert file["verdict"] == "unknown"
    assert ("2 source files are in .dwo files" in facts_of(file)) == ("split" in build[1])


def test_the_command_lines_of_gcc_fail_a_file_if_each_source_has_one(tmp_path):
    plain = built("gcc", "-frecord-gcc-switches")
    silent = built("gcc", "", ("main.c", "hot.c"))
    run("gcc", "-shared", plain / "cold.o", "-o", tmp_path / "one.so")
    run("strip", "one.so", "-o", "stripped.so", cwd=tmp_path)
    run("ar", "rcs", tmp_path / "all.a", plain / "hot.o", plain / "cold.o")
    run("ar", "rcs", tmp_path / "some.a", silent / "hot.o", plain / "cold.o")
    files = required(plain / "hot.o", "one.so", "all.a", "some.a", "stripped.so", plain / "app",
                     cwd=tmp_path)["files"]
    assert [file["verdict"] for file in files] == ["fail"] * 3 + ["unknown"] * 3


def test_text_has_the_evidence_whenever_the_policy_makes_it_matter():
    app = built("gcc", "-g") / "app"
    for option in ["--require-profile", "--severity=no-metadata=error"]:
        assert "no profile option was given for 3" in pgodump("check", option, app, status=1).stdout


def test_a_file_with_counts_has_one_line_of_evidence():
    flags = " ".join(["-g", "-grecord-command-line", *MAP_FLAGS])
    text = pgodump(built(CLANG, flags, ("main.c", "hot.c")) / "app").stdout
    assert re.search(r"Build evidence:? +compiled by clang, -fprofile-instr-use for 2 of 3", text)


def test_lto_hides_the_command_lines_of_its_sources(tmp_path):
    lto, plain = (built("gcc", f"-frecord-gcc-switches {flag}", profiled)
                  for flag, profiled in [("-flto", ("main.c", "hot.c")), ("", ())])
    run("gcc", "-O2", "-flto", "-frecord-gcc-switches", lto / "main.o", lto / "hot.o",
        plain / "cold.o", "-o", tmp_path / "app")
    (file,) = required(tmp_path / "app")["files"]
    assert file["verdict"] == "unknown" and "LTO generated code" in facts_of(file)


def test_objects_and_archives(tmp_path):
    some, none = built("gcc", "-g", ("main.c", "hot.c")), built("gcc", "-g")
    for name, members in [("some.a", [some / "hot.o", some / "cold.o"]),
                          ("none.a", [none / "hot.o", none / "cold.o"]),
                          ("silent.a", [built("gcc", "") / "hot.o", none / "cold.o"])]:
        run("ar", "rcs", tmp_path / name, members)
    files = required("some.a", "none.a", "silent.a", none / "hot.o", cwd=tmp_path)["files"]
    assert [file["verdict"] for file in files] == ["unknown", "fail", "unknown", "fail"]
    assert options_by_file(files[0]) == {"hot.c": USE, "cold.c": "none"}


@pytest.mark.parametrize("flags", ["-g", "-gdwarf-4", "-g -flto"])
def test_debug_files_that_dwz_has_shrunk(tmp_path, flags):
    """As in Debian and Fedora, the producers end up in a file that two programs share."""
    source = built("gcc", flags, ("main.c", "hot.c"))
    tree, debug = make_tree(tmp_path / "tree", {"usr/bin/app": b""}), tmp_path / "debug"
    shared = "usr/lib/debug/.dwz/app.debug"
    make_tree(debug, {shared: b""})
    make_tree(tmp_path, {"one": source / "app", "two": source / "app"})
    run("dwz", "-m", debug / shared, "-M", f"/{shared}", "one", "two", cwd=tmp_path)
    split_debug(tmp_path / "one", tree / "usr/bin/app", debug / "usr/lib/debug/app.debug")
    expected = {"main.c": USE, "hot.c": USE, "cold.c": "none"}

    directory = f"--debug-dir={debug}/usr/lib/debug"
    assert options_by_file(dumped(tree / "usr/bin/app", directory)) == expected
    for option in [directory, f"--debug-package={pack(debug, tmp_path / 'debug.tar')}"]:
        (file,) = check(option, pack(tree, tmp_path / "p.tar"))["files"]
        assert options_by_file(file) == expected
    (debug / shared).unlink()
    (file,) = required(directory, tree)["files"]
    assert file["verdict"] == "unknown" and f"/{shared}, which was not found" in facts_of(file)


def test_damaged_debug_information_is_named_and_proves_nothing(tmp_path):
    app = patched_copy(built("gcc", "-g") / "app", tmp_path / "app", ".debug_info", 12, b"\x7f")
    (file,) = required(app)["files"]
    assert file["verdict"] == "unknown" and "debug information cannot be read" in facts_of(file)


@cached("collatz.rs")
def rust_program(directory):
    run("rustc", "-O", "-Cprefer-dynamic", PROGRAMS / "collatz.rs", cwd=directory)


def test_the_advice_fits_the_compiler():
    for path, words in [(built("gcc", "") / "app", "pgometa-cc gcc"),
                        (built(CLANG, "-g") / "app", "pgometa-cc clang"),
                        (rust_program() / "collatz", "--compiler=rustc"),
                        (go_program() / "plain", "go build -pgo")]:
        assert words in pgodump(path).stdout
        assert words in required(path)["findings"][0]["advice"]


def test_go():
    names = ["plain", "pgo", "cover", "old-cover"]
    files = required([go_program() / name for name in names])["files"]
    assert [(file["verdict"], file["status"]) for file in files] == [
        ("fail", "no-metadata"), ("unknown", "no-metadata"), *[("fail", "instrumented")] * 2]
    assert "-pgo=a.prof was given; this shows intent" in facts_of(files[1])
    assert "-cover=true" in facts_of(files[2])


def test_a_file_that_bolt_rewrote_keeps_its_names_and_its_verdict(tmp_path):
    run(CLANG, plugin(), "-Wl,--build-id,--emit-relocs", WORDS_INPUTS, "-o", tmp_path / "app",
        cwd=words_optimized())
    run("llvm-bolt-22", "app", "-o", "bolted", cwd=tmp_path)
    before, after = dumped(tmp_path / "app", "-tf"), dumped(tmp_path / "bolted", "-tf")
    assert after["functions"] == before["functions"] and after["functions"][0]["name"]
    assert "llvm-bolt-22 app -o bolted [.note.bolt_info]" in facts_of(after["summary"])

    split_debug(tmp_path / "bolted", tmp_path / "stripped", tmp_path / "debug/bolted.debug")
    for arguments in [["bolted"], ["stripped"], ["--debug-dir=debug", "stripped"]]:
        arguments += ["--require-profile", "--require-link-check", "--fail-on=warning"]
        assert check(arguments, cwd=tmp_path)["files"][0]["link_verdict"] == "pass"
        assert re.fullmatch(r"note: \w+: outdated-metadata: BOLT has rewritten the file .*\n",
                            pgodump("check", arguments, cwd=tmp_path).stdout)

    run("llvm-bolt-22", "-instrument", "app", "-o", "counting", cwd=tmp_path)
    assert dumped(tmp_path / "counting", "-f")["summary"]["status"] == "instrumented"
    answer = pgodump_json("report", tmp_path / "counting")
    assert (answer["verdict"], answer["fixes"][0]["tag"]) == ("fail", "instrumented-code")

    patched_copy(tmp_path / "bolted", tmp_path / "bolted", ".llvm_bb_addr_map", 4, b"\x63")
    assert "outdated-metadata" in tags(check(tmp_path / "bolted", status=None))


@pytest.mark.parametrize("link, bolt, keeps_names", [
    ([], [], True), (["-Wl,--emit-relocs"], ["-force-patch"], True),
    (["-Wl,--emit-relocs"], ["-use-old-text", "-no-huge-pages", "-align-text=16"], False)], ids=str)
def test_bolt_on_a_file_that_was_not_linked_through_pgometa(tmp_path, link, bolt, keeps_names):
    """BOLT drops the no-ops, which makes room for the new code in the old .text."""
    (tmp_path / "a.c").write_text(
        "".join(f'int f{i}(void) {{ asm volatile(".fill 14, 1, 0x90"); return {i}; }}\n'
                for i in range(400)) + 'int main(void) { asm volatile(".fill 30000, 1, 0x90"); }\n')
    run(CLANG, "-O2", MAP_FLAGS, link, "a.c", "-o", "app", cwd=tmp_path)
    run("llvm-bolt-22", "app", bolt, "-o", "bolted", cwd=tmp_path)
    before, after = ([function["name"] for function in dumped(tmp_path / name, "-t")["functions"]]
                     for name in ["app", "bolted"])
    assert after == (before if keeps_names else [None] * len(before))
    assert "inconsistent-metadata" not in tags(check(tmp_path / "bolted", status=None))


@cached()
def writing_programs(directory):
    """Each file in yes/ is instrumented. Those in no/ come close, and write nothing."""
    source = directory / "a.c"
    source.write_text("int main(int argc, char **argv) { return argc > 2 ? argv[1][0] : 0; }\n")
    yes, no = make_tree(directory / "yes", {}), make_tree(directory / "no", {})
    plain = no / "plain.o"
    run("gcc", "-O2", "-c", source, "-o", plain)
    for output, *command in [
            (yes / "memprof", CLANG, "-fmemory-profile", source),
            (yes / "memprof.so", CLANG, "-fmemory-profile", "-fPIC", "-shared", source),
            (yes / "memprof.o", CLANG, "-fmemory-profile", "-c", source),
            (yes / "gprof", "gcc", "-pg", source),
            (yes / "gprof.o", "gcc", "-pg", "-c", source),
            (yes / "gprof.so", "gcc", "-pg", "-fPIC", "-shared", source),
            (yes / "gprof-static", "gcc", "-pg", "-static", plain),
            (yes / "gprof-runtime", "gcc", "-pg", plain),
            (yes / "llvm-runtime", CLANG, "-fprofile-generate", "-Wl,--gc-sections", plain),
            (no / "gcov-runtime", "gcc", "--coverage", "-Wl,-u,__gcov_init", plain),
            (no / "static", "gcc", "-static", plain),
            (no / "module.o", "gcc", "-pg", "-mfentry", "-mrecord-mcount", "-fno-pie", "-c",
             source),
            (no / "relocatable", "gcc", "-Wl,--emit-relocs", plain)]:
        run(command, "-o", output)
    run("llvm-bolt-22", "-instrument", no / "relocatable", "-o", yes / "bolt")
    for name in ["memprof", "memprof.so", "gprof", "gprof-static", "llvm-runtime", "bolt"]:
        run("llvm-strip-22" if name == "bolt" else "strip", yes / name, "-o",
            yes / f"{name}.stripped")
        if name != "gprof-static":
            run("llvm-objcopy-22", "--strip-sections", yes / name, yes / f"{name}.headless")
    for name in ["gcrt1.o", "libc.so.6"]:
        shutil.copy(run("gcc", f"-print-file-name={name}").stdout.strip(), no)


def test_all_that_writes_a_file_where_it_runs_is_instrumented(tmp_path):
    yes, no = writing_programs() / "yes", writing_programs() / "no"
    assert alarms(check(yes, no, status=1)) == [
        ("error", "instrumented-code", str(file)) for file in sorted(yes.iterdir())]
    for program, written in [(no / "gcov-runtime", 0), (yes / "gprof-runtime", 1),
                             (yes / "llvm-runtime", 2)]:
        run(program, cwd=tmp_path, env={"LLVM_PROFILE_FILE": "counts"})
        assert len(list(tmp_path.iterdir())) == written
