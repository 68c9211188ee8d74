from support.elf import section_bytes
from support.linking import plugin
from support.programs import WORDS_INPUTS, words_optimized
from support.tools import CLANG, run

NOTE_HEADER_AND_CHECKSUM = 28


def seeds(directory):
    app = directory / "app"
    run(CLANG, WORDS_INPUTS, plugin(), "-o", app, cwd=words_optimized())
    return [section_bytes(app, ".pgometa"),
            section_bytes(app, ".note.pgometa")[NOTE_HEADER_AND_CHECKSUM:]]
