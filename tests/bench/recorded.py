"""The large program with a unit record in each object, and the same objects without."""
import ctypes
import struct

from large import COPIES
from support.chunks import chunks_of, rows_of, unit_of
from support.duktape import FLAGS, SOURCES, duktape_trained
from support.tools import CLANG, run
from support.weighed import WRAPPER

UNIT = ".pgometa.unit"


def table_of(rows):
    widths = [(max(column).bit_length() + 7) // 8 for column in zip(*rows)]
    return struct.pack("<IHH", len(rows), sum(widths), len(widths)) + bytes(widths) + b"".join(
        value.to_bytes(width, "little") for row in rows for value, width in zip(row, widths))


def renamed_record(record, suffix):
    """The record that the unit would have if its source and functions ended in `suffix`."""
    chunks = dict(chunks_of(record, b"PGOUNIT\0"))
    strings = bytearray(chunks["STRS"])
    for tag in ["UNIT", "UFUN"]:
        rows = rows_of(chunks[tag])
        for row in rows:
            name = strings[row[0]:strings.index(0, row[0])]
            row[0] = len(strings)
            strings += name + suffix.encode() + b"\0"
        chunks[tag] = table_of(rows)
    chunks["STRS"] = bytes(strings)
    body = b"".join(struct.pack("<4sIQ", tag.encode(), 0, len(payload)) + payload
                    for tag, payload in chunks.items())
    checked = struct.pack("<IIQ", 1, 32, 32 + len(body)) + body
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype, xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
    return struct.pack("<8sQ", b"PGOUNIT", xxh3(checked, len(checked))) + checked


def compile_original(directory):
    profile = duktape_trained() / "train.profdata"
    run(WRAPPER, CLANG, FLAGS, "-ffunction-sections", f"-fprofile-use={profile}", "-c", SOURCES,
        cwd=directory)


def copy_objects(directory):
    """Fills the folders "with" and "without", and returns the names of the objects in each."""
    names = set(run("llvm-nm-22", "--defined-only", "--format=just-symbols", "duktape.o",
                    cwd=directory).stdout.split())
    record = unit_of(directory / "duktape.o").bytes
    objects = ["main.o", "duktape.o", *(f"copy{number}.o" for number in range(1, COPIES))]
    for folder in ["with", "without"]:
        (directory / folder).mkdir(exist_ok=True)
    for name in objects[:2]:
        run("llvm-objcopy-22", name, f"with/{name}", cwd=directory)
    for name in objects[2:]:
        suffix = "_" + name.removesuffix(".o")
        (directory / "names").write_text("".join(f"{old} {old}{suffix}\n" for old in names))
        (directory / "record").write_bytes(renamed_record(record, suffix))
        run("llvm-objcopy-22", "--redefine-syms=names", f"--update-section={UNIT}=record",
            "duktape.o", f"with/{name}", cwd=directory)
    for name in objects:
        run("llvm-objcopy-22", "-R", UNIT, f"with/{name}", f"without/{name}", cwd=directory)
    return objects
