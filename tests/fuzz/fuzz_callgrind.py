import re

from support.scoring import record
from trace_seeds import traced_program


def only_the_program(trace):
    """Drops what ran in the C library, which is most of the text."""
    header, *objects = re.split(r"(?m)^(?=ob=)", trace.read_text())
    number = re.search(r"ob=(\(\d+\)) .*/app\n", "".join(objects))[1]
    body = "".join(text for text in objects if text.startswith(f"ob={number}"))
    body = re.sub(r"(?m)^(c?ob=\(\d+\)).*|^totals.*", lambda m: m[1] + " app" if m[1] else "", body)
    body = re.sub(rf"(?m)^(cob=(?!{re.escape(number)})\S+) app", r"\1 libc.so", body)
    costs = re.findall(r"(?m)^(calls=.*\n)?[-+*0-9]\S* \S+ (\d+)$", body)
    return f"{header}{body}\ntotals: {sum(int(cost) for call, cost in costs if not call)}\n"


def seeds(directory):
    return [only_the_program(record(directory / "trace", traced_program("callgrind"))).encode()]
