from support.stepping import step_through
from support.trace_formats import branch_stacks, perf_trace
from trace_seeds import traced_program


def seeds(directory):
    program = traced_program("perf")
    steps = step_through(program, "other")
    fork = "1 PERF_RECORD_FORK(7:7):(4242:4242)\n"
    return [(perf_trace(program, steps.bias, branch_stacks(steps)[5:8], fields) + fork).encode()
            for fields in ["pid,ip,brstack", "comm,tid,ip,sym,dso,brstack"]]
