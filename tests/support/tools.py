"""Finding and running our tools and other people's."""
import contextlib
import functools
import json
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/programs"
BUILD = Path(os.environ.get("PGOMETA_BUILD", ROOT / "build")).resolve()
PGODUMP = BUILD / "bin/pgodump"
LAUNCHER = BUILD / "bin/pgometa-link"
PLUGIN = BUILD / "lib/pgometa/pgometa-ld.so"

CLANG = "clang-22"
CLANGXX = "clang++-22"
MAP_FLAGS = ["-fbasic-block-address-map", "-mllvm", "-pgo-analysis-map=all"]


def require(*programs):
    """Skips the test, saying why, unless the programs are installed."""
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def words(arguments):
    """Flattens nested lists of strings, paths and numbers into a command line."""
    if isinstance(arguments, (list, tuple)):
        return [word for argument in arguments for word in words(argument)]
    return [str(arguments)]


@functools.cache
def sanitizer_preload():
    """What lets a linker load a sanitized plugin. Linkers leak; the unit tests show if we do."""
    libraries = subprocess.run(["ldd", PLUGIN], capture_output=True, text=True).stdout.split()
    runtimes = [word for word in libraries if re.match("/.*/lib[at]san", word)]
    if not runtimes:
        return {}
    return {"LD_PRELOAD": runtimes[0], "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0"
            ":new_delete_type_mismatch=0:allocator_may_return_null=1"}


def run(*command, status=0, env=None, text=True, timeout=600, **options):
    """Runs a command and checks its exit status, unless `status` is None. `env` adds variables."""
    command = words(command)
    if "/" not in command[0]:
        require(command[0])
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    if text:
        options.update(encoding="utf-8", errors="surrogateescape")
    if any(PLUGIN.name in word for word in command):
        env = {**sanitizer_preload(), **(env or {})}
    variables = {name: str(value) for name, value in (env or {}).items()}
    result = subprocess.run(command, env={**os.environ, **variables}, timeout=timeout, **options)
    assert status is None or result.returncode == status, (
        f"{' '.join(command)}\nexited with {result.returncode}, not {status}\n{result.stderr}")
    # A sanitizer exits with 1, as a finding does.
    assert not (status and re.search("Sanitizer|runtime error:", str(result.stderr))), result.stderr
    return result


def pgodump(*arguments, **options):
    return run(PGODUMP, *arguments, **options)


def on_terminal(stream, *arguments, **options):
    """What a terminal shows of "stdout" or "stderr", which must fit the terminal's buffer."""
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as reader:
        with open(terminal, "wb") as writer:
            pgodump(*arguments, **{stream: writer}, **options)
        shown = b""
        # Once it is drained, a terminal that nobody has open gives EIO.
        with contextlib.suppress(OSError):
            while piece := reader.read(1 << 16):
                shown += piece
    return shown.decode()


def pgodump_capped(*arguments, megabytes=256, **options):
    """Kills pgodump past that much memory, or 20 s of CPU time."""
    # AddressSanitizer reserves terabytes of address space, so it has to enforce the cap itself,
    # with room for its own overhead and without hoarding what was freed.
    sanitizer = f"hard_rss_limit_mb={2 * megabytes}:quarantine_size_mb=8"
    memory = [] if sanitizer_preload() else f"--as={megabytes << 20}"
    return run("prlimit", "--cpu=20", memory, PGODUMP, *arguments, env={"ASAN_OPTIONS": sanitizer},
               **options)


def pgodump_json(*arguments, **options):
    document = json.loads(pgodump(*arguments, "--format=json", **options).stdout)
    assert document["schema"] == 1
    return document
