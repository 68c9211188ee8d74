"""pgodump check on directories and packages."""
import bz2
import gzip
import lzma
import os
import resource
import tarfile

import pytest

from support.programs import words_objects
from support.shipping import alarms, check, deb_of, make_tree, pack, rpm_of, tar_bytes
from support.tools import PGODUMP, pgodump, pgodump_capped, run

KINDS = ["p.deb", "p.rpm", "p.tar", "p.tar.gz", "p.tar.xz", "p.tar.zst", "p.tar.bz2"]


@pytest.fixture(scope="module", name="packages")
def packages_fixture(apps, tmp_path_factory):
    directory = tmp_path_factory.mktemp("packages")
    tree = make_tree(directory / "tree", {
        "usr/bin/app": apps / "sound", "usr/bin/slow": apps / "instrumented",
        "usr/lib/libwords.a": words_objects("-fprofile-generate") / "libwords.a",
        "usr/share/README.rpm": b"text\n", "usr/share/empty": b"",
        "usr/share/page.gz": gzip.compress(b"text"), "usr/share/empty.gz": gzip.compress(b""),
        "usr/share/empty.xz": lzma.compress(b""), "usr/share/lookalike": b"BZh, a word",
        "usr/share/not-lzma": b"\x5d\0\0\x80\0" + b"\xff" * 99})
    os.link(tree / "usr/bin/app", tree / "usr/bin/twin")
    (tree / "usr/bin/outside").symlink_to(apps / "unprofiled")
    (tree / "usr/loop").symlink_to(".")
    for kind in KINDS:
        pack(tree, directory / kind)
    for compression in ["gzip", "zstd", "none"]:
        deb_of(tree, directory / f"{compression}.deb", compression)
    for payload in ["w1.gzdio", "w1.xzdio", "w.ufdio"]:
        rpm_of(tree, directory / f"{payload}.rpm", payload)
    os.mkfifo(tree / "usr/fifo")
    return directory


ALL = [*KINDS, "gzip.deb", "zstd.deb", "none.deb", "w1.gzdio.rpm", "w1.xzdio.rpm", "w.ufdio.rpm"]


@pytest.mark.parametrize("name", ["tree", *ALL])
def test_every_kind_gives_the_same(packages, name):
    def shown(member):
        return f"tree/{member}" if name == "tree" else f"{name}({member})"

    report = check("--require-profile=/usr/bin/app", "--require-profile=twin", name, cwd=packages,
                   status=1)
    members = ["usr/bin/slow", *(f"usr/lib/libwords.a({unit}.o)"
                                 for unit in ["hash", "table", "unused"])]
    assert sorted(alarms(report)) == [("error", "instrumented-code", shown(m)) for m in members]
    assert sorted(file["path"] for file in report["files"]) == [
        shown(f"usr/{m}") for m in ["bin/app", "bin/slow", "bin/twin", "lib/libwords.a"]]


