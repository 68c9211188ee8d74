"""What checking adds to a link: of the large program on each linker, and of three small objects."""
import tempfile
from pathlib import Path

from measure import measure_in_turn, target
from recorded import compile_original, copy_objects
from support.elf import MAP, section_span
from support.linking import GNU_LINKERS, plugin
from support.tools import CLANG, LAUNCHER
from support.weighed import Build, objects

# The most that a checked link may take, over a plain one: with unit records, and without.
TARGETS = {"mold": (1.6, 2.5), "lld": (1.2, 1.4), "gold": (1.15, 1.3), "bfd": (1.03, 1.05)}


def compare(linker, link, **options):
    """The cost of the plain link, and the costs of each way to check it."""
    ways = {"pgometa-link": [LAUNCHER, link]}
    if linker in GNU_LINKERS:
        ways["the plugin"] = [link, plugin()]
    plain, *checked = measure_in_turn({linker: link, **ways}, **options)
    return plain, dict(zip(ways, checked))


def link_large_program(directory):
    compile_original(directory)
    inputs = copy_objects(directory)
    app = directory / "app"
    for linker, limits in TARGETS.items():
        for folder, limit in zip(["with", "without"], limits):
            link = [CLANG, f"-fuse-ld={linker}", inputs, "-lm", "-o", app]
            plain, checked = compare(linker, link, runs=5, cwd=directory / folder)
            for way, cost in checked.items():
                target(f"{linker} {folder} records, {way}: time over the plain link's",
                       cost.seconds / plain.seconds, at_most=limit)
            # Only the plugin's memory adds to the linker's peak; the launcher is a process apart.
            if "the plugin" in checked:
                added = (checked["the plugin"].megabytes - plain.megabytes) * 2**20
                target("memory added, over the size of the map",
                       added / section_span(app, MAP)[1], at_most=1)
    target("size of .pgometa, in % of the map",
           section_span(app, ".pgometa")[1] / section_span(app, MAP)[1] * 100, at_most=15)


def link_small_program(directory):
    Build(directory, "ir")
    for linker in TARGETS:
        link = [CLANG, f"-fuse-ld={linker}", objects(["main", "heavy", "light"]),
                "-Wl,--defsym=idle=main", "-o", "app"]
        plain, checked = compare(linker, link, runs=51, cwd=directory)
        for way, cost in checked.items():
            target(f"{linker}, {way}: milliseconds added to a link of three objects",
                   (cost.seconds - plain.seconds) * 1000, at_most=5)


for job in [link_small_program, link_large_program]:
    with tempfile.TemporaryDirectory() as name:
        job(Path(name))
