"""The recipes of docs/build-systems.md, run as printed against an installed copy."""
import re
import shutil

import pytest

from support.edited import PROBE_CACHE, edited_in
from support.installed import environment, install
from support.launching import origins, stored
from support.programs import WORDS_SOURCES, gtest_trained, train, words_profile
from support.tools import CLANG, CLANGXX, PROGRAMS, ROOT, pgodump, require, run

MANUAL = (ROOT / "docs/build-systems.md").read_text()
# A profile knows a static function by the path of its source, so the sources stay in place.
SOURCES = [str(source) for source in WORDS_SOURCES]
CHOOSE_LLVM = re.search("```sh\n(.*?)```", MANUAL, re.S)[1]
MAKEFILE = """
CFLAGS = -O2 $(PGO)
LDFLAGS = $(PGO)
app: main.o work.o
\t$(CC) $(LDFLAGS) $^ -o $@
clean:
\trm -f app *.o
pgo:
\t$(MAKE) PGO=-fprofile-generate && ./app && $(MAKE) clean && $(MAKE) PGO=-fprofile-use
"""


def recipe(heading, language="sh"):
    return re.search(rf"^## {heading}\n.*?```{language}\n(.*?)```", MANUAL, re.M | re.S)[1]


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return environment(install(tmp_path_factory.mktemp("prefix")))


@pytest.fixture
def project(tmp_path):
    shutil.copy(words_profile(), tmp_path / "app.profdata")
    return tmp_path


def assert_profiled(path, suffix):
    file = stored(path)
    assert (file["summary"]["status"], file["summary"]["link_verdict"]) == ("profiled", "pass")
    assert dict(origins(file))["main"].endswith(suffix) and file["call_graph"]


@pytest.fixture
def edited(tmp_path):
    shutil.copytree(PROGRAMS / "edited", tmp_path, dirs_exist_ok=True)
    (tmp_path / "Makefile").write_text(MAKEFILE)
    return tmp_path


def follow(heading, directory, env):
    """A sound build passes even where a warning would fail it."""
    env = {**env, **PROBE_CACHE, "PGOMETA_OPTIONS": "fail-on=warning",
           "CCACHE_DIR": directory / "ccache"}
    return run("sh", "-ec", CHOOSE_LLVM + recipe(heading), cwd=directory, env=env)


def assert_whole_profile_applied(path):
    summary = stored(path)["summary"]
    assert (summary["link_verdict"], summary["matched_share"]) == ("pass", 1)


def test_a_projects_own_target(edited, env):
    assert not follow("A project that has its own PGO target", edited, env).stderr
    assert_whole_profile_applied(edited / "app")


def test_make_and_then_ccache(edited, env):
    assert not follow("Make", edited, env).stderr
    assert_whole_profile_applied(edited / "app")
    built = (edited / "app").read_bytes()
    for _ in ["cold", "warm"]:
        run("make", "clean", cwd=edited)
        follow("ccache", edited, env)
        assert (edited / "app").read_bytes() == built
    assert "direct_cache_hit\t2" in run("ccache", "-d", edited / "ccache", "--print-stats").stdout


def test_autotools(edited, env):
    (edited / "configure.ac").write_text("""
        AC_INIT([app], [1])
        AM_INIT_AUTOMAKE([foreign no-dependencies])
        LT_INIT([disable-static])
        AC_CONFIG_FILES([Makefile])
        AC_OUTPUT""")
    (edited / "Makefile.am").write_text(
        "lib_LTLIBRARIES = libwork.la\nlibwork_la_SOURCES = work.c\n"
        "bin_PROGRAMS = app\napp_SOURCES = main.c\napp_LDADD = libwork.la\n")
    run("autoreconf", "-i", cwd=edited)
    assert "pgometa-" not in follow("Autotools and libtool", edited, env).stderr
    assert_whole_profile_applied(edited / ".libs/app")
    assert_whole_profile_applied(edited / ".libs/libwork.so")


def test_cmake(edited, env):
    (edited / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(app C)\nadd_library(work work.c)\n"
        "add_executable(app main.c)\ntarget_link_libraries(app work)\n")
    assert not follow("CMake", edited, env).stderr
    assert_whole_profile_applied(edited / "build/app")


def test_meson(edited, env):
    require("meson")
    (edited / "meson.build").write_text(
        "project('app', 'c')\nexecutable('app', 'main.c', 'work.c')\n")
    follow("Meson", edited, env)
    assert_whole_profile_applied(edited / "build/app")


