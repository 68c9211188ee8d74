"""The flags that `pgodump flags` prints, tried on the toolchains that they are for."""
import shlex
import shutil
from pathlib import Path

import pytest

from support import remark_builds
from support.launching import LINKERS, origins, stored
from support.tangle import OBJECTS, SOURCES, profile_flags, tangle_objects
from support.tools import CLANG, LAUNCHER, PGODUMP, PLUGIN, pgodump, pgodump_json, require, run


def flags(*options, compiler=CLANG):
    return pgodump("flags", f"--compiler={compiler}", options).stdout.split()


def build(directory, *options):
    objects = tangle_objects(*profile_flags(), *flags("--compile", *options))
    result = run(CLANG, "-Werror", [objects / name for name in OBJECTS], "-o", "app",
                 flags("--link", "--link-option=report=a,b", *options), cwd=directory)
    assert result.stderr == "" and (directory / "a,b").exists()
    return stored(directory / "app")


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize("lto", ["none", "thin", "full"])
def test_link_is_checked_and_has_counts(tmp_path, linker, lto):
    file = build(tmp_path, f"--linker={linker}", f"--lto={lto}")
    assert file["summary"]["status"] == "profiled"
    assert {f["name"]: f["entry_count"] for f in file["functions"]}["_Z6sharedi"] == 6250


def test_launcher_on_request_and_gc_sections(tmp_path):
    file = build(tmp_path, "--checker=launcher", "--gc-sections")
    assert {function["attribution"] for function in file["functions"]} == {"inferred"}
    assert "_Z4deadi" not in dict(origins(file))


def test_one_command_with_clang_19(tmp_path):
    run("clang-19", "-O2", flags(compiler="clang-19"), SOURCES, "-o", "app", cwd=tmp_path)
    assert stored(tmp_path / "app")["functions"][0]["entry_count"] is not None


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_gcc(tmp_path, linker):
    result = pgodump("flags", f"--linker={linker}", env={"CC": "env gcc"})
    assert result.stderr == "" and "gcc.specs" in result.stdout
    run("gcc", result.stdout.split(), SOURCES, "-o", "app", cwd=tmp_path)
    assert stored(tmp_path / "app")["summary"]["status"] == "no-metadata"


def test_target_whose_driver_lacks_the_flag(tmp_path):
    compiler = [CLANG, "--target=riscv64-linux-gnu"]
    run(compiler, flags("--compile", compiler=" ".join(compiler)), "-c", SOURCES[0], cwd=tmp_path)
    assert pgodump_json("-t", tmp_path / "main.o")["files"][0]["functions"]


@pytest.mark.parametrize("options", [[], ["--lto=thin", "--linker=lld"], ["--lto=full"]])
def test_discriminators_and_remarks(tmp_path, options):
    chosen = flags("--improved-discriminators", "--remarks", *options)
    profile = remark_builds.inlining_trained() / "train.profdata"
    run(CLANG, "-O2", "-Werror", f"-fprofile-use={profile}", chosen, remark_builds.SOURCES,
        "-o", "app", cwd=tmp_path)
    assert "__llvm_fs_discriminator__" in run("nm", tmp_path / "app").stdout
    phases = {row["phase"] for row in pgodump_json("remarks", tmp_path)["totals"]}
    assert ("postlink" if options else "main") in phases


@pytest.mark.parametrize("options, message", [
    ("--linker=gold --gc-sections", "gold with --gc-sections"),
    ("--linker=lld --checker=plugin", "unchecked"),
    ("--linker=mold --checker=plugin", "unchecked"),
    ("--compiler=clang-16 --compile", "writes no counts"),
    ("--compiler=gcc --lto=full --linker=lld", "GCC's LTO objects"),
    ("--compiler=gcc --remarks", "need clang")])
def test_pairs_that_cannot_work(options, message):
    assert message in pgodump("flags", options.split(), env={"CC": CLANG}, status=1).stderr


@pytest.mark.parametrize("options, message", [
    ("--compiler=no-such-compiler", "cannot run"), ("--compiler=true", "is not clang"),
    ("--linker=link.exe", "bfd|gold|lld|mold"), ("compile", "unexpected"),
    ("--checker=none --link-option=verbose", "needs a checker")])
def test_mistakes(options, message):
    result = pgodump("flags", options.split(), status=2)
    assert message in result.stderr and result.stdout == ""


def test_linker_that_is_not_installed(tmp_path):
    for tool in ["gcc", "as"]:
        (tmp_path / tool).symlink_to(shutil.which(tool))
    result = pgodump("flags", "--compiler=gcc", "--linker=mold", env={"PATH": tmp_path}, status=2)
    assert "cannot find" in result.stderr


def test_json_and_quoting(tmp_path):
    prefix = tmp_path / "it's here"
    for file, folder in [(PGODUMP, "bin"), (LAUNCHER, "bin"), (PLUGIN, "lib/pgometa")]:
        (prefix / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, prefix / folder)
    words = shlex.split(run(prefix / "bin/pgodump", "flags", f"--compiler={CLANG}").stdout)
    document = pgodump_json("flags", f"--compiler={CLANG}")
    assert words == [*document["compile"], f"-Wl,-plugin={prefix}/lib/pgometa/pgometa-ld.so"]
    assert document["link"] == [f"-Wl,-plugin={PLUGIN}"] and document["warnings"] == []


@pytest.mark.parametrize("compiler, options", [
    (CLANG, "--linker=lld --lto=thin"), (CLANG, "--linker=bfd --lto=thin"),
    ("gcc", "--linker=mold")])
def test_libtool(tmp_path, compiler, options):
    require("libtool")
    # It links with the compiler that it was configured for.
    script = Path(shutil.which("libtool")).read_text().replace('CC="gcc"', f'CC="{compiler}"')
    (tmp_path / "libtool").write_text(script)
    libtool = ["bash", "libtool", "--quiet", "--tag=CC"]
    compile_flags, link_flags = (flags(step, options.split(), compiler=compiler)
                                 for step in ["--compile", "--link"])
    run(libtool, "--mode=compile", compiler, "-shared", compile_flags, "-c", SOURCES[1],
        cwd=tmp_path)
    run(libtool, "--mode=link", compiler, compile_flags, link_flags, "-rpath", "/lib", "left.lo",
        "-o", "libtangle.la", cwd=tmp_path)
    file = stored(tmp_path / ".libs/libtangle.so")
    assert [input["name"] for input in file["inputs"] if "left" in input["name"].lower()]


def test_flags_under_the_launcher_check_once(tmp_path):
    result = run(LAUNCHER, "--verbose", CLANG, flags("--link", "--linker=lld"),
                 [tangle_objects(*profile_flags(), *flags("--compile")) / name for name in OBJECTS],
                 cwd=tmp_path)
    assert result.stderr.count("left.o: profiled") == 1
