from support.chunks import unit_of
from support.edited import USE, edited_in, wrapped
from support.tools import CLANG


def seeds(directory):
    wrapped(edited_in(directory), CLANG, USE, "-flto", "-DEDIT_WORK", "-c", "work.c")
    record = unit_of(directory / "work.o").bytes
    return [record, record + b"\0\0" + record, directory / "work.o"]
