"""Sample profiles that llvm-profgen makes from a real run, with qemu in place of a CPU's LBR."""
import collections
import os
import re
import subprocess

from support.cache import cached
from support.tools import CLANG, PROGRAMS, require, run

FLAGS = ["-O2", "-g", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer",
         "-fno-optimize-sibling-calls", "-fno-pie"]
LINES = ["-fdebug-info-for-profiling"]
PROBES = ["-fpseudo-probe-for-profiling"]
KIND_FLAGS = {
    "plain": LINES,
    "fs": [*LINES, "-mllvm", "-enable-fs-discriminator"],
    "probes": PROBES,
    "cs": PROBES,
    "preinlined": PROBES,
}
EVERY_CONTEXT = ["--gen-cs-nested-profile=0", "--csspgo-preinliner=0",
                 "--csprof-merge-cold-context=0"]
BRANCHES_PER_SAMPLE = 16


def instructions(binary):
    """Maps each address to its instruction's mnemonic and end."""
    listing = run("llvm-objdump-22", "-d", binary).stdout
    return {int(address, 16): (mnemonic, int(address, 16) + len(code.split()))
            for address, code, mnemonic
            in re.findall(r"^ *([0-9a-f]+): ([0-9a-f ]+?) *\t(\w+)", listing, re.M)}


def executed_addresses(binary, stdin):
    require("qemu-x86_64")
    log, log_input = os.pipe()
    with subprocess.Popen(["qemu-x86_64", "-singlestep", "-d", "exec,nochain", "-D",
                           f"/dev/fd/{log_input}", binary], stdin=stdin,
                          stdout=subprocess.DEVNULL, pass_fds=[log_input]) as qemu:
        os.close(log_input)
        with open(log, "rb") as lines:
            yield from (int(line.split(b"/", 2)[1], 16) for line in lines if b"/" in line)
    assert qemu.returncode == 0


def trace(binary, stdin=subprocess.DEVNULL):
    """Counts the (stack, branches) samples that together cover one run exactly."""
    code = instructions(binary)
    samples, stack, window, pending, last = collections.Counter(), [], [], None, 0
    for address in executed_addresses(binary, stdin):
        source, last = last, address
        mnemonic, end = code.get(source, ("", 0))
        if address in (end, source) or not (mnemonic or address in code):
            continue
        window.append((source, address))
        if mnemonic.startswith("call"):
            stack.append(end)
        elif stack and address == stack[-1]:
            stack.pop()
        # Windows overlap by a branch, which is so counted twice: it must not be a call.
        if mnemonic.startswith("j") and not mnemonic.startswith("jmp"):
            pending = (*stack, address), tuple(window)
            if len(window) >= BRANCHES_PER_SAMPLE:
                samples[pending] += 1
                window, pending = window[-1:], None
    if pending:
        samples[pending] += 1
    return samples


def perf_script(samples, with_stacks):
    lines = []
    for (stack, branches), count in samples.items():
        lines.append(str(count))
        lines += [f"\t{address:x}" for address in reversed(stack) if with_stacks]
        lines.append("".join(f" {a:#x}/{b:#x}/P/-/-/0" for a, b in reversed(branches)))
    return "\n".join(lines) + "\n"


def generate(directory, kind, stdin=subprocess.DEVNULL):
    """Runs directory/app, and leaves its profile there as app.txt and, with symbols, app.prof."""
    with_stacks = kind in ("cs", "preinlined")
    (directory / "app.perf").write_text(perf_script(trace(directory / "app", stdin), with_stacks))
    command = ["llvm-profgen-22", "--binary=app", "--perfscript=app.perf",
               EVERY_CONTEXT if kind == "cs" else []]
    run(command, "--format=text", "-o", "app.txt", cwd=directory)
    run(command, "--populate-profile-symbol-list", "-o", "app.prof", cwd=directory)


@cached("calls.c")
def calls_traced(directory, kind):
    """Holds "app" and its profiles; `kind` is a key of KIND_FLAGS."""
    run(CLANG, FLAGS, KIND_FLAGS[kind], "-no-pie", PROGRAMS / "calls.c", "-o", "app", cwd=directory)
    generate(directory, kind)
