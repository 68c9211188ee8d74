from support.trace_formats import bolt_trace
from trace_seeds import traced_program


def seeds(directory):
    return [bolt_trace(directory, traced_program("fdata"), "other")]
