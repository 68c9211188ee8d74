"""tests/programs/tangle, and links through pgometa-link."""
import pytest

from support.cache import cached
from support.programs import train
from support.tools import CLANG, LAUNCHER, MAP_FLAGS, PROGRAMS, pgodump_json, run

LINKERS = ["bfd", "gold", "lld", "mold"]
SOURCES = [PROGRAMS / f"tangle/{name}.cc" for name in ["main", "left", "right"]]
OBJECTS = ["main.o", "left.o", "right.o"]
FLAGS = ["-O2", "-fPIC", "-fno-exceptions"]


@cached("tangle")
def tangle_trained(directory):
    """Holds the instrumented objects, "app" and its train.profdata."""
    run(CLANG, FLAGS, "-fprofile-generate", "-c", SOURCES, cwd=directory)
    run(CLANG, "-fprofile-generate", OBJECTS, "-o", "app", cwd=directory)
    train(directory, "./app")


def profile_flags():
    return [*FLAGS, f"-fprofile-use={tangle_trained() / 'train.profdata'}"]


@cached("tangle")
def tangle_objects(directory, *flags):
    """Holds OBJECTS, compiled with `flags` alone."""
    run(CLANG, flags, "-c", SOURCES, cwd=directory)


def copy_objects(directory, *flags):
    """Puts OBJECTS, with a profile and the block map, in a test's own directory."""
    source = tangle_objects(*profile_flags(), *MAP_FLAGS, *flags)
    for name in OBJECTS:
        (directory / name).write_bytes((source / name).read_bytes())


@pytest.fixture
def work(tmp_path):
    copy_objects(tmp_path)
    return tmp_path


def launch(directory, *arguments, env=None, **options):
    """Runs pgometa-link in `directory`, and checks that it leaves no temporary file."""
    temporary = directory / "tmp"
    temporary.mkdir(exist_ok=True)
    result = run(LAUNCHER, arguments, cwd=directory, env={"TMPDIR": temporary, **(env or {})},
                 **options)
    assert not list(temporary.iterdir())
    return result


def stored(path):
    """What a link stored in a file."""
    file = pgodump_json("-f", "-t", "--inputs", "--call-graph", path)["files"][0]
    assert file["summary"]["source"] == "pgometa"
    return file


def origins(file):
    """The sorted (name, input) of the functions that count. An overridden one has no name."""
    return sorted((function["name"] or "", function["input"]) for function in file["functions"]
                  if not function["dead"] and not function["folded"])


def calls(file):
    return sorted((call["caller"], call["callee"], call["weight"]) for call in file["call_graph"])