@pytest.mark.parametrize("name", ALL)
def test_a_truncated_package_never_passes(packages, tmp_path, name):
    whole = (packages / name).read_bytes()
    # Without compression, zeros pad the end, and nothing is lost with them.
    size = len(whole.rstrip(b"\0")) if name in ["p.tar", "w.ufdio.rpm"] else len(whole) - 1
    cuts = {0, 3, 8, 20, 68, 72, 100, 512, 1024, size - 8, size - 1,
            *range(0, size, size // 40), whole.find(b"data.tar") % size}
    make_tree(tmp_path, {f"{cut}-{name}": whole[:cut] for cut in cuts})
    report = check("--fail-on=never", ".", cwd=tmp_path, status=2)
    assert {entry["path"].split("(")[0] for entry in report["unreadable"]} == {
        f"./{cut}-{name}" for cut in cuts}


@pytest.mark.parametrize("name", ["p.deb", "p.tar.zst", "p.tar.bz2", "w1.xzdio.rpm", "p.tar.gz",
                                  "gzip.deb", "w1.gzdio.rpm"])
def test_a_corrupt_package_never_passes(packages, tmp_path, name):
    data = bytearray((packages / name).read_bytes())
    data[-2000] ^= 0x55
    make_tree(tmp_path, {name: bytes(data)})
    assert name in pgodump("check", tmp_path / name, status=2).stderr


@pytest.mark.parametrize("program", ["gzip", "bzip2", "xz", "zstd"])
def test_a_damaged_compressed_file_may_hold_code(apps, tmp_path, program):
    whole = run(program, "-c", apps / "instrumented", text=False).stdout
    files = {f"{size}.ko": whole[:size] for size in [40, 100, len(whole) // 2]}
    make_tree(tmp_path, {**files, "p.tar": tar_bytes(files)})
    assert len(check(tmp_path, status=2)["unreadable"]) == len(files) + 1


def test_gzip_is_verified(apps, tmp_path):
    tar = tar_bytes({"app": apps / "instrumented"})
    stored = gzip.compress(tar, compresslevel=0)
    make_tree(tmp_path, {
        "changed": stored.replace(b"\x7fELF", b"\x7fELK", 1), "appended": stored + b"more",
        "padded": stored + bytes(999),
        "members": gzip.compress(tar[:100]) + gzip.compress(b"") + gzip.compress(tar[100:])})
    report = check(".", cwd=tmp_path, status=2)
    assert [path for _, _, path in alarms(report)] == [
        "./appended(app)", "./members(app)", "./padded(app)"]
    assert [file["path"] for file in report["unreadable"]] == ["./appended", "./changed(app)"]


def test_each_package_needs_a_profile_of_its_own(apps, tmp_path):
    make_tree(tmp_path, {"a.tar": tar_bytes({"one": apps / "sound", "two": apps / "unprofiled"}),
                         "b.tar": tar_bytes({"two": apps / "unprofiled"})})
    assert alarms(check(".", cwd=tmp_path, status=1)) == [
        ("warning", "profile-not-applied", "./a.tar(two)"),
        ("error", "profile-not-applied", "./b.tar(two)")]


def test_nested_and_unusual_members(apps, tmp_path):
    slow = (apps / "instrumented").read_bytes()
    long_name = "\u00e4/" * 80 + "app"
    make_tree(tmp_path, {"outer": tar_bytes({
        "inner.tgz": tar_bytes({"bin/app": slow}, "gz"), "module.ko.xz": lzma.compress(slow),
        long_name: slow, "empty.tar": tar_bytes({}), "thin.a": b"!<thin>\n"})})
    assert [path for _, _, path in alarms(check("outer", cwd=tmp_path, status=1))] == [
        "outer(inner.tgz(bin/app))", "outer(module.ko.xz)", f"outer({long_name})"]
    assert len(alarms(check("--exclude=*.tgz", "--exclude=outer(m*)", "outer", cwd=tmp_path,
                            status=1))) == 1


def test_old_and_sparse_tar_files(apps, tmp_path):
    run("cp", "--sparse=always", apps / "instrumented", tmp_path / "app")
    os.truncate(tmp_path / "app", 1 << 20)
    for name, option in [("old.tar", "--format=v7"), ("sparse.tar", "--sparse")]:
        run("tar", option, "-cf", name, "app", cwd=tmp_path)
        assert alarms(check(name, cwd=tmp_path, status=1)) == [
            ("error", "instrumented-code", f"{name}(app)")]


@pytest.mark.uninstrumented
def test_nothing_is_written_to_disk(packages):
    def forbid_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    run(PGODUMP, "check", KINDS, cwd=packages, preexec_fn=forbid_files, env={"PATH": ""}, status=1)


def header_of(name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf()


def test_a_huge_member_is_refused_by_its_header(tmp_path):
    make_tree(tmp_path, {"bomb.tgz": gzip.compress(header_of("big", 1 << 40) + bytes(1 << 20))})
    assert "bomb.tgz(big): is larger than the limit of 2147483648 bytes" in pgodump_capped(
        "check", "bomb.tgz", cwd=tmp_path, status=2).stderr


def test_bombs(apps, tmp_path):
    megabyte = bytes(1 << 20)
    nested = (apps / "sound").read_bytes()
    for _ in range(7):
        nested = tar_bytes({"inner": nested}, "gz")
    make_tree(tmp_path, {
        "many": bz2.compress((header_of("part", 1 << 20) + megabyte) * 8),
        "tail": bz2.compress(tar_bytes({"part": b"x"}) + megabyte * 8),
        "elf": gzip.compress(b"\x7fELF" + megabyte * 4), "nested": nested})
    for name, words in [("many", "unpacks to more than"), ("tail", "unpacks to more than"),
                        ("elf", "larger than the limit"), ("nested", "limit of 12 layers")]:
        assert words in pgodump_capped("check", "--max-member-size=2000000", tmp_path / name,
                                       status=2).stderr


def tar_with_link(path, source, first, second):
    with tarfile.open(path, "w") as archive:
        archive.add(source, first)
        link = tarfile.TarInfo(second)
        link.type, link.linkname = tarfile.LNKTYPE, first
        archive.addfile(link)
    return path


def test_a_hard_link_to_an_archive_names_its_members(tmp_path):
    archive = words_objects("-fprofile-generate") / "libwords.a"
    package = tar_with_link(tmp_path / "p.tar", archive, "a.a", f"{'long' * 20}.a")
    paths = [path for _, _, path in alarms(check(package, status=1))]
    assert f"{package}({'long' * 20}.a(hash.o))" in paths and f"{package}(a.a(hash.o))" in paths


def test_excluding_one_name_does_not_hide_the_other(apps, tmp_path):
    package = tar_with_link(tmp_path / "p.tar", apps / "instrumented", "tests/app", "bin/app")
    assert "(bin/app): cannot be read" in pgodump("check", "--exclude=tests/*", package,
                                                  status=2).stderr
    assert check("--exclude=app", package)["verdict"] == "pass"
    tar_with_link(package, __file__, "tests/text", "bin/text")
    assert check("--exclude=tests/*", package)["verdict"] == "pass"


def test_any_name_of_a_linked_file_in_an_rpm_but_the_last_can_be_excluded(apps, tmp_path):
    tree = make_tree(tmp_path / "tree", {"usr/a": apps / "instrumented"})
    for name in "bc":
        os.link(tree / "usr/a", tree / "usr" / name)
    package = pack(tree, tmp_path / "p.rpm")
    assert sorted(path[-2] for _, _, path in alarms(check("--exclude=a", package, status=1))) == [
        "b", "c"]
    assert len(check("--exclude=c", package, status=2)["unreadable"]) == 2


def test_an_error_page_in_place_of_a_package_whatever_its_letter_case(tmp_path):
    make_tree(tmp_path, {"App.deb": b"<h1>Not found</h1>\n", "dockerfile.rpm": b"FROM scratch\n"})
    assert [file["path"] for file in check(tmp_path, status=2)["unreadable"]] == [
        f"{tmp_path}/App.deb"]


def test_an_archive_of_bitcode_cannot_meet_a_requirement(apps, tmp_path):
    archive = words_objects("-flto") / "libwords.a"
    report = check("--require-profile", archive, apps / "sound", status=1)
    assert report["verdict"] == "unknown" and "bitcode" in report["findings"][0]["message"]


def test_v_is_verbose_and_still_checks(apps):
    assert "instrumented-code" in pgodump("check", "-v", apps / "instrumented", status=1).stdout
