"""Runs the programs of tests/faults."""
from support.tools import BUILD, run


def fail_each(directory, *arguments, least=10, **env):
    result = run(BUILD / "tests/fail_allocations", arguments, cwd=directory, status=None,
                 env={"TMPDIR": directory, **env})
    assert result.returncode == 0, result.stdout + result.stderr[-300:]
    assert int(result.stdout) > least
    for line in result.stderr.splitlines():
        assert line.startswith(("error: ", "warning: ", "note: ")) or line.endswith(
            ("out of memory", "Cannot allocate memory"))


def damage_each(directory, file, *arguments, refuses=True):
    """`refuses` is false for a file whose damage the job may always work around."""
    result = run(BUILD / "tests/damage_bytes", file, arguments, cwd=directory, status=None)
    assert result.returncode == 0, result.stdout + result.stderr[-2000:]
    accepted, refused = map(int, result.stdout.split())
    assert accepted and (refused or not refuses)
    assert "memory" not in result.stderr, "a size was believed"
