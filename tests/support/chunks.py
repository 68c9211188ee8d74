"""A reader of .pgometa and of unit records, written from docs/format.md alone."""
import struct
from pathlib import Path
from types import SimpleNamespace

KINDS = ["unknown", "none", "ir", "cs-ir", "front-end", "sample", "gcov"]
STATES = ["not read", "read", "missing", "empty", "damaged", "newer"]
OUTCOMES = ["unknown", "ran", "never ran", "discarded", "absent", "exempt"]
MAPS = ["not asked for", "asked for", "unsupported", "not understood"]
INSTRUMENTED, LTO, COMPLETE = 1, 2, 8
STATIC, MOVED, REMOVED, WEAK = 2, 4, 8, 16


def chunks_of(section, expected_magic=b"PGOMETA\0"):
    magic, _, version, at, size = struct.unpack_from("<8sQIIQ", section)
    assert (magic, version, size) == (expected_magic, 1, len(section))
    while at < size:
        tag, _, length = struct.unpack_from("<4sIQ", section, at)
        yield tag.decode(), section[at + 16:at + 16 + length]
        at += 16 + length


def rows_of(table):
    rows, record_size, columns = struct.unpack_from("<IHH", table)
    widths = table[8:8 + columns]
    starts = [8 + columns + sum(widths[:column]) for column in range(columns)]
    return [[int.from_bytes(table[at + start:at + start + width], "little")
             for start, width in zip(starts, widths)]
            for at in range(0, rows * record_size, record_size)]


def decode_unit(record):
    chunks = dict(chunks_of(record, b"PGOUNIT\0"))

    def string(offset):
        return chunks["STRS"][offset:].split(b"\0")[0].decode()

    (unit,), (profile,) = rows_of(chunks["UNIT"]), rows_of(chunks["PROF"])
    functions = rows_of(chunks["UFUN"]) if "UFUN" in chunks else []
    return SimpleNamespace(
        bytes=record, source=string(unit[0]), version=string(unit[2]), level=string(unit[3]),
        flags=unit[4], map=MAPS[unit[5]], kind=KINDS[profile[0]], state=STATES[profile[1]],
        profile=string(profile[2]), id=profile[5], total=profile[6],
        outcomes={string(row[0]): OUTCOMES[row[1]] for row in functions},
        function_flags={string(row[0]): row[2] & ~1 for row in functions},
        weights={string(row[0]): row[3] for row in functions if row[2] & 1})


def units_of(path):
    """Every unit record in a file of any kind, found by its magic."""
    image, units, at = Path(path).read_bytes(), [], 0
    while (at := image.find(b"PGOUNIT\0", at)) >= 0:
        size, = struct.unpack_from("<Q", image, at + 24)
        units.append(decode_unit(image[at:at + size]))
        at += size
    return units


def unit_of(path):
    (unit,) = units_of(path)
    return unit
