"""A checked link gives the plain link's file, but for our two sections."""
import json
import re

import pytest

from support.cache import cached
from support.launching import LINKERS, stored
from support.linking import LTO_MAP_FLAGS, plugin
from support.targets import FLOW, flow_flags
from support.tools import CLANG, LAUNCHER, run

X86 = ["-fcf-protection=full", "-Wl,-z,relro,-z,now"]
# The flags for compiling and linking, the linkers that can do it, and a mark that must survive.
BUILDS = {
    "pie": ([*X86, "-fPIE", "-pie"], LINKERS, None),
    "static": ([*X86, "-static", "-s"], LINKERS, None),
    "shared": ([*X86, "-fPIC", "-shared", "-nostdlib"], LINKERS, "SHSTK"),
    "aarch64": (["--target=aarch64-linux-gnu", "-mbranch-protection=standard", "-fPIC", "-shared",
                 "-nostdlib"], ["bfd", "lld"], "BTI"),
    "riscv64": (["--target=riscv64-linux-gnu", "-fPIC", "-shared", "-nostdlib"], ["lld"], None)}
CHECKERS = [("plugin", "bfd"), ("plugin", "gold"), *(("launcher", linker) for linker in LINKERS)]
OURS = {".pgometa", ".note.pgometa"}


@cached("flow.c")
def objects(directory, build, lto):
    flags = [flow_flags(), BUILDS[build][0], lto, "-Qunused-arguments", "-c"]
    run(CLANG, flags, FLOW, cwd=directory)
    run(CLANG, flags, "-xc", "-", "-o", "data.o", cwd=directory, input="int data = 1;")


def contents(path):
    """Each section's header and bytes, and the program headers. Only the table of names grows."""
    image = path.read_bytes()
    listing = json.loads(run("llvm-readobj-22", "--elf-output-style=JSON", "--sections",
                             "--program-headers", path).stdout)[0]
    sections = [entry["Section"] for entry in listing["Sections"]]
    return listing["ProgramHeaders"], [
        (section, image[section["Offset"]:][:section["Size"]]
         if section["Type"]["Name"] != "SHT_NOBITS" else None)
        for section in sections if section["Name"]["Name"] not in {*OURS, ".shstrtab"}]


@pytest.mark.parametrize("lto", ["-fno-lto", "-flto=thin", "-flto=full"])
@pytest.mark.parametrize("build, linker", [
    (build, linker) for build in BUILDS for linker in BUILDS[build][1]])
def test_output_is_the_plain_links(tmp_path, build, linker, lto):
    flags, _, mark = BUILDS[build]
    map_flags = [] if lto == "-fno-lto" else LTO_MAP_FLAGS if linker != "lld" else (
        "-Wl,--lto-basic-block-address-map,-mllvm,-pgo-analysis-map=all")
    link = [CLANG, flags, lto, f"-fuse-ld={linker}", map_flags, "-Wl,--build-id",
            sorted(objects(build, lto).glob("*.o")), "-o", "app"]
    plain = run(link, cwd=tmp_path)
    expected, notes = contents(tmp_path / "app"), run("readelf", "-n", tmp_path / "app").stdout
    assert "Build ID" in notes and re.search(mark or "", notes)
    for checker in [name for name, its_linker in CHECKERS if its_linker == linker]:
        (tmp_path / "app").unlink()
        checked = run([link, plugin()] if checker == "plugin" else [LAUNCHER, link], cwd=tmp_path)
        assert (checked.stdout, checked.stderr) == (plain.stdout, plain.stderr)
        assert contents(tmp_path / "app") == expected
        assert stored(tmp_path / "app")["summary"]["link_verdict"] == "pass"
    assert [path.name for path in tmp_path.iterdir()] == ["app"]
    assert len(list(objects(build, lto).glob("*.o"))) == 2
