"""Inputs for the report. Those that take our own tools to make are not cached."""
import json
import shutil

from support.cache import cached
from support.edited import wrapped
from support.linking import plugin
from support.programs import WORDS_INPUTS, train, words_objects, words_optimized
from support.scoring import record
from support.tools import CLANG, MAP_FLAGS, PROGRAMS, require, run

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


TEMPLATES_SOURCE = """
#include <algorithm>
#include <map>
#include <string>
#include <vector>
volatile int sink;
template <class Key, int N> struct Cache {
    __attribute__((noinline)) void refresh(const std::map<Key, std::vector<Key>> &) { sink += N; }
};
template <int N> void use() {
    std::map<std::string, std::vector<std::string>> entries;
    for (int i = 0; i < (N < 8 ? 1000 * N : 1); i++) Cache<std::string, N>().refresh(entries);
}
template <int... N> void use_all(std::integer_sequence<int, N...>) { (use<N + 1>(), ...); }
__attribute__((noinline)) bool before(int a, int b) { return a * 7 % 1009 < b * 7 % 1009; }
int main() {
    use_all(std::make_integer_sequence<int, 250>());
    std::vector<int> numbers(2000);
    for (int i = 0; i < 2000; i++) numbers[i] = i;
    std::for_each(numbers.begin(), numbers.end(), [](int n) __attribute__((noinline)) {
        sink = before(n, sink);
    });
}
"""


@cached()
def templates_built(directory):
    """Holds "app", with 250 instances of a method that has a long name, and its remarks."""
    (directory / "app.cc").write_text(TEMPLATES_SOURCE)
    compiler = [CLANG, "--driver-mode=g++", "-O1", "app.cc", "-o", "app"]
    run(compiler, "-fprofile-generate", cwd=directory)
    run(compiler, "-g", f"-fprofile-use={train(directory, './app')}", MAP_FLAGS,
        "-foptimization-record-file=app.opt.yaml", "-foptimization-record-passes=inline",
        "-fdiagnostics-show-hotness", cwd=directory)


@cached()
def edited_built(directory):
    """Holds "words" from pgometa-cc as "sound", and as "edited" with a new branch in hash_word."""
    shutil.copytree(PROGRAMS / "words", directory, dirs_exist_ok=True)
    sources = sorted(path.name for path in directory.glob("*.c"))
    run(CLANG, "-O2", "-fprofile-generate", sources, "-o", "app", cwd=directory)
    build = [CLANG, "-O2", "-g", f"-fprofile-use={train(directory, './app')}", sources, "-o"]
    wrapped(directory, build, "sound")
    text = (directory / "hash.c").read_text()
    (directory / "hash.c").write_text(
        text.replace("\n{\n", "\n{\n\tstatic volatile int idle;\n\twhile (idle) idle--;\n"))
    wrapped(directory, build, "edited")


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
