"""The installed debhelper add-on and rpm macro, under dpkg-buildpackage and rpmbuild."""
import os
import re
import shutil

import pytest

from support.edited import PROBE_CACHE
from support.elf import MAP
from support.installed import environment, install
from support.linking import plugin
from support.programs import WORDS_INPUTS, words_objects, words_optimized
from support.shipping import MAINTAINER, check, make_tree
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, ROOT, run, sanitizer_preload

# Debian 12's dwz and debugedit cannot read clang's DWARF 5.
DEBUG = "-gdwarf-4"
DEMANDS = ["--require-profile", "--require-link-check", "--fail-on=warning"]
RULES = "#!/usr/bin/make -f\n%:\n\tdh $@\noverride_dh_shlibdeps:\n"
MANUAL = (ROOT / "docs/packaging.md").read_text()
BUILD_DEPENDS, POLICY, SPEC_LINE = re.findall(r"```(?:text|spec)\n(.*?)```", MANUAL, re.S)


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
    return {name for name in [MAP, ".pgometa", ".pgometa.gcc", ".note.pgometa"] if name in names}


def assert_split(program, debug_root, package, debug_package):
    (debug,) = [path for path in debug_root.rglob("*.debug") if not path.is_symlink()]
    assert sections_of(program) == {".note.pgometa"}
    assert sections_of(debug) >= {MAP, ".pgometa"}
    assert run(program).stdout
    assert check(DEMANDS, package)["findings"] == []
    report = check(DEMANDS, "--debug-package", debug_package, package)
    assert report["findings"] == [] and debug_package.name in report["files"][0]["debug_file"]


def build_deb(prefix, directory, files, status):
    """Besides the program, there is a package that has no ELF file."""
    source = make_tree(directory / "words", {name: text.encode() for name, text in {
        "debian/changelog": "words (1) unstable; urgency=low\n\n  * Test.\n\n"
                            f" -- {MAINTAINER}  Mon, 01 Jan 2024 00:00:00 +0000\n",
        "debian/control": f"Source: words\nMaintainer: {MAINTAINER}\nRules-Requires-Root: no\n"
                          f"{BUILD_DEPENDS}\nPackage: words\nArchitecture: any\nDescription: test\n"
                          "\nPackage: words-data\nArchitecture: any\nDescription: test\n",
        "debian/install": "words usr/bin\n",
        "debian/rules": RULES, **files}.items()})
    (source / "debian/rules").chmod(0o755)
    return run("dpkg-buildpackage", "-B", "-d", "-nc", "--no-sign", cwd=source,
               env={**environment(prefix), **PROBE_CACHE}, status=status)


def linked_by_hand(sound):
    return {"Makefile": f"words:\n\t{link_command(sound)}\n",
            "debian/rules": RULES + "export DH_PGOMETA_CHECK_ONLY = 1\n",
            "debian/pgo-policy": "require-profile usr/bin/words\nrequire-link-check\n"}


def test_a_sound_deb(prefix, tmp_path):
    build_deb(prefix, tmp_path, linked_by_hand(True), 0)
    (package,), (debug,) = tmp_path.glob("words_*.deb"), tmp_path.glob("words-dbgsym_*deb")
    for each in [package, debug]:
        run("dpkg-deb", "-x", each, tmp_path / "root")
    assert_split(tmp_path / "root/usr/bin/words", tmp_path / "root", package, debug)


def test_an_unsound_deb(prefix, tmp_path):
    result = build_deb(prefix, tmp_path, linked_by_hand(False), 2)
    assert "error: debian/words/usr/bin/words: profile-not-applied" in result.stdout
    assert not list(tmp_path.glob("*deb"))


def checked_only(sound):
    return ("%global _pgometa_check_only 1\n%pgometa_check --require-profile='usr/bin/*' "
            "--require-link-check --fail-on=warning",
            f"case $PATH in *pgometa-cc*) false; esac\n{link_command(sound)}")


def build_rpm(prefix, directory, hook, build, status):
    (directory / "words.spec").write_text(f"""\
%{{load:{prefix}/lib/rpm/macros.d/macros.pgometa}}
Name: words
Version: 1
Release: 1
Summary: test
License: GPL-3.0-or-later
{hook}
%description
test
%debug_package
%prep
%setup -c -T
%build
{build}
%install
install -D -m 555 words %{{buildroot}}/usr/bin/words
%files
/usr/bin/words
""")
    return run("rpmbuild", "-bb", f"--define=_topdir {directory}",
               f"--define=_dbpath {directory}/db", "--undefine=_debugsource_packages",
               "words.spec", cwd=directory, env={**environment(prefix), **PROBE_CACHE},
               status=status)


def test_a_sound_rpm(prefix, tmp_path):
    build_rpm(prefix, tmp_path, *checked_only(True), 0)
    (package,), (debug,) = tmp_path.rglob("words-1*.rpm"), tmp_path.rglob("words-debuginfo*.rpm")
    for each in [package, debug]:
        with open(each, "rb") as file:
            archive = run("rpm2archive", "-", stdin=file, text=False).stdout
        run("tar", "-xz", input=archive, text=False, cwd=make_tree(tmp_path / "root", {}))
    assert_split(tmp_path / "root/usr/bin/words", tmp_path / "root", package, debug)


