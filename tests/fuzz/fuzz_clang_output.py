from support.edited import USE, edited_in
from support.tools import CLANG, run, words


def seeds(directory):
    command = [CLANG, USE, "-DEDIT_WORK", "-fcolor-diagnostics", "-Wprofile-instr-missing", "-S",
               "-emit-llvm", "-mllvm", "-pgo-trace-func-hash=", "-mllvm",
               "-inliner-function-import-stats=verbose", "-o", "-", "-x", "c", "work.c"]
    ir, front_end = [run(command, cwd=edited_in(directory, kind), text=False)
                     for kind in ["ir", "front-end"]]
    return [ir.stderr, front_end.stderr, front_end.stdout[:3000], " ".join(words(command)).encode()]
