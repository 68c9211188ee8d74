"""Reading and damaging the sections of an ELF file, located by LLVM's tools."""
import json
from pathlib import Path

from support.tools import run

MAP = ".llvm_bb_addr_map"


def join_repeated(pairs):
    """llvm-readobj repeats a key for each section of a kind."""
    members = {}
    for key, value in pairs:
        members[key] = members[key] + value if key in members else value
    return members


def readobj(path, *options):
    output = run("llvm-readobj-22", "--elf-output-style=JSON", options, path).stdout
    return json.loads(output, object_pairs_hook=join_repeated)[0]


def section_span(path, name):
    """The offset and size of the first section of that name."""
    for entry in readobj(path, "--sections")["Sections"]:
        if entry["Section"]["Name"]["Name"] == name:
            return entry["Section"]["Offset"], entry["Section"]["Size"]
    raise AssertionError(f"{path} has no section {name}")


def section_bytes(path, name):
    offset, size = section_span(path, name)
    return Path(path).read_bytes()[offset:offset + size]


def patched_copy(source, copy, name, offset, data):
    """Copies a file with bytes replaced in a section. A negative offset counts from its end."""
    start, size = section_span(source, name)
    start += offset % size
    image = bytearray(Path(source).read_bytes())
    image[start:start + len(data)] = data
    Path(copy).write_bytes(image)
    return copy
