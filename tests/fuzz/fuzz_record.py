from support.elf import MAP, section_bytes
from support.programs import words_optimized


def seeds(directory):
    whole = section_bytes(words_optimized() / "app", MAP)
    # The target picks the byte order and the address size by the input's length.
    return [whole + bytes(padding) for padding in range(4)]
