"""pgodump check beside llvm-readobj, and beside decompressing a package."""
import re
import shutil
import sys
import tempfile
from pathlib import Path

from large import large_binary, large_inputs
from measure import measure, measure_in_turn, target
from support.cache import cached
from support.duktape import duktape_optimized
from support.shipping import check, deb_of, make_tree
from support.tools import CLANG, LAUNCHER, PGODUMP, run

DECOMPRESSORS = {"xz": ["xz", "-T1"], "gzip": ["gzip"], "zstd": ["zstd", "-T1"]}
CHECK = [PGODUMP, "check", "--require-profile=app"]
LIBRARY = Path("/usr/lib/llvm-22/lib/libclang-cpp.so.22.1")


def every_rule():
    app = large_binary()
    peer, ours = measure_in_turn({
        "llvm-readobj-22 --bb-addr-map": ["llvm-readobj-22", "--bb-addr-map", app],
        "check, applying every rule to the map": [CHECK, app]}, runs=5)
    target("check, times as fast", peer.seconds / ours.seconds, at_least=15)
    with tempfile.TemporaryDirectory() as directory:
        run(LAUNCHER, CLANG, "-fuse-ld=lld", large_inputs(), "-o", f"{directory}/app")
        measure("check, verifying what the link stored", CHECK, f"{directory}/app")


def large_program():
    """It has a map and no .pgometa, and its copies compress very well: the slowest case."""
    return {"usr/bin/app": large_binary()}


def usual_programs():
    """Duktape with its map, and a large library without one."""
    return {"usr/bin/app": duktape_optimized() / "app", "usr/lib/libclang-cpp.so": LIBRARY}


CONTENTS = {files.__name__: files for files in [large_program, usual_programs]}


@cached("script")
def package_of(directory, contents, compression):
    """Holds app.deb and its data.tar.*."""
    tree = make_tree(directory / "tree", CONTENTS[contents]())
    run("strip", tree / "usr/bin/app")
    deb_of(tree, directory / "app.deb", compression)
    shutil.rmtree(tree)
    run("ar", "x", "app.deb", cwd=directory)


def package(contents, compression):
    directory = package_of(contents, compression)
    assert check(directory / "app.deb")["files"][0]["status"] == "profiled"
    peer, ours = measure_in_turn({
        f"{compression} -d": [DECOMPRESSORS[compression], "-dc", *directory.glob("data.tar.*")],
        f"check of {contents}": [CHECK, directory / "app.deb"]}, runs=5)
    target(f"{compression} package, times as long", ours.seconds / peer.seconds, at_most=1.5)


UNIT = """#include <regex>
bool matches(const char *text) { return std::regex_search(text, std::regex("a+b")); }
int main(int, char **argv) { return matches(argv[0]); }
"""


@cached()
def large_debug_files(directory):
    """Holds "none", which has over 100 MB of DWARF in 250 units, and its "zlib" form."""
    run("g++", "-O2", "-g", "-xc++", "-c", "-", "-o", "unit.o", input=UNIT, cwd=directory)
    run("g++", "-fuse-ld=lld", "-Wl,--allow-multiple-definition", ["unit.o"] * 250, "-o", "app",
        cwd=directory)
    for method in ["none", "zlib"]:
        run("objcopy", "--only-keep-debug", f"--compress-debug-sections={method}", "app", method,
            cwd=directory)
    (directory / "app").unlink()


INFLATE = """import sys, zlib
with open(sys.argv[1], "rb") as file:
    for offset, size in zip(sys.argv[2::2], sys.argv[3::2]):
        file.seek(int(offset, 16))
        data = memoryview(file.read(int(size, 16)))
        zlib.decompress(data[24:], bufsize=int.from_bytes(data[8:16], "little"))
"""


def section_extent(path, name):
    headers = run("readelf", "-SW", path).stdout
    return re.search(rf"{re.escape(name)} +\w+ +\w+ (\w+) (\w+)", headers).groups()


def producer_strings(method):
    debug = large_debug_files() / method
    assert debug.stat().st_size >= 100e6
    assert len(check(debug)["files"][0]["source_files"]) == 250
    peer, ours = measure_in_turn({
        f"readelf --dwarf-depth=1, {method}": ["readelf", "--debug-dump=info", "--dwarf-depth=1",
                                               debug],
        "check, reading the producers": [PGODUMP, "check", "--verbose", debug]})
    if method == "none":
        target("producers, share of readelf's time", ours.seconds / peer.seconds, at_most=0.1)
        return
    needed = [".debug_info", ".debug_abbrev", ".debug_str", ".debug_line_str", ".debug_rnglists"]
    floor = measure("decompressing the sections", sys.executable, "-c", INFLATE, debug,
                    [section_extent(debug, name) for name in needed])
    target("producers, times as long as decompressing", ours.seconds / floor.seconds, at_most=1)


def main():
    every_rule()
    producer_strings("none")
    producer_strings("zlib")
    for contents in CONTENTS:
        for compression in DECOMPRESSORS:
            package(contents, compression)
    measure("check /usr/bin /usr/lib", PGODUMP, "check", "/usr/bin", "/usr/lib")


if __name__ == "__main__":
    main()
