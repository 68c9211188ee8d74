"""The recipes of docs/build-systems.md, run as printed against an installed copy."""
import re
import shutil

import pytest

from support.installed import environment, install
from support.launching import origins, stored
from support.programs import WORDS_SOURCES, gtest_trained, train, words_profile
from support.tools import CLANG, CLANGXX, PROGRAMS, ROOT, pgodump, require, run

MANUAL = (ROOT / "docs/build-systems.md").read_text()
# A profile knows a static function by the path of its source, so the sources stay in place.
SOURCES = [str(source) for source in WORDS_SOURCES]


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


def test_make(project, env):
    (project / "Makefile").write_text(
        f"VPATH = {PROGRAMS}/words\nmain: {' '.join(f'{s.stem}.o' for s in WORDS_SOURCES)}\n")
    run("sh", "-ec", recipe("Make"), cwd=project, env=env)
    assert_profiled(project / "main", "main.o")


def test_cmake(project, env):
    (project / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.21)\nproject(words C)\n"
        f"add_executable(app {' '.join(SOURCES)})\n")
    run("sh", "-ec", recipe("CMake"), cwd=project, env=env)
    assert_profiled(project / "build/app", "main.c.o")


def test_cmake_function(project, env):
    (project / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.13)
        project(words C)
        add_compile_options(-O2 -fprofile-use={project}/app.profdata)
        add_library(words STATIC {' '.join(name for name in SOURCES if '/main.c' not in name)})
        add_executable(app {PROGRAMS}/words/main.c)
        target_link_libraries(app words)
        {recipe("CMake", "cmake")}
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


def test_meson(project, env):
    require("meson")
    (project / "meson.build").write_text(f"project('words', 'c')\nexecutable('app', {SOURCES})\n")
    run("sh", "-ec", recipe("Meson"), cwd=project, env=env)
    assert_profiled(project / "build/app", "main.c.o")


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