def test_the_tests_of_configure_scripts_pass_whatever_the_policy(tmp_path, env):
    (edited_in(tmp_path) / "policy").write_text("require-profile *\nmin-matched-share 1\n")
    (tmp_path / "configure.ac").write_text("""
        AC_INIT([app], [1])
        AC_CHECK_FUNC([puts], [], [AC_MSG_ERROR([no puts])])""")
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.21)
        project(app C)
        include(CheckFunctionExists)
        check_function_exists(puts HAVE_PUTS)
        if(NOT HAVE_PUTS)
          message(FATAL_ERROR "no puts")
        endif()""")
    (tmp_path / "meson.build").write_text(
        "project('app', 'c')\nassert(meson.get_compiler('c').has_function('puts'))\n")
    env = {**env, **PROBE_CACHE, "CC": f"pgometa-cc {CLANG}",
           "CFLAGS": f"-O2 -fprofile-use={tmp_path}/app.profdata",
           "PGOMETA_OPTIONS": f"fail-on=warning policy={tmp_path}/policy"}
    assert "error" in run("sh", "-c", "$CC $CFLAGS -DEDIT_WORK main.c work.c", cwd=tmp_path,
                          env=env, status=1).stderr
    for command in ["autoconf && ./configure", "cmake -GNinja -Bcmake", "meson setup meson"]:
        run("sh", "-c", command, cwd=tmp_path, env=env)


def test_flags_alone(project, env):
    (project / "Makefile").write_text(
        f"VPATH = {PROGRAMS}/words\nmain: {' '.join(f'{s.stem}.o' for s in WORDS_SOURCES)}\n")
    follow("Without `pgometa-cc`", project, env)
    assert_profiled(project / "main", "main.o")


def test_cmake_function(project, env):
    (project / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.13)
        project(words C)
        add_compile_options(-O2 -fprofile-use={project}/app.profdata)
        add_library(words STATIC {' '.join(name for name in SOURCES if '/main.c' not in name)})
        add_executable(app {PROGRAMS}/words/main.c)
        target_link_libraries(app words)
        {recipe("Without `pgometa-cc`", "cmake")}
        pgometa_check(words)

        add_executable(thin {' '.join(SOURCES)})
        set_property(TARGET thin PROPERTY INTERPROCEDURAL_OPTIMIZATION ON)
        target_link_options(thin PRIVATE -fuse-ld=lld)
        pgometa_check(thin OPTIONS fail-on=warning report=thin.json)
        file(WRITE ${{PROJECT_BINARY_DIR}}/plugin ${{PGOMETA_PLUGIN}})
    """)
    run("cmake", "-S.", "-Bbuild", "-GNinja", "-DCMAKE_POLICY_DEFAULT_CMP0069=NEW", cwd=project,
        env={**env, "CC": CLANG})
    run("ninja", "-Cbuild", cwd=project)
    assert_profiled(project / "build/app", "main.c.o")
    assert "libwords.a(hash.c.o)" in dict(origins(stored(project / "build/app"))).values()
    assert_profiled(project / "build/thin", "LTO(main.c)")
    assert (project / "build/thin.json").exists()
    assert (project / "build/plugin").read_text().endswith("/pgometa/pgometa-ld.so")


@pytest.mark.parametrize("lto", ["false", '"thin"', '"fat"'])
def test_cargo(lto, tmp_path, env):
    require("cargo")
    (tmp_path / "src").mkdir()
    shutil.copy(PROGRAMS / "collatz.rs", tmp_path / "src/main.rs")
    (tmp_path / "Cargo.toml").write_text(
        f'[package]\nname = "app"\nversion = "1.0.0"\n[profile.release]\nlto = {lto}\n')
    target = "x86_64-unknown-linux-gnu"
    build = ["cargo", "build", "--release", f"--target={target}"]
    app = tmp_path / "target" / target / "release/app"
    run(build, cwd=tmp_path, env={"RUSTFLAGS": f"-Cprofile-generate={tmp_path}"})
    train(tmp_path, app).rename(tmp_path / "app.profdata")
    run("sh", "-ec", recipe("Cargo"), cwd=tmp_path, env=env)
    file = stored(app)
    assert (file["summary"]["status"], file["summary"]["link_verdict"]) == ("profiled", "pass")
    assert all(input for _, input in origins(file))


def test_googletest_through_its_own_project(tmp_path, env):
    profile = gtest_trained("-fprofile-generate") / "train.profdata"
    flags = pgodump("flags", "--compile", f"--compiler={CLANGXX}").stdout.strip()
    run("cmake", "-S/usr/src/googletest", "-B.", "-GNinja", "-DBUILD_GMOCK=OFF",
        "-Dgtest_build_samples=ON", f"-DCMAKE_CXX_FLAGS=-O2 -fprofile-use={profile} {flags}",
        "-DCMAKE_CXX_LINKER_LAUNCHER=pgometa-link;--fail-on=warning",
        "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -Wl,--gc-sections", cwd=tmp_path,
        env={**env, "CC": CLANG, "CXX": CLANGXX})
    run("ninja", "sample1_unittest", cwd=tmp_path, env=env)
    app = tmp_path / "googletest/sample1_unittest"
    run(app)
    assert_profiled(app, "libgtest_main.a(gtest_main.cc.o)")
    statuses = {input["name"]: input["status"] for input in stored(app)["inputs"]}
    assert statuses["lib/libgtest.a(gtest-all.cc.o)"] == "profiled"
