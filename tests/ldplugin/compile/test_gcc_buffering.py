"""The library that keeps GCC from writing its dump line by line."""
import pytest

from support.edited import WRAPPER
from support.gcc import GCC, SPECS, copy_training, words_trained
from support.tools import run

COMPILE = ["-O2", "-fprofile-use", "-c", "table.c"]
# The kernel adds the system calls of a child that has ended to its parent's.
COUNT_WRITES = ["sh", "-c", '"$@" && sed -n "s/^syscw: //p" /proc/$$/io', "sh"]


@pytest.fixture
def directory(tmp_path):
    return copy_training(words_trained(GCC), tmp_path)


@pytest.mark.uninstrumented
def test_the_object_is_the_same_after_fewer_writes(directory):
    unbuffered = int(run(COUNT_WRITES, GCC, SPECS, COMPILE, cwd=directory).stdout)
    expected = (directory / "table.o").read_bytes()
    run(WRAPPER, GCC, COMPILE, cwd=directory)  # this one also examines the compiler
    buffered = int(run(COUNT_WRITES, WRAPPER, GCC, COMPILE, cwd=directory).stdout)
    assert (directory / "table.o").read_bytes() == expected
    assert buffered < unbuffered / 2


def test_a_compiler_that_cannot_load_it_is_not_given_it(directory):
    compiler = directory / "foreign-gcc"
    compiler.write_text(f"""#!/bin/sh
[ -z "$LD_PRELOAD" ] || echo "ERROR: ld.so: object '$LD_PRELOAD' cannot be preloaded" >&2
exec {GCC} "$@"
""")
    compiler.chmod(0o755)
    assert run(WRAPPER, compiler, COMPILE, cwd=directory).stderr == ""
    assert b".pgometa.unit" in (directory / "table.o").read_bytes()
