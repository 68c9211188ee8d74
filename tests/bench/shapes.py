"""Programs of awkward shapes, written in x86-64 assembly with their block maps.

Each shape is a function of a size, and gives the text of one or more assembly files.
"""
CERTAIN = 1 << 31
BLOCK_BYTES = 8
RETURNS, FALLS_THROUGH, JUMPS_INDIRECTLY = 0x1, 0x8, 0x10


def block(name, number, successors):
    """A block's last instruction, and its flags in the map."""
    if not successors:
        return "ret", RETURNS
    if len(successors) > 2:
        return "jmp *%rax", JUMPS_INDIRECTLY
    target = f".long .L{name}_{successors[0]} - . - 4"
    if len(successors) == 1:
        return f".byte 0xe9; {target}", 0
    assert successors[1] == number + 1
    return f".byte 0x0f, 0x85; {target}", FALLS_THROUGH


def function(name, graph, section=".text", aliases=(), split=False):
    """`graph` lists each block's successors. With `split`, each block is a range of its own."""
    code = [f'.section {section},"ax",@progbits', f".balign {BLOCK_BYTES}"]
    for symbol in [name, *aliases]:
        code.append(f".globl {symbol}; .type {symbol},@function; {symbol}:")
        code.append(f".size {symbol},{BLOCK_BYTES * len(graph)}")
    record = [f'.section .llvm_bb_addr_map,"o",@llvm_bb_addr_map,{section}',
              f".byte 2, 15; .uleb128 {len(graph)}" if split else
              f".byte 2, 7; .quad .L{name}_0; .uleb128 {len(graph)}"]
    profile = [".uleb128 1000"]
    for number, successors in enumerate(graph):
        instruction, flags = block(name, number, successors)
        code.append(f".L{name}_{number}: {instruction}; .balign {BLOCK_BYTES}, 0x90")
        if split:
            record.append(f".quad .L{name}_{number}; .uleb128 1")
        record.append(f".uleb128 {number}, 0, {BLOCK_BYTES}, {flags}")
        profile.append(f".uleb128 {1 << 20}, {len(successors)}")
        profile += [f".uleb128 {to}, {CERTAIN // len(successors)}" for to in successors]
    return "\n".join(code + record + profile) + "\n"


def chain(size):
    return [[number + 1] for number in range(size)] + [[]]


def successors(size):
    """A switch whose cases all join again."""
    return [function("main", [range(1, size + 1), *[[size + 1]] * size, []])]


def loop_depth(size):
    latches = [[size - depth, size + depth + 2] for depth in range(size)]
    return [function("main", [*chain(size + 1)[:-1], *latches, []])]


def ranges(size):
    return [function("main", chain(size), split=True)]


def symbols_at_one_address(size):
    return [function("main", chain(size), aliases=[f"alias{n}" for n in range(size)])]


def records_at_one_address(size):
    """What gold and mold leave of identical functions that they fold."""
    text = function("main", chain(1), aliases=[f"alias{n}" for n in range(size)])
    return [text + text[text.index(".section .llvm_bb_addr_map"):] * (size - 1)]


def sections(size):
    """Identical functions, each in a section of its own, that call each other in a chain."""
    return [function("main", chain(1))
            + "".join(function(f"f{n}", chain(1), f".text.f{n}") for n in range(size))
            + "".join(f".cg_profile f{n}, f{n + 1}, 1000\n" for n in range(size - 1))]


SHAPES = [successors, loop_depth, ranges, symbols_at_one_address, records_at_one_address, sections]
