"""What the plugin adds to the link of the large program."""
import tempfile

from large import large_inputs
from measure import measure_in_turn, target
from support.elf import MAP, section_span
from support.linking import plugin
from support.tools import CLANG

for flags in [[], ["-ffunction-sections"]]:
    print("compiled with -O2", *flags)
    with tempfile.TemporaryDirectory() as directory:
        app = f"{directory}/app"
        link = [CLANG, "-fuse-ld=bfd", large_inputs(flags=flags), "-o", app]
        plain, checked = measure_in_turn({"ld.bfd": link, "with the plugin": [link, plugin()]},
                                         runs=11)
        target("time added, in % of the link", (checked.seconds / plain.seconds - 1) * 100,
               at_most=8)
        target("size of .pgometa, in % of the map",
               section_span(app, ".pgometa")[1] / section_span(app, MAP)[1] * 100, at_most=15)
