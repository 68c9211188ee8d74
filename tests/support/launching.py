"""Links through pgometa-link, and what they stored."""
from support.tools import LAUNCHER, pgodump_json, run

LINKERS = ["bfd", "gold", "lld", "mold"]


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