def test_an_unsound_rpm(prefix, tmp_path):
    result = build_rpm(prefix, tmp_path, *checked_only(False), 1)
    assert "/usr/bin/words: profile-not-applied" in result.stdout
    assert not list(tmp_path.rglob("*.rpm"))


def gcc_makefile(between_stages="true"):
    """A project with a PGO build of its own, which knows nothing of pgometa."""
    compiler = run("gcc", "-dumpmachine").stdout.strip() + "-gcc"
    return (f"VPATH = {PROGRAMS}/edited\nCC = {compiler}\nCFLAGS = -O2 -g $(PGO)\n"
            "all:\n\t$(MAKE) words PGO=-fprofile-generate && ./words && rm words *.o\n"
            f"\t{between_stages}\n\t$(MAKE) words PGO=-fprofile-use\n"
            "words: main.o work.o\n\t$(CC) $(CFLAGS) -Wl,--build-id $^ -o $@\n")


def build_with_gcc(kind, prefix, directory, makefile, passes, required=True):
    if kind == "deb":
        policy = {"debian/pgo-policy": POLICY} if required else {}
        return build_deb(prefix, directory, {"Makefile": makefile, **policy}, 0 if passes else 2)
    (directory / "Makefile").write_text(makefile)
    return build_rpm(prefix, directory, SPEC_LINE if required else "%pgometa_check",
                     f"cp {directory}/Makefile . && make", 0 if passes else 1)


@pytest.mark.parametrize("kind", ["deb", "rpm"])
def test_one_line_gives_a_gcc_package_a_verdict(prefix, tmp_path, kind):
    result = build_with_gcc(kind, prefix, tmp_path, gcc_makefile(), passes=True)
    assert not re.search(r"^(warning|note): .*: [a-z]+-[a-z-]+: ", result.stdout + result.stderr,
                         re.M)
    (package,) = tmp_path.rglob(f"words[_-]1*.{kind}")
    assert check(DEMANDS, "--min-matched-share=100%", package)["findings"] == []


@pytest.mark.parametrize("kind", ["deb", "rpm"])
def test_lost_gcda_files_stop_a_package_without_any_policy(prefix, tmp_path, kind):
    result = build_with_gcc(kind, prefix, tmp_path, gcc_makefile("rm *.gcda"), passes=False,
                            required=False)
    assert re.search(r"^error: \S*usr/bin/words: profile-not-applied", result.stdout, re.M)
    assert not list(tmp_path.rglob(f"*.{kind}"))


@pytest.mark.parametrize("required", [False, True])
def test_a_package_without_pgo_fails_only_if_a_profile_is_required(prefix, tmp_path, required):
    makefile = ".DEFAULT_GOAL = words\n" + gcc_makefile()
    result = build_with_gcc("rpm", prefix, tmp_path, makefile, not required, required)
    assert bool(re.search("^fail: ", result.stdout, re.M)) == required


def test_only_the_compilers_that_exist_are_wrapped(prefix, tmp_path):
    compilers = ["cc", "g++-12", "clang-22", "arm-linux-gnueabihf-gcc", "x86_64-linux-gnu-g++-4.9"]
    tools = make_tree(tmp_path / "my tools", {
        name: b"" for name in [*compilers, "gcc-ar", "gcc-nm-12", "clang-tidy-22", "c++filt"]})
    for tool in tools.iterdir():
        tool.chmod(0o755)
    for name in ["bash", "dirname", "find", "ln", "mkdir", "realpath"]:
        (tools / name).symlink_to(shutil.which(name))
    links = tmp_path / "links"
    for expected in [compilers, compilers[1:]]:
        run(prefix / "bin/pgometa-wrap-compilers", links, env={"PATH": f"{links}:{tools}"})
        assert {link.name: link.resolve() for link in links.iterdir()} == {
            name: prefix / "bin/pgometa-cc" for name in expected}
        (tools / "cc").unlink(missing_ok=True)


def test_pgometa_strip_removes_what_gcc_adds(prefix, tmp_path):
    (tmp_path / "a.c").write_text("int main(void) { return 0; }\n")
    run(prefix / "bin/pgometa-cc", "gcc", "-O2", "-fprofile-generate", "a.c", cwd=tmp_path)
    run(tmp_path / "a.out", cwd=tmp_path)
    run(prefix / "bin/pgometa-cc", "gcc", "-O2", "-fprofile-use", "a.c", cwd=tmp_path)
    run("strip", tmp_path / "a.out")
    assert ".pgometa.gcc" in sections_of(tmp_path / "a.out")
    run(prefix / "bin/pgometa-strip", tmp_path / "a.out")
    assert sections_of(tmp_path / "a.out") == {".note.pgometa"}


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
