"""Inputs that are slow to build are built once, and again when their recipe changes."""
import fcntl
import functools
import hashlib
import inspect
import os
import shutil
from pathlib import Path

from support.tools import PROGRAMS, ROOT

DIRECTORY = Path(os.environ.get("PGOMETA_FIXTURES", ROOT / "build/fixtures"))
# Recipes everywhere take compilers and flags from these.
SHARED_MODULES = [Path(__file__).with_name(name) for name in ["tools.py", "programs.py"]]


def cached(*programs):
    """Turns build(directory, *arguments) into a function of the arguments that returns the
    directory. `programs` names the files or folders of tests/programs that it reads.

    Tests share the directory, so they must not change it. A recipe must not run our own tools,
    whose changes the cache would not notice.
    """
    def decorate(build):
        @functools.wraps(build)
        @functools.cache
        def directory_for(*arguments):
            digest = hashlib.sha256(repr(arguments).encode())
            for module in [Path(inspect.getsourcefile(build)), *SHARED_MODULES]:
                digest.update(module.read_bytes())
            for program in programs:
                # A profile names static functions by their source's path.
                digest.update(bytes(PROGRAMS / program))
                for source in [PROGRAMS / program, *sorted((PROGRAMS / program).rglob("*"))]:
                    if source.is_file():
                        digest.update(source.read_bytes())
            directory = DIRECTORY / f"{build.__name__}-{digest.hexdigest()[:12]}"
            DIRECTORY.mkdir(parents=True, exist_ok=True)
            with open(f"{directory}.lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not (directory / ".complete").exists():
                    shutil.rmtree(directory, ignore_errors=True)
                    directory.mkdir()
                    build(directory, *arguments)
                    (directory / ".complete").touch()
            return directory
        return directory_for
    return decorate
