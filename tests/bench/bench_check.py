"""pgodump check beside llvm-readobj, and beside decompressing a package."""
import tempfile
from pathlib import Path

from large import large_binary, large_inputs
from measure import measure, target
from support.cache import cached
from support.shipping import check, deb_of, make_tree
from support.tools import CLANG, LAUNCHER, PGODUMP, run

DECOMPRESSORS = {"xz": ["xz", "-T1"], "gzip": ["gzip"], "zstd": ["zstd", "-T1"]}
CHECK = [PGODUMP, "check", "--require-profile"]


def every_rule():
    app = large_binary()
    peer = measure("llvm-readobj-22 --bb-addr-map", "llvm-readobj-22", "--bb-addr-map", app)
    ours = measure("check, applying every rule to the map", CHECK, app)
    target("check, times as fast", peer.seconds / ours.seconds, at_least=15)
    with tempfile.TemporaryDirectory() as directory:
        run(LAUNCHER, CLANG, "-fuse-ld=lld", large_inputs(), "-o", f"{directory}/app")
        measure("check, verifying what the link stored", CHECK, f"{directory}/app")


@cached("script")
def large_package(directory, compression):
    """Holds app.deb and its data.tar.*. The program has a map and no .pgometa: the slowest case."""
    tree = make_tree(directory / "tree", {"usr/bin/app": large_binary()})
    run("strip", tree / "usr/bin/app")
    deb_of(tree, directory / "app.deb", compression)
    (tree / "usr/bin/app").unlink()
    run("ar", "x", "app.deb", cwd=directory)


def package(compression):
    directory = Path(large_package(compression))
    assert check(directory / "app.deb")["files"][0]["status"] == "profiled"
    peer = measure(f"{compression} -d", DECOMPRESSORS[compression], "-dc",
                   *directory.glob("data.tar.*"))
    ours = measure(f"check of the {compression} package", CHECK, directory / "app.deb")
    target(f"{compression} package, times as long", ours.seconds / peer.seconds, at_most=1.5)


def main():
    every_rule()
    for compression in DECOMPRESSORS:
        package(compression)
    measure("check /usr/bin /usr/lib", PGODUMP, "check", "/usr/bin", "/usr/lib")


if __name__ == "__main__":
    main()
