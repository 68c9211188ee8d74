"""Times commands side by side."""
import concurrent.futures
import dataclasses
import subprocess
import tempfile
import time

from support.tools import run


@dataclasses.dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:8.3f} s {self.cpu_seconds:8.2f} s CPU {self.megabytes:7.1f} MB"


def measure_once(command, **options):
    # GNU time gives the peak memory: a child of Python would start with Python's.
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        run("/usr/bin/time", "-q", "-o", report.name, "-f", "%U %S %M", command,
            stdout=subprocess.DEVNULL, timeout=None, **options)
        seconds = time.perf_counter() - start
        user, system, kilobytes = map(float, report.read().split())
    return Cost(seconds, user + system, kilobytes / 1024)


def fastest(command, runs=3, **options):
    return min((measure_once(command, **options) for _ in range(runs)), key=lambda c: c.seconds)


def measure(label, *command, runs=3, **options):
    """Prints and returns the cost of the fastest of several runs. Output goes to /dev/null."""
    cost = fastest(command, runs, **options)
    print(f"{cost}  {label}", flush=True)
    return cost


def measure_in_turn(commands, runs=3, **options):
    """The median costs of a dictionary of commands, run in turn so that drift hits all alike."""
    rounds = [[measure_once(command, **options) for command in commands.values()]
              for _ in range(runs)]
    costs = [sorted(column, key=lambda c: c.seconds)[runs // 2] for column in zip(*rounds)]
    for label, cost in zip(commands, costs):
        print(f"{cost}  {label}", flush=True)
    return costs


def measure_at_once(commands, directories, runs=3):
    """For each round, the costs of commands that ran at the same time, each in its directory.

    A shared machine's speed drifts by more than a few percent within seconds.
    """
    with concurrent.futures.ThreadPoolExecutor(len(commands)) as pool:
        rounds = [list(pool.map(lambda command, directory: measure_once(command, cwd=directory),
                                commands.values(), directories))
                  for _ in range(runs)]
    for label, column in zip(commands, zip(*rounds)):
        print(f"{sorted(column, key=lambda c: c.seconds)[runs // 2]}  {label}", flush=True)
    return rounds


def target(label, value, at_least=None, at_most=None):
    """Prints a ratio beside its goal."""
    met = value >= at_least if at_most is None else value <= at_most
    goal = f"at least {at_least:g}" if at_most is None else f"at most {at_most:g}"
    print(f"{'met   ' if met else 'MISSED'} {label}: {value:.3g} ({goal})", flush=True)
