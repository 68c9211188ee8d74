"""Programs as they are shipped, packages of them, and "pgodump check"."""
import io
import shutil
import tarfile
from pathlib import Path

import pytest

from support.cache import cached
from support.linking import plugin
from support.programs import WORDS_INPUTS, words_objects, words_optimized, words_trained
from support.tools import CLANG, MAP_FLAGS, pgodump_json, run

MAINTAINER = "The pgometa project <pgometa@example.invalid>"


def check(*arguments, status=0, **options):
    return pgodump_json("check", *arguments, status=status, **options)


def alarms(report):
    """The warnings and errors, as (severity, tag, path)."""
    return [(finding["severity"], finding["tag"], finding["path"])
            for finding in report["findings"] if finding["severity"] != "note"]


def tags(report):
    return [tag for _, tag, _ in alarms(report)]


@pytest.fixture(scope="session", name="apps")
def apps_fixture(tmp_path_factory):
    """A directory of programs that tests copy and do not change:

    sound         profiled, and linked through the plugin
    mixed         likewise, but source.o has no profile, which the link stored as a warning
    unprofiled    every entry count is 0; linked through the plugin
    plain         profiled, and linked without the plugin
    instrumented  a training build
    mapless       an ordinary build
    """
    directory = tmp_path_factory.mktemp("apps")
    optimized, bare = words_optimized(), words_objects(*MAP_FLAGS)
    mixed = [bare / name if name == "source.o" else optimized / name for name in WORDS_INPUTS]
    for name, inputs in [("sound", [optimized / name for name in WORDS_INPUTS]), ("mixed", mixed),
                         ("unprofiled", [bare / name for name in WORDS_INPUTS])]:
        run(CLANG, plugin(), "-Wl,--build-id", inputs, "-o", directory / name)
    shutil.copy(optimized / "app", directory / "plain")
    shutil.copy(words_trained("-fprofile-generate") / "app", directory / "instrumented")
    shutil.copy(words_objects() / "app", directory / "mapless")
    return directory


@cached()
def go_program(directory):
    """Holds plain, pgo, cover and old-cover. Debian 12's Go is older than -pgo and -cover, so their
    traces are written over a setting and a name of the same length."""
    make_tree(directory, {"go.mod": b"module app\n", "main.go": b"""package main
//go:noinline
func spareNameOfOneLength() { println() }
func main() { spareNameOfOneLength() }
"""})
    run("go", "build", "-buildvcs=false", "-tags=spare", "-ldflags=-s", "-o", "plain",
        cwd=directory, env={"GOCACHE": directory / "cache", "GOPATH": directory / "path"})
    plain = (directory / "plain").read_bytes()
    make_tree(directory, {"pgo": plain.replace(b"-tags=spare", b"-pgo=a.prof"),
                          "cover": plain.replace(b"-tags=spare", b"-cover=true"),
                          "old-cover": plain.replace(b"main.spareNameOfOneLength",
                                                     b"runtime/coverage.initHook")})


def split_debug(program, stripped, debug, *options):
    """Leaves only the note in `stripped`, as the packaging hooks do."""
    Path(debug).parent.mkdir(parents=True, exist_ok=True)
    run("objcopy", "--only-keep-debug", options, program, debug)
    run("objcopy", "-S", "-R", ".llvm_bb_addr_map", "-R", ".pgometa", options,
        f"--add-gnu-debuglink={debug}", program, stripped)


def contents_of(source):
    return source if isinstance(source, bytes) else Path(source).read_bytes()


def make_tree(root, files):
    """`files` gives a file or bytes for each relative path."""
    root.mkdir(exist_ok=True)
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(contents_of(source))
    return root


def tar_bytes(files, compression="", **options):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=f"w:{compression}", **options) as archive:
        for name, source in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(contents_of(source))
            archive.addfile(entry, io.BytesIO(contents_of(source)))
    return output.getvalue()


def deb_of(tree, package, compression="xz"):
    control = (f"Package: words\nVersion: 1\nArchitecture: all\nMaintainer: {MAINTAINER}\n"
               "Description: test\n")
    make_tree(tree, {"DEBIAN/control": control.encode()})
    run("dpkg-deb", f"-Z{compression}", "--root-owner-group", "--build", tree, package)
    shutil.rmtree(tree / "DEBIAN")


def rpm_of(tree, package, payload="w3.zstdio"):
    top = tree.parent / f"{package.name}.top"
    make_tree(top, {"words.spec": (
        "Name: words\nVersion: 1\nRelease: 1\nSummary: test\nLicense: GPL-3.0-or-later\n"
        f"AutoReqProv: no\n%description\ntest\n%install\ncp -a {tree}/. %{{buildroot}}\n"
        "%files\n/usr\n").encode()})
    settings = {"_topdir": top, "_dbpath": top / "db", "__os_install_post": "%{nil}",
                "_build_id_links": "none", "_binary_payload": payload}
    run("rpmbuild", "-bb", [f"--define={name} {value}" for name, value in settings.items()],
        top / "words.spec")
    next(top.rglob("*.rpm")).rename(package)
    shutil.rmtree(top)


def pack(tree, package):
    """Packs a tree with the tool that the package's name calls for."""
    if package.suffix == ".deb":
        deb_of(tree, package)
    elif package.suffix == ".rpm":
        rpm_of(tree, package)
    else:
        run("tar", "-C", tree, "-caf", package, ".")
    return package
