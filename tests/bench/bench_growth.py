"""How the cost of each command grows with what could make it quadratic."""
import tempfile
from pathlib import Path

import shapes
from measure import fastest, target
from support.cache import cached
from support.linking import plugin
from support.tools import CLANG, LAUNCHER, PGODUMP, pgodump_json, run

SIZE = 10_000
LINK = [CLANG, "-Wl,--whole-archive", "all.a", "-Wl,--no-whole-archive"]
VIEWS = ["all.a", "-x all.a", "app", "-x app", "-x --format=json checked", "--format=llvm app",
         "--blocks --format=dot --function=main app", "--call-graph --format=dot checked",
         "-d app", "-d --trace=trace app", "check all.a", "check app", "check checked",
         "accuracy app trace", "accuracy --format=json app trace", "diff app checked",
         "callsites app", "discriminators app", "report -o page checked trace"]


@cached()
def assembled(directory, text):
    (directory / "code.s").write_text(text)
    run(CLANG, "-gdwarf-4", "-Wa,--noexecstack", "-c", "code.s", cwd=directory)


def archive_members(size):
    """Objects of one name, each with a static function of one name."""
    local = shapes.function("f", shapes.chain(1)).replace(".globl f;", "")
    return [shapes.function("main", shapes.chain(1)), *[local] * size]


def write_trace(directory):
    """A sampled run in which each edge of the map is taken."""
    (file,) = pgodump_json("--blocks", directory / "app")["files"]
    with open(directory / "trace", "w") as trace:
        trace.write("# pgometa-trace 1\nobject app - 0 sampled\n")
        for function in file["functions"]:
            addresses = {block["id"]: block["address"] for block in function["blocks"]}
            trace.writelines(f"edge {block['address']} {addresses[edge['id']]} {block['id'] + 7}\n"
                             for block in function["blocks"] for edge in block["successors"])


def costs(texts, directory):
    (directory / "members").write_text("\n".join(str(assembled(t) / "code.o") for t in texts))
    run("llvm-ar-22", "qc", "all.a", "@members", cwd=directory)
    run(LINK, "-fuse-ld=lld", "-o", "app", cwd=directory)
    write_trace(directory)
    commands = {
        "gold with the plugin": [LINK, "-fuse-ld=gold", plugin("fail-on=never"), "-o", "gold"],
        "pgometa-link on lld": [LAUNCHER, "--fail-on=never", LINK, "-fuse-ld=lld", "-o", "checked"],
        **{view: [PGODUMP, view.split()] for view in VIEWS}}
    return {label: fastest(command, cwd=directory) for label, command in commands.items()}


def main():
    for shape in [*shapes.SHAPES, archive_members]:
        with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
            small, large = costs(shape(SIZE), Path(first)), costs(shape(10 * SIZE), Path(second))
        for label, cost in large.items():
            print(f"{small[label]} {cost}  {label}")
        for unit in ["seconds", "megabytes"]:
            growth, label = max((getattr(large[label], unit) / getattr(cost, unit), label)
                                for label, cost in small.items())
            target(f"ten times the {shape.__name__.replace('_', ' ')}, {unit} of {label}", growth,
                   at_most=12)


if __name__ == "__main__":
    main()
