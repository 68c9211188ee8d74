import json

from support.scoring import record, score
from support.traced import optimized


def seeds(directory):
    app = optimized("averaged.c")
    report = score(app, record(directory / "trace", app), "--no-blocks", "--top=1")
    return [json.dumps(report).encode()]
