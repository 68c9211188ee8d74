"""A run as the list of its instructions, from valgrind's lackey: a truth that owes nothing to
callgrind or to pgodump, and from which a trace in any format can be written. x86-64 only.
"""
import collections
import dataclasses
import re

from support.cache import cached
from support.oracle import theirs
from support.tools import run

# Where valgrind loads a position-independent executable.
PIE_BIAS = 0x108000


@cached()
def stepped(directory, text, program, *arguments):
    run("objcopy", "--strip-debug", program, "app", cwd=directory)
    run("valgrind", "--tool=lackey", "--trace-mem=yes", "--basic-counts=no", "--log-file=log",
        "--vex-guest-chase=no", "./app", arguments, cwd=directory, input=text)


@dataclasses.dataclass
class Run:
    bias: int
    steps: list  # (run-time address, size); one for all the rounds of a `rep`
    mnemonics: dict  # of the program's own code, by run-time address

    def transfers(self):
        """Each taken jump, call and return, oldest first, and each jump to the very next byte."""
        return [(at, to) for (at, size), (to, _) in zip(self.steps, self.steps[1:])
                if to != at + size or self.mnemonics.get(at) == "jmp"]

    def outcomes(self):
        """How often each conditional jump was (taken, not taken)."""
        counts = collections.defaultdict(lambda: [0, 0])
        for (at, size), (to, _) in zip(self.steps, self.steps[1:]):
            if re.fullmatch("j(?!mp).*", self.mnemonics.get(at, "")):
                counts[at][to == at + size] += 1
        return counts


def step_through(program, *arguments, input=""):
    """From the entry point on."""
    log = (stepped(input, str(program), *arguments) / "log").read_text()
    header = run("readelf", "-h", program).stdout
    bias = PIE_BIAS if "DYN" in header else 0
    entry = int(re.search(r"Entry point address: +(\w+)", header)[1], 16) + bias
    steps = [(int(at, 16), int(size)) for at, size in re.findall(
        r"I  (\w+),(\d+)", log[log.index(f"I  {entry:08x},"):])]
    code = run("objdump", "-d", "--no-show-raw-insn", program).stdout
    return Run(bias, [step for step, before in zip(steps, [None] + steps) if step != before],
               {int(at, 16) + bias: name
                for at, name in re.findall(r"(?m)^ +(\w+):\t(?:notrack )?(\w+)", code)})


@dataclasses.dataclass(eq=False)
class Block:
    function: "Function"
    address: int
    size: int
    frequency: int
    estimate: float
    probabilities: dict = dataclasses.field(default_factory=collections.Counter)  # by Block
    taken: dict = dataclasses.field(default_factory=collections.Counter)  # likewise
    count: int = 0

    def ways(self):
        return [(p, self.taken[block]) for block, p in self.probabilities.items()]


@dataclasses.dataclass(eq=False)
class Function:
    name: str
    entry_count: int
    blocks: list
    entries: int = 0


def read_graph(program):
    """The block map as LLVM reads it, with edges that lead past empty blocks."""
    for mapped in theirs(program):
        function, rows = Function(mapped["name"], mapped["entry_count"], []), mapped["blocks"]
        bases, base = iter(mapped["bases"]), None
        for row, before in zip(rows, [None] + rows):
            if not before or (row["offset"] == 0 and before["offset"] + before["size"]):
                base = next(bases)
            estimate = function.entry_count * row["frequency"] / rows[0]["frequency"]
            function.blocks.append(
                Block(function, base + row["offset"], row["size"], row["frequency"], estimate))
        places = {row["id"]: index for index, row in enumerate(rows)}
        for block, row in zip(function.blocks, rows):
            for successor, numerator, _ in row["successors"] or []:
                if rows[places[successor]]["size"] or rows[places[successor]]["successors"]:
                    target = next(b for b in function.blocks[places[successor]:] if b.size)
                    block.probabilities[target] += numerator / 2**31
        yield function


def count_run(program, steps):
    """The program's functions, with the counts of their entries, blocks and edges."""
    functions = list(read_graph(program))
    owners = {block.address + steps.bias + offset: block for function in functions
              for block in function.blocks for offset in range(block.size)}
    previous, callers = None, {}
    for address, size in steps.steps:
        previous = callers.pop(address, previous)
        block, mnemonic = owners.get(address), steps.mnemonics.get(address)
        if block and address == block.address + steps.bias:
            block.count += 1
            if previous and block in previous.probabilities:
                previous.taken[block] += 1
            else:
                block.function.entries += 1
        if mnemonic == "call":
            callers[address + size] = block
        if mnemonic in ("call", "ret", None):
            previous = None
        elif block:
            previous = block
    return functions
