"""Writes a run from support.stepping as the traces of other tracers."""
import collections
import re
import struct

from support.tools import run

PID = 4242
DEPTH = 32
PERF_SCRIPT = ["perf", "script", "-i", "-", "--show-mmap-events", "--show-task-events"]


def plain_trace(program, steps, edges=True, conditions=False, blocks=()):
    """`blocks` has the link-time addresses to count."""
    lines = ["# pgometa-trace 1", f"object {program} - {steps.bias:#x} exact"]
    executions = collections.Counter(address - steps.bias for address, _ in steps.steps)
    if edges:
        lines += [f"edge {at:#x} {to:#x} {count}"
                  for (at, to), count in collections.Counter(steps.transfers()).items()
                  if at in steps.mnemonics or to in steps.mnemonics]
    if conditions:
        lines += [f"cond {at:#x} {taken} {fell}" for at, (taken, fell) in steps.outcomes().items()]
    lines += [f"block {at + steps.bias:#x} {executions[at]}" for at in blocks if executions[at]]
    return "\n".join(lines) + "\n"


def branch_stacks(steps):
    """Samples that overlap by one branch, and so cover the program's part of the run exactly."""
    transfers = steps.transfers()
    stacks = (transfers[i:i + DEPTH] for i in range(0, len(transfers), DEPTH - 1))
    return [stack[::-1] for stack in stacks
            if any(at in steps.mnemonics for branch in stack for at in branch)]


def code_segment(program):
    """The address, size and file offset of the pages that hold the code."""
    headers = run("readelf", "-lW", program).stdout
    fields = re.search(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", headers)
    offset, address, size = (int(field, 16) for field in fields.groups())
    return address & ~4095, (size + address % 4096 + 4095) & ~4095, offset & ~4095


def perf_event(kind, body, misc=2):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def perf_data(program, bias, stacks):
    """What `perf record -b -o -` writes; see perf_event_open(2)."""
    attribute_event, comm, mmap2, sample = 64, 3, 10, 9
    ip_tid_and_branches, any_user_branch, predicted, on_exec = 0x803, 0x9, 2, 1 << 13
    attributes = struct.pack("<IIQQQQQIIQQQ", 0, 128, 0, 100003, ip_tid_and_branches, 0, 0,
                             0, 0, 0, 0, any_user_branch).ljust(128, b"\0")
    address, size, offset = code_segment(program)
    task = struct.pack("<II", PID, PID)
    events = [
        b"PERFILE2" + struct.pack("<Q", 16),
        perf_event(attribute_event, attributes + struct.pack("<Q", 1)),
        perf_event(comm, task + b"my app\0", on_exec),
        perf_event(mmap2, task + struct.pack("<QQQ24xII", address + bias, size, offset, 5, 2)
                   + bytes(program) + b"\0")]
    events += [perf_event(sample, struct.pack("<Q", stack[0][1]) + task
                          + struct.pack("<Q", len(stack))
                          + b"".join(struct.pack("<QQQ", *branch, predicted) for branch in stack))
               for stack in stacks]
    return b"".join(events)


def perf_trace(program, bias, stacks, fields="pid,ip,brstack"):
    """The text that perf itself prints for those samples."""
    data = perf_data(program, bias, stacks)
    return run(PERF_SCRIPT, "-F", fields, input=data, text=False).stdout.decode()


def bolt_trace(directory, program, *arguments):
    """Runs a copy that BOLT has instrumented. The program must be linked with --emit-relocs."""
    trace = directory / "bolt.fdata"
    run("llvm-bolt-22", program, "-instrument", f"--instrumentation-file={trace}",
        "-o", directory / "bolted")
    run(directory / "bolted", arguments)
    return trace
