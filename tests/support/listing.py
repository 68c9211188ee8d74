"""Taking apart the listings of objdump -d and pgodump -d."""
import dataclasses
import re

from support.targets import TARGETS
from support.tools import pgodump, run

# Debian 12's libopcodes lacks LoongArch.
DISASSEMBLED_TARGETS = [triple for triple in TARGETS if not triple.startswith("loongarch")]


@dataclasses.dataclass
class Line:
    text: str  # the bytes and the instruction, without its label
    label: str


def instructions(listing):
    """Maps each section and address to its line."""
    lines, section = {}, None
    for line in listing.splitlines():
        if match := re.fullmatch(r"Disassembly of section (.*):", line):
            section = match[1]
        elif match := re.fullmatch(r"( *[0-9a-f]+):\t(.*?)(?: <(.*)>(.*))?", line):
            lines[section, int(match[1], 16)] = Line(f"{match[1]}\t{match[2]}{match[4] or ''}",
                                                     match[3])
    return lines


def both_listings(path, *options):
    """Ours, and objdump's."""
    return (instructions(pgodump("-d", options, path).stdout),
            instructions(run("objdump", "-d", options, path).stdout))


def texts(lines):
    return {place: line.text for place, line in lines.items()}
