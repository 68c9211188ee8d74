"""pgodump beside llvm-readobj, objdump and llvm-objdump."""
import tempfile
from pathlib import Path

from large import large_binary, large_inputs
from measure import measure, measure_in_turn, target
from support.cache import cached
from support.elf import MAP, section_span
from support.linking import plugin
from support.tools import CLANG, MAP_FLAGS, PGODUMP, pgodump_json, run

SMALL_FUNCTION = "duk_push_int_copy60"


def whole_map(app):
    offset, size = section_span(app, MAP)
    measure(f"dd of the section, {size / 2**20:.0f} MB", "dd", f"if={app}", "bs=128K",
            f"skip={offset}B", f"count={size}B")
    peer, blocks, summary = measure_in_turn({
        "llvm-readobj-22 --bb-addr-map": ["llvm-readobj-22", "--bb-addr-map", app],
        "--blocks --format=llvm": [PGODUMP, "--blocks", "--format=llvm", app],
        "-f": [PGODUMP, "-f", app]}, runs=7)
    measure("no option", PGODUMP, app)
    measure("--blocks", PGODUMP, "--blocks", app)
    measure("--blocks --format=json", PGODUMP, "--blocks", "--format=json", app)
    target("--format=llvm, times as fast", peer.seconds / blocks.seconds, at_least=28)
    target("--format=llvm, share of the memory", blocks.megabytes / peer.megabytes, at_most=0.125)
    target("-f, times as fast", peer.seconds / summary.seconds, at_least=30)


def all_code(app):
    peer = measure("objdump -d", "objdump", "-d", app)
    ours = measure("-d", PGODUMP, "-d", app)
    target("-d, times as fast", peer.seconds / ours.seconds, at_least=1)


def one_function():
    with tempfile.TemporaryDirectory() as directory:
        app = Path(directory) / "app"
        run(CLANG, plugin(), large_inputs(), "-o", app)
        command = [f"--disassemble={SMALL_FUNCTION}", app]
        assert "<BB0>" in run(PGODUMP, command).stdout
        peer, ours = measure_in_turn({
            "llvm-objdump-22 --disassemble-symbols": [
                "llvm-objdump-22", f"--disassemble-symbols={SMALL_FUNCTION}",
                "--symbolize-operands", app],
            "--disassemble=SYMBOL": [PGODUMP, command]}, runs=7)
        measure("-f, from .pgometa", PGODUMP, "-f", app)
    target("--disassemble=SYMBOL, times as fast", peer.seconds / ours.seconds, at_least=100)


@cached()
def many_sections(directory, count):
    """Holds many.o, with a code section and a map section for each function."""
    (directory / "many.c").write_text("".join(f"void f{i}(void) {{}}\n" for i in range(count)))
    run(CLANG, "-ffunction-sections", MAP_FLAGS, "-c", "many.c", cwd=directory)


def growth(what, small, large, views):
    for view in views:
        before, after = measure_in_turn({f"{view}, small": [PGODUMP, view, small],
                                         f"{view}, ten times the {what}": [PGODUMP, view, large]})
        target(f"{view}, growth with the {what}", after.seconds / before.seconds, at_most=12)


def main():
    app = large_binary()
    (file,) = pgodump_json("-f", app)["files"]
    print(f"{file['summary']['functions']:,} functions, {file['summary']['blocks']:,} blocks")
    whole_map(app)
    one_function()
    all_code(app)
    growth("input", large_binary(0.1), app, ["-f", "--format=llvm", "-d"])
    growth("sections", many_sections(10_000) / "many.o", many_sections(100_000) / "many.o",
           ["-f", "--format=llvm", "-d"])


if __name__ == "__main__":
    main()
