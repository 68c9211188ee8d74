"""The installed debhelper add-on and rpm macro, under dpkg-buildpackage and rpmbuild."""
import os
import shutil

import pytest

from support.elf import MAP
from support.installed import environment, install
from support.linking import plugin
from support.programs import WORDS_INPUTS, words_objects, words_optimized
from support.shipping import MAINTAINER, check, make_tree
from support.tools import CLANG, MAP_FLAGS, run, sanitizer_preload

# Debian 12's dwz and debugedit cannot read clang's DWARF 5.
DEBUG = "-gdwarf-4"
DEMANDS = ["--require-profile", "--require-link-check", "--fail-on=warning"]


@pytest.fixture(scope="module", name="prefix")
def prefix_fixture(tmp_path_factory):
    return install(tmp_path_factory.mktemp("prefix"))


def link_command(sound):
    objects = words_optimized(DEBUG) if sound else words_objects(*MAP_FLAGS, DEBUG)
    inputs = " ".join(str(objects / name) for name in WORDS_INPUTS)
    preload = " ".join(f"{name}={value}" for name, value in sanitizer_preload().items())
    return f"{preload} {CLANG} -Wl,--build-id {plugin()} {inputs} -o words"


def sections_of(path):
    names = run("readelf", "-SW", path).stdout.split()
    return {name for name in [MAP, ".pgometa", ".note.pgometa"] if name in names}


def assert_split(program, debug_root, package, debug_package):
    (debug,) = [path for path in debug_root.rglob("*.debug") if not path.is_symlink()]
    assert sections_of(program) == {".note.pgometa"}
    assert sections_of(debug) >= {MAP, ".pgometa"}
    assert run(program).stdout
    assert check(DEMANDS, package)["findings"] == []
    report = check(DEMANDS, "--debug-package", debug_package, package)
    assert report["findings"] == [] and debug_package.name in report["files"][0]["debug_file"]


def build_deb(prefix, directory, sound, status):
    source = make_tree(directory / "words", {name: text.encode() for name, text in {
        "Makefile": f"words:\n\t{link_command(sound)}\n",
        "debian/changelog": "words (1) unstable; urgency=low\n\n  * Test.\n\n"
                            f" -- {MAINTAINER}  Mon, 01 Jan 2024 00:00:00 +0000\n",
        "debian/control": f"Source: words\nMaintainer: {MAINTAINER}\nRules-Requires-Root: no\n"
                          "Build-Depends: debhelper-compat (= 13), dh-sequence-pgometa\n\n"
                          "Package: words\nArchitecture: any\nDescription: test\n",
        "debian/install": "words usr/bin\n",
        "debian/pgo-policy": "require-profile usr/bin/words\nrequire-link-check\n",
        "debian/rules": "#!/usr/bin/make -f\n%:\n\tdh $@\noverride_dh_shlibdeps:\n"}.items()})
    (source / "debian/rules").chmod(0o755)
    return run("dpkg-buildpackage", "-B", "-d", "-nc", "--no-sign", cwd=source,
               env=environment(prefix), status=status)


def test_a_sound_deb(prefix, tmp_path):
    build_deb(prefix, tmp_path, True, 0)
    (package,), (debug,) = tmp_path.glob("words_*.deb"), tmp_path.glob("words-dbgsym_*deb")
    for each in [package, debug]:
        run("dpkg-deb", "-x", each, tmp_path / "root")
    assert_split(tmp_path / "root/usr/bin/words", tmp_path / "root", package, debug)


def test_an_unsound_deb(prefix, tmp_path):
    result = build_deb(prefix, tmp_path, False, 2)
    assert "error: debian/words/usr/bin/words: profile-not-applied" in result.stdout
    assert not list(tmp_path.glob("*deb"))


def build_rpm(prefix, directory, sound, status):
    (directory / "words.spec").write_text(f"""\
%{{load:{prefix}/lib/rpm/macros.d/macros.pgometa}}
Name: words
Version: 1
Release: 1
Summary: test
License: GPL-3.0-or-later
%pgometa_check --require-profile='usr/bin/*' --require-link-check --fail-on=warning
%description
test
%debug_package
%prep
%setup -c -T
%build
{link_command(sound)}
%install
install -D -m 555 words %{{buildroot}}/usr/bin/words
%files
/usr/bin/words
""")
    return run("rpmbuild", "-bb", f"--define=_topdir {directory}",
               f"--define=_dbpath {directory}/db", "--undefine=_debugsource_packages",
               "words.spec", cwd=directory, env=environment(prefix), status=status)


def test_a_sound_rpm(prefix, tmp_path):
    build_rpm(prefix, tmp_path, True, 0)
    (package,), (debug,) = tmp_path.rglob("words-1*.rpm"), tmp_path.rglob("words-debuginfo*.rpm")
    for each in [package, debug]:
        with open(each, "rb") as file:
            archive = run("rpm2archive", "-", stdin=file, text=False).stdout
        run("tar", "-xz", input=archive, text=False, cwd=make_tree(tmp_path / "root", {}))
    assert_split(tmp_path / "root/usr/bin/words", tmp_path / "root", package, debug)


def test_an_unsound_rpm(prefix, tmp_path):
    assert "/usr/bin/words: profile-not-applied" in build_rpm(prefix, tmp_path, False, 1).stdout
    assert not list(tmp_path.rglob("*.rpm"))


def test_pgometa_strip_spares_what_needs_the_map(prefix, apps, tmp_path):
    objects = words_optimized(DEBUG)
    make_tree(tmp_path, {"unstripped": objects / "app", "main.o": words_optimized() / "main.o",
                         "lib.a": words_optimized() / "libwords.a", "text": b".pgometa"})
    run("objcopy", "--only-keep-debug", apps / "sound", tmp_path / "app.debug")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    before[shutil.copy(apps / "sound", tmp_path / "excepted")] = (apps / "sound").read_bytes()
    app = tmp_path / "my\napp"
    shutil.copy(apps / "sound", app)
    app.chmod(0o4555)
    os.link(app, tmp_path / "twin")
    run(prefix / "bin/pgometa-strip", "--exclude=xcept", tmp_path)
    assert {path: path.read_bytes() for path in before} == before
    assert sections_of(app) == {".note.pgometa"}
    assert app.samefile(tmp_path / "twin") and app.stat().st_mode & 0o7777 == 0o4555
    run(prefix / "bin/pgometa-strip", tmp_path / "missing", status=1)
