"""Random sample profiles, and a reader of the text format for comparing profiles."""
import random
import re

from support.tools import run

DISCRIMINATORS = [0, 0, 0, 0, 1, 2, 3 << 8, 1 | 5 << 14, 2 << 8 | 7 << 26]


class Generator:
    """Writes text whose totals agree with its lines. Few names make many records merge."""

    def __init__(self, seed, names=8, probes=False, lines=6):
        self.random = random.Random(seed)
        self.names = [f"_ZN4demo8function{number}Ev" for number in range(names)]
        self.checksums = {name: self.random.getrandbits(48) for name in self.names if probes}
        self.lines = lines

    def count(self):
        return int(10 ** self.random.uniform(-0.5, 5))

    def location(self):
        offset = self.random.randrange(1, 2 * self.lines)
        discriminator = 0 if self.checksums else self.random.choice(DISCRIMINATORS)
        return f"{offset}.{discriminator}" if discriminator else str(offset)

    def body(self, name, depth, max_depth):
        """Returns the total and the lines."""
        total, lines, indent = 0, [], " " * depth
        for _ in range(self.random.randint(1, self.lines)):
            count = self.count()
            targets = self.random.sample(self.names, self.random.choice([0, 0, 0, 0, 1, 2]))
            total += count
            lines.append(f"{indent}{self.location()}: {count}"
                         + "".join(f" {target}:{self.count()}" for target in targets))
        for _ in range(self.random.randrange(3) if depth < max_depth else 0):
            callee = self.random.choice(self.names)
            callee_total, callee_lines = self.body(callee, depth + 1, max_depth)
            total += callee_total
            lines += [f"{indent}{self.location()}: {callee}:{callee_total}", *callee_lines]
        if self.checksums:
            lines.append(f"{indent}!CFGChecksum: {self.checksums[name]}")
        return total, lines

    def record(self, header, name, max_depth):
        total, lines = self.body(name, 1, max_depth)
        return "\n".join([f"{header}:{total}:{self.count()}", *lines, ""])

    def nested(self, max_depth=4):
        return "".join(self.record(name, name, max_depth) for name in self.names)

    def contexts(self, count):
        """Each context extends an earlier one, sometimes by a frame that has no record."""
        paths, records = [], []
        for _ in range(count):
            name = self.random.choice(self.names)
            path = name
            if paths and self.random.random() < 0.97:
                path = f"{self.random.choice(paths)}:{self.location()} @ {name}"
            paths.append(path)
            if self.random.random() < 0.1:
                name = self.random.choice(self.names)
                path = f"{path}:{self.location()} @ {name}"
            records.append(self.record(f"[{path}]", name, 1))
        return "".join(records)


def profdata(*arguments):
    """The text that llvm-profdata makes of profiles."""
    return run("llvm-profdata-22", "merge", "--sample", "--text", "-o", "-", arguments).stdout


def without_attributes(text):
    """Where records merge, which one's attributes LLVM keeps depends on its hash tables."""
    return re.sub(r"^ +!Attributes: \d+\n", "", text, flags=re.M)
