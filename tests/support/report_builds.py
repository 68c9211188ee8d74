"""Inputs for the report. Those that take our own tools to make are not cached."""
import json
import shutil

from support.cache import cached
from support.linking import plugin
from support.programs import WORDS_INPUTS, train, words_objects, words_optimized
from support.scoring import record
from support.tools import CLANG, MAP_FLAGS, require, run

MARKUP = "\"'><img/src=x></title></script>&amp;{{script}}"
MARKUP_FILE = "\"'><img src=x>&amp;"
HOSTILE_SOURCE = r"""
#define NAMED(f, name) __attribute__((noinline)) void f(int) __asm__(name); void f(int n)
volatile int sink;
NAMED(markup, NAME) { while (n--) if (sink & 1) sink++; else sink += 3 * sink + 1; } /* RAW */
NAMED(bytes, "bell\a bad\xff") { sink = n; }
NAMED(lengthy, "LONG") { sink = -n; }
int main(int argc, char **argv)
{
    markup(argc > 1 ? 5000 : 5);
    for (int i = 0; i < 50; i++) { bytes(i); lengthy(i); }
}
""".replace("NAME)", json.dumps(MARKUP) + ")").replace("RAW", MARKUP).replace("LONG", "n" * 5000)


@cached()
def hostile_built(directory):
    """Holds MARKUP_FILE.o and its remarks. Its function MARKUP runs longer given an argument."""
    source = directory / f"{MARKUP_FILE}.c"
    source.write_text(HOSTILE_SOURCE)
    run(CLANG, "-O2", "-fprofile-generate", source, "-o", "app", cwd=directory)
    run(CLANG, "-O2", "-g", f"-fprofile-use={train(directory, './app')}", MAP_FLAGS,
        "-fsave-optimization-record", "-c", source, cwd=directory)


@cached()
def alternating_built(directory):
    """Holds app.o, whose 80 hot functions are each followed by two pages that never run."""
    lines = ["volatile int sink;"]
    for n in range(80):
        lines.append(f"__attribute__((noinline)) void hot{n}(void) {{ sink += {n}; }}")
        lines.append(f'void cold{n}(void) {{ __asm__(".skip 8192"); }}')
    calls = "".join(f"hot{n}();" for n in range(80))
    lines.append(f"int main(void) {{ for (int i = 0; i < 1000; i++) {{ {calls} }} }}")
    (directory / "app.c").write_text("\n".join(lines))
    run(CLANG, "-O2", "-fprofile-generate", "app.c", "-o", "app", cwd=directory)
    run(CLANG, "-O2", f"-fprofile-use={train(directory, './app')}", MAP_FLAGS,
        "-ffunction-sections", "-c", "app.c", cwd=directory)


def recorded(directory, program, *arguments):
    require("valgrind")
    return record(directory / "run.trace", program, arguments)


def linked_with_a_gap(directory):
    """Links "words" through the plugin, with source.o and print.o compiled without the profile."""
    for name in WORDS_INPUTS:
        lacks = name in ("source.o", "print.o")
        build = words_objects(*MAP_FLAGS) if lacks else words_optimized("-g")
        shutil.copy(build / name, directory)
    run(CLANG, WORDS_INPUTS, plugin(), "-o", "app", cwd=directory)
    return directory / "app"
