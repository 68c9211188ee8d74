"""What the seeds of the trace readers share."""
import shutil

from support.tools import ROOT
from support.traced import optimized


def traced_program(name):
    """The program to trace. The target of that name finds a copy beside itself."""
    program = optimized("awkward.c", "-Wl,--emit-relocs")
    shutil.copy(program, ROOT / f"build-fuzz/bin/fuzz_{name}.program")
    return program
