from support.stepping import step_through
from support.trace_formats import plain_trace
from trace_seeds import traced_program


def seeds(directory):
    steps = step_through(traced_program("plain_trace"), "other")
    blocks = [address - steps.bias for address in list(steps.mnemonics)[::9]]
    return [plain_trace("app", steps, *kinds).encode()
            for kinds in [(True, False), (False, True), (True, True, blocks)]]
