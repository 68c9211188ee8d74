"""pgodump check on zip files, conda packages and rpm's stripped payload, and on empty packages."""
import gzip
import io
import struct
import zipfile

import pytest

from support.shipping import alarms, check, contents_of, make_tree, rpm_of, tar_bytes
from support.tools import pgodump, pgodump_capped, run


def zip_bytes(files, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, source in files.items():
            archive.writestr(name, contents_of(source))
    return output.getvalue()


def compressed(program, data):
    return run(program, "-c", input=data, text=False).stdout


def flagged(*arguments, **options):
    return [path for _, _, path in alarms(check(*arguments, status=1, **options))]


def test_what_people_ship(apps, tmp_path):
    slow = {"lib/\u00e4.so": apps / "instrumented", "lib/sound.so": apps / "sound", "text": b"x"}
    make_tree(tmp_path, {
        "a.whl": zip_bytes(slow), "b": zip_bytes(slow, zipfile.ZIP_STORED),
        "c.conda": zip_bytes({"pkg-c.tar.zst": compressed("zstd", tar_bytes(slow))}),
        "d.pyz": b"#!/usr/bin/python3\n" + zip_bytes(slow),
        "e": compressed("pzstd", tar_bytes(slow)),
        "f.tgz": tar_bytes({"f.jar": zip_bytes(slow)}, "gz"), "empty.zip": zip_bytes({})})
    make_tree(tmp_path / "tree", slow)
    run("cmake", "-E", "tar", "cf", "../g.7z", "--format=7zip", "lib", cwd=tmp_path / "tree",
        env={"LC_ALL": "C.UTF-8"})
    assert flagged("--exclude=tree", ".", cwd=tmp_path) == [
        f"./{shape}".replace("@", "lib/\u00e4.so") for shape in [
            "a.whl(@)", "b(@)", "c.conda(pkg-c.tar.zst(@))", "d.pyz(@)", "e(@)",
            "f.tgz(f.jar(@))", "g.7z(@)"]]
    assert "is a zip file" in pgodump(tmp_path / "b", status=1).stderr


def test_a_zip_file_that_cannot_be_read_never_passes(apps, tmp_path):
    whole = zip_bytes({"app": apps / "instrumented"}, zipfile.ZIP_STORED)
    encrypted = bytearray(whole)
    encrypted[6] = encrypted[whole.rfind(b"PK\1\2") + 8] = 1
    files = {"no-directory": whole[:-30], "cut": whole[:2000], "page.whl": b"<h1>Not found</h1>",
             "changed": whole.replace(b"\x7fELF", b"\x7fELK", 1), "encrypted": bytes(encrypted),
             "nested.tar": tar_bytes({"inner": whole[:-30]}),
             "inner.conda": zip_bytes({"pkg.tar.zst": b"\x28\xb5\x2f\xfd"})}
    report = check("--fail-on=never", ".", cwd=make_tree(tmp_path, files), status=2)
    assert {entry["path"][2:].split("(")[0] for entry in report["unreadable"]} == set(files)


def test_the_limits_hold_for_zip_files(apps, tmp_path):
    nested = (apps / "sound").read_bytes()
    for _ in range(13):
        nested = zip_bytes({"inner": nested})
    code = zip_bytes({"app": b"\x7fELF" + bytes(8 << 20)})
    make_tree(tmp_path, {
        "nested": nested, "large": code,
        "many": zip_bytes({str(n): bytes(1 << 20) for n in range(8)}, zipfile.ZIP_BZIP2),
        "lying": code.replace(struct.pack("<I", 4 + (8 << 20)), struct.pack("<I", 100))})
    for name, words in [("nested", "limit of 12 layers"), ("large", "larger than the limit"),
                        ("many", "unpacks to more than"), ("lying", "longer than its header")]:
        assert words in pgodump_capped("check", "--max-member-size=2000000", tmp_path / name,
                                       status=2).stderr


@pytest.fixture(scope="module", name="stripped_rpm")
def stripped_rpm_fixture(apps, tmp_path_factory):
    """The payload that rpm 6 always writes, and rpm 4 only for a file over 4 GiB."""
    directory = tmp_path_factory.mktemp("rpm")
    files = {"usr/a": (apps / "instrumented").read_bytes(), "usr/b": bytes(3 << 20)}
    rpm_of(make_tree(directory / "tree", files), directory / "p.rpm", "w.ufdio")
    package = (directory / "p.rpm").read_bytes()
    payload = b"".join(b"07070X%08x\0\0" % number + data + bytes(-len(data) % 4)
                       for number, data in enumerate([b"", *files.values()]))  # /usr comes first
    trailer = package[package.rfind(b"070701"):]
    return package[:package.index(b"070701000")] + gzip.compress(payload + trailer)


def test_the_stripped_payload_of_rpm(stripped_rpm, tmp_path):
    make_tree(tmp_path, {"p.rpm": stripped_rpm, "p.zip": zip_bytes({"p": stripped_rpm}),
                         "cut": stripped_rpm[:-1000], "end": stripped_rpm[:-4]})
    assert flagged("p.rpm", "p.zip", cwd=tmp_path) == ["p.rpm(usr/a)", "p.zip(p(usr/a))"]
    for arguments, env, words in [(["p.rpm"], {"PATH": ""}, "install the package rpm"),
                                  (["cut"], {}, "truncated"), (["end"], {}, "damaged"),
                                  (["--max-member-size=2000000", "p.rpm"], {}, "b): is larger")]:
        assert words in pgodump("check", arguments, cwd=tmp_path, env=env, status=2).stderr


def test_a_run_without_an_elf_file_says_so(tmp_path):
    make_tree(tmp_path, {"pure.whl": zip_bytes({"a.py": b"pass\n"})})
    for path in [tmp_path, tmp_path / "pure.whl"]:
        assert "no ELF file was found" in pgodump("check", path).stdout
        assert pgodump("check", "--quiet", path).stdout == ""
        assert check("--require-profile", path, status=1)["verdict"] == "unknown"
