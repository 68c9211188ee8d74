"""What pgometa-cc adds to a compile by clang, with a real profile and with one of 100 MB."""
import shutil
import tempfile
from pathlib import Path

from measure import measure_in_turn, target
from support.cache import cached
from support.edited import GENERATE, WRAPPER, edited_trained
from support.programs import GTEST_FLAGS, GTEST_SOURCES, gtest_trained
from support.tools import CLANG, CLANGXX, run

FILLER_FUNCTIONS = 520_000


@cached()
def padded(directory, profile):
    """Holds large.profdata: the profile, and enough other functions to make it 100 MB."""
    text = run("llvm-profdata-22", "merge", "--text", profile).stdout
    counters = "\n".join(["1"] * 14)
    with open(directory / "large.proftext", "w") as file:
        file.write(text)
        for i in range(FILLER_FUNCTIONS):
            name = f"lib/part{i // 100}.c;helper_{i}" if i % 3 else f"some_library_function_{i}"
            file.write(f"{name}\n{i + 1}\n14\n{counters}\n\n")
    run("llvm-profdata-22", "merge", "-o", "large.profdata", "large.proftext", cwd=directory)
    (directory / "large.proftext").unlink()


def compare(label, directory, command, runs):
    run(WRAPPER, command, cwd=directory)
    plain, ours = measure_in_turn({label: command, "through pgometa-cc": [WRAPPER, command]},
                                  runs=runs, cwd=directory)
    target("milliseconds added", 1000 * (ours.seconds - plain.seconds),
           at_most=round(max(10, 30 * plain.seconds)))


def main():
    with tempfile.TemporaryDirectory() as name:
        for kind, flag in GENERATE.items():
            directory = Path(shutil.copytree(edited_trained(kind, CLANG), f"{name}/{kind}"))
            for label, command, profile, runs in [
                    ("a small C file", [CLANG, "-O2", "work.c"],
                     edited_trained(kind, CLANG) / "app.profdata", 41),
                    ("googletest", [CLANGXX, GTEST_FLAGS, GTEST_SOURCES[0]],
                     gtest_trained(flag) / "train.profdata", 5)]:
                large = padded(profile) / "large.profdata"
                for path, size in [(profile, ""), (large, f" of {large.stat().st_size >> 20} MiB")]:
                    compare(f"{label}, {kind} profile{size}", directory,
                            [command, "-c", f"-fprofile-use={path}"], runs)


if __name__ == "__main__":
    main()
