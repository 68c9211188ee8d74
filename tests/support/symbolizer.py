"""What LLVM's tools say of a file's instructions and their source."""
import json
import re

from support.tools import run


def instruction_addresses(path):
    listing = run("llvm-objdump-22", "-d", "-z", "--no-show-raw-insn", path).stdout
    return [int(address, 16) for address in re.findall(r"^ +([0-9a-f]+):", listing, re.M)]


def symbolizer_command(path):
    return ["llvm-symbolizer-22", "--output-style=JSON", "--no-demangle", f"--obj={path}"]


def inline_stacks(path):
    """Maps the address of each instruction that has a row in a line table to its frames."""
    addresses = "".join(f"{address:#x}\n" for address in instruction_addresses(path))
    answers = map(json.loads, run(symbolizer_command(path), input=addresses).stdout.splitlines())
    return {int(answer["Address"], 16): answer["Symbol"] for answer in answers}


def line_table(path):
    """The start, end, line and discriminator of each row that covers code."""
    dump = run("llvm-dwarfdump-22", "--debug-line", path).stdout
    rows = re.findall(r"^0x([0-9a-f]{16}) +(\d+) +\d+ +\d+ +\d+ +(\d+)(.*)", dump, re.M)
    return [(int(row[0], 16), int(after[0], 16), int(row[1]), int(row[2]))
            for row, after in zip(rows, rows[1:])
            if "end_sequence" not in row[3] and row[0] != after[0]]
