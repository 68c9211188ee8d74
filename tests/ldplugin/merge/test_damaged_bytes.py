"""Each byte of a small file is damaged in turn: see tests/faults."""
import pytest

from support.elf import MAP
from support.faults import damage_each
from support.targets import CREL_FLAGS
from support.tools import BUILD, CLANG, LAUNCHER, MAP_FLAGS, run

SOURCE = """
    int g(int);
    static inline int h(int x) { return x ? g(x) : 3; }
    int f(int x) { return h(x) + 1; }
    __asm__(".cg_profile f, g, 9");
"""
PROBES = ["-g1", "-gdwarf-4", "-fpseudo-probe-for-profiling"]


def compile_small(directory, *flags):
    run(CLANG, "-O1", "-fPIC", "-fno-ident", "-fno-asynchronous-unwind-tables", "-Xclang",
        MAP_FLAGS, flags, "-w", "-xc", "-", "-c", "-o", "a.o", cwd=directory, input=SOURCE)


def link_small(directory, *inputs):
    run(LAUNCHER, "--fail-on=never", "ld.bfd", "-shared", "-z", "max-page-size=16", "-z", "norelro",
        "-z", "noseparate-code", "--build-id", "--strip-debug", inputs, "-o", "a.so", cwd=directory)


@pytest.mark.parametrize("flags", [
    CREL_FLAGS, ["--target=i686-linux-gnu"], ["--target=loongarch64-linux-gnu", "-mrelax"],
    ["--target=powerpc64-linux-gnu"], PROBES], ids=lambda flags: flags[0])
def test_objects(flags, tmp_path):
    compile_small(tmp_path, flags)
    damage_each(tmp_path, "a.o", "decode", "a.o")


@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_compressed_sections(method, tmp_path):
    compile_small(tmp_path)
    run("llvm-objcopy-22", f"--compress-sections={MAP}={method}", "a.o", cwd=tmp_path)
    damage_each(tmp_path, "a.o", "decode", "a.o")


@pytest.mark.parametrize("job", [["decode", "a.so"], ["merge", "a.so", "a.o"]], ids=" ".join)
def test_linked_file(job, tmp_path):
    compile_small(tmp_path, PROBES)
    link_small(tmp_path, "a.o")
    damage_each(tmp_path, "a.so", job)


@pytest.mark.parametrize("kind", ["gnu", "bsd", "thin"])
def test_archive_in_a_link(kind, tmp_path):
    member = "a-name-too-long-for-its-header.o"
    compile_small(tmp_path)
    link_small(tmp_path, "a.o")
    (tmp_path / "a.o").rename(tmp_path / member)
    run("llvm-ar-22", "--thin" if kind == "thin" else f"--format={kind}", "rc", "a.a", member,
        cwd=tmp_path)
    result = run(BUILD / "tests/damage_bytes", "a.a", "merge", "a.so", "a.a", member, cwd=tmp_path)
    assert "a.a: cannot find the member" in result.stderr
