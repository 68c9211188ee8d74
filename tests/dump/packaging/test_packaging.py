"""pgometa as it is installed: from the Debian package, and from a clone."""
import re
import shlex

import pytest

from support.installed import (assert_main_job_runs, environment, install, is_sanitized,
                               library_directory)
from support.launching import stored
from support.programs import WORDS_INPUTS, words_optimized
from support.tools import (BUILD, CLANG, LAUNCHER, PGODUMP, ROOT, pgodump, pgodump_json, require,
                           run)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    require("dpkg-shlibdeps", "file")
    directory = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", directory, cwd=directory)
    return next(directory.glob("pgometa_*.deb"))


@pytest.fixture(scope="module")
def prefix(package):
    run("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root/usr"


def commands():
    return re.findall(r"^  (\w+) ", pgodump("--help").stdout.split("\nCommands")[1], re.M)


def options(*command):
    return set(re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", run(command, "--help").stdout, re.M))


def test_package_runs_the_main_job(prefix, tmp_path):
    assert_main_job_runs(prefix, tmp_path)


def test_clone_runs_the_main_job(tmp_path):
    # The origin holds the source tree as it stands, committed or not.
    git = ["git", f"--git-dir={tmp_path}/origin", f"--work-tree={ROOT}"]
    run(git, "init")
    run(git, "add", "--all")
    run(git, "-c", "user.name=test", "-c", "user.email=test", "commit", "--message=test")
    run("git", "clone", f"file://{tmp_path}/origin", "clone", cwd=tmp_path)
    # Unoptimised, for speed; static libbfd and another library directory, for variety.
    run("cmake", "-Sclone", "-Bclone/build", "-GNinja", "-DCMAKE_BUILD_TYPE=None",
        "-DPGOMETA_STATIC_BFD=ON", "-DCMAKE_INSTALL_LIBDIR=lib/arch",
        cwd=tmp_path)
    run("cmake", "--build", "clone/build", cwd=tmp_path)
    prefix = install(tmp_path / "prefix", tmp_path / "clone/build")
    run("rm", "-r", tmp_path / "clone")
    assert_main_job_runs(prefix, tmp_path)


def test_package_depends_on_every_library_that_it_needs(package, prefix):
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    names = set(re.findall(r"(?:^|[,|] )([\w.+-]+)", depends))
    files = [file for file in prefix.rglob("*") if file.is_file() and not file.is_symlink()
             and file.read_bytes().startswith(b"\x7fELF")]
    assert {"pgodump", "pgometa-cc", "pgometa-link", "pgometa-as", "pgometa-ld.so"} <= {
        file.name for file in files}
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", files).stdout))
    assert "libelf.so.1" in needed
    for library in needed:
        owners = re.findall(r"^([\w.+-]+)", run("dpkg", "--search", f"*/{library}").stdout, re.M)
        assert names & set(owners), library
    assert "PATH" not in run("readelf", "-d", files).stdout


def test_library_exports_its_headers_and_no_more(prefix):
    declared = {name for header in (prefix / "include/pgometa").glob("*.h")
                for name in re.findall(r"^PGO_API [^(]*?(\w+)\(", header.read_text(), re.M)}
    library = library_directory(prefix) / "libpgometa.so.0"
    exported = run("nm", "-D", "--defined-only", "--format=just-symbols", library).stdout.split()
    versioned = [name.split("@@PGOMETA_") for name in exported if not name.startswith("PGOMETA_")]
    assert {name for name, _ in versioned} == declared
    assert "soname: [libpgometa.so.0]" in run("readelf", "-d", library).stdout


def test_each_header_stands_alone_in_c_and_cxx(prefix):
    for compiler, language in [("gcc", "c"), ("g++", "c++")]:
        run(compiler, "-fsyntax-only", "-Wall", "-Wpedantic", "-Werror", f"-I{prefix}/include",
            f"-x{language}", list((prefix / "include/pgometa").glob("*.h")))


def test_example_of_the_library(prefix, tmp_path):
    (tmp_path / "docs").symlink_to(prefix / "share/doc/pgometa")
    (tmp_path / "app").symlink_to(words_optimized() / "app")
    script = "\n".join(re.findall(r"^    (.*)", (ROOT / "docs/library.md").read_text(), re.M))
    if is_sanitized():
        script = script.replace("cc ", "cc -fsanitize=address,undefined ", 1)
    result = run("sh", "-ec", script, cwd=tmp_path, env=environment(prefix))
    hottest = pgodump_json(tmp_path / "app")["files"][0]["hottest_functions"][0]
    assert result.stdout == f"{hottest['name']} {hottest['total_count']}\n"


@pytest.mark.parametrize("variable, path", [
    ("plugin", "lib*/**/pgometa/pgometa-ld.so"), ("launcher", "bin/pgometa-link"),
    ("compilers", "lib*/**/pgometa/bin")])
def test_pkg_config_names_the_checkers(prefix, variable, path):
    named = run("pkg-config", f"--variable={variable}", "pgometa", env=environment(prefix)).stdout
    assert next(prefix.glob(path)).samefile(named.strip())


def test_prefix_with_a_space(tmp_path):
    prefix = install(tmp_path / "my prefix")
    plugin, launcher = (
        run("pkg-config", f"--variable={variable}", "pgometa", env=environment(prefix)).stdout[:-1]
        for variable in ["plugin", "launcher"])
    link = [CLANG, [words_optimized() / name for name in WORDS_INPUTS]]
    for command in [[link, f"-Wl,-plugin,{plugin}"], [launcher, link]]:
        assert run(command, cwd=tmp_path).stderr == ""
        assert stored(tmp_path / "a.out")["summary"]["link_verdict"] == "pass"


def test_every_option_is_in_its_man_page(prefix):
    def missing(page, wanted):
        path = prefix / "share/man" / f"man{page[-1]}" / page
        text = path.read_text().replace("\\-", "-") if path.exists() else ""
        return [f"{page}: {option}" for option in sorted(wanted)
                if not re.search(rf"\\fB{option}(?![\w-])", text)]

    common = options(PGODUMP, "flags") & options(PGODUMP)
    gaps = missing("pgodump.1", options(PGODUMP) | {f"pgodump-{name}" for name in commands()})
    for name in commands():
        gaps += missing(f"pgodump-{name}.1", options(PGODUMP, name) - common)
    gaps += missing("pgometa-link.1", options(LAUNCHER))
    gaps += missing("pgometa-cc.1", options(prefix / "bin/pgometa-cc"))
    gaps += missing("pgometa-ld.7", {option[2:] for option in options(LAUNCHER) - common})
    assert gaps == [] and "--fail-on" in options(LAUNCHER)


def complete(prefix, line):
    words = re.split(r" |(=)", line)
    words = [word for word in words[:-1] if word] + ([] if line.endswith("=") else [words[-1]])
    script = f"""
        source {prefix}/share/bash-completion/completions/{words[0]}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        $(complete -p {words[0]} | grep -o '_pgo[a-z_]*') {words[0]} "${{COMP_WORDS[-1]}}"
        echo "${{COMPREPLY[@]}}" """
    result = run("bash", "-c", script, cwd=prefix, env=environment(prefix))
    assert result.stderr == ""
    return set(result.stdout.split())


def test_completion_knows_every_command_and_option(prefix):
    assert complete(prefix, "pgodump ") >= {*commands(), "share"}
    for words in [["pgometa-cc"], ["pgometa-link"], ["pgodump"],
                  *(["pgodump", name] for name in commands())]:
        offered = {word.rstrip("=") for word in complete(prefix, " ".join(words) + " --")}
        assert offered == options(prefix / "bin" / words[0], *words[1:])


@pytest.mark.parametrize("line, expected", [
    ("pgodump fl", "flags"), ("pgodump flags --lto=", "none thin full"),
    ("pgodump flags --linker=m", "mold"), ("pgodump flags --linker g", "gold"),
    ("pgodump flags --format=", "text json"), ("pgodump --color=n", "never"),
    ("pgodump flags --compiler=", ""), ("pgodump check sh", ""),
    ("pgometa-link --fail-on=", "error warning never"),
    ("pgometa-link --verbose pgodu", "pgodump"), ("pgometa-link cc --", "")])
def test_completion_of_values(prefix, line, expected):
    assert complete(prefix, line) == set(expected.split())


LOADER = r"""
#include <pgometa/inventory.h>
#include <stdio.h>

int main(int argc, char **argv) {
    struct pgo_error err;
    struct pgo_object *obj = pgo_object_open(argv[argc - 1], &err);
    struct pgo_inventory *stored = pgo_inventory_load(obj, 0, &err);
    struct pgo_inventory *read = pgo_inventory_load(obj, PGO_LOAD_IGNORE_STORED, &err);

    printf("%s %d %d %d %d", pgo_object_build_id(obj), pgo_object_target(obj).address_size,
           pgo_inventory_source(stored) == PGO_SOURCE_STORED,
           pgo_inventory_source(read) == PGO_SOURCE_MAP, !pgo_inventory_load(obj, 1 << 9, &err));
    pgo_inventory_destroy(read);
    pgo_inventory_destroy(stored);
    pgo_object_destroy(obj);
    return 0;
}
"""


def test_library_tells_of_a_file_and_refuses_unknown_flags(prefix, apps, tmp_path):
    env = environment(prefix)
    flags = run("pkg-config", "--cflags", "--libs", "pgometa", env=env).stdout.split()
    run("gcc", ["-fsanitize=address,undefined"] * is_sanitized(), "-xc", "-", flags, "-o",
        tmp_path / "loader", input=LOADER)
    build_id = run("readelf", "-n", apps / "sound").stdout.split("Build ID: ")[1].split()[0]
    assert run(tmp_path / "loader", apps / "sound", env=env).stdout == f"{build_id} 8 1 1 1"
