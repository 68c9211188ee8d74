"""Each allocation fails in turn while a command is read, a compiler is probed or a link is run."""
import pytest

from support.edited import COMPILER_LINKS
from support.faults import fail_each
from support.tools import CLANG, run
from support.weighed import Build, objects


@pytest.mark.parametrize("arguments", [
    ["--verbose", "--", "cc", "a.o"], ["--verbose", "@words", "-o", "app"]], ids=" ".join)
def test_the_launchers_arguments(arguments, tmp_path):
    (tmp_path / "words").write_text("--pgometa-linker=ld.gold a.o", encoding="utf-16")
    fail_each(tmp_path, "invocation", arguments, least=1)


def test_a_compilers_command(tmp_path):
    (tmp_path / "words").write_text("-target x86_64-linux-gnu -working-directory b a.c b.o")
    fail_each(tmp_path, "flags", "env", "-C", "a", "pgometa-cc", "unknown-wrapper", "ccache", "gcc",
              "@words", PATH=f"{COMPILER_LINKS}:/usr/bin")


@pytest.mark.parametrize("compiler", [CLANG, "gcc"])
def test_a_disturbed_probe_is_not_cached(compiler, tmp_path):
    fail_each(tmp_path, "probe", compiler, "-m64", "-c", "a.c")


def llvm_plugin():
    return run(CLANG, "-print-file-name=../lib/LLVMgold.so").stdout.strip()


@pytest.mark.parametrize("linker", ["ld.gold", "ld.lld-22"])
def test_a_link_with_lto(linker, tmp_path):
    build = Build(tmp_path, "ir", "-flto=thin")
    build.run("ar", "rc", "libidle.a", "idle.o")
    flags = ["--gc-sections", "-plugin", llvm_plugin()] if linker == "ld.gold" else []
    fail_each(tmp_path, "launch", linker, flags, "-shared", objects(["main", "heavy", "light"]),
              "-L", ".", "-l:libidle.a", "-o", "out", PGOMETA_OPTIONS="--fail-on=error")
