"""The benchmarks' large program: one profiled object, copied with renamed symbols.

At scale 1 it has about 100,000 functions and 3 million blocks.
"""
from support.cache import cached
from support.duktape import duktape_optimized
from support.tools import CLANG, run

COPIES = 120


@cached("script")
def renamed_copy(directory, number, *flags):
    """Holds copyNUMBER.o, whose own symbols all end in _copyNUMBER."""
    original = duktape_optimized(*flags) / "duktape.o"
    names = run("llvm-nm-22", "--defined-only", "--format=just-symbols", original).stdout.split()
    renamings = [f"{name} {name}_copy{number}\n" for name in set(names)]
    (directory / "names").write_text("".join(renamings))
    run("llvm-objcopy-22", "--redefine-syms=names", original, f"copy{number}.o", cwd=directory)


def large_inputs(scale=1, flags=()):
    """What the link takes: clang *large_inputs() -o app."""
    original = duktape_optimized(*flags)
    copies = [renamed_copy(n, *flags) / f"copy{n}.o" for n in range(1, round(COPIES * scale))]
    return [original / "main.o", original / "duktape.o", *copies, "-lm"]


@cached("script")
def large_link(directory, scale):
    """Holds "app"."""
    run(CLANG, "-fuse-ld=lld", large_inputs(scale), "-o", "app", cwd=directory)


def large_binary(scale=1):
    """The program, linked plainly: it has no .pgometa."""
    return large_link(scale) / "app"
