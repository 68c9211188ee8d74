"""Recording a run and scoring it, and the metrics worked out again from their definitions."""
import collections

from support.tools import pgodump, pgodump_json


def record(trace, *command, **options):
    pgodump("record", "-o", trace, "--", command, **options)
    return trace


def score(binary, *arguments, **options):
    return pgodump_json("accuracy", binary, *arguments, **options)


def tags(report):
    return {(finding["tag"], finding["function"]) for finding in report["findings"]}


def entries(report):
    return {function["name"]: function["true_entry_count"] for function in report["functions"]}


def true_blocks(report):
    """By address, for the blocks that have code."""
    return {int(block["address"], 16): block["true_count"] for block in report["blocks"]
            if block["size"]}


def true_edges(report):
    return {(edge["function"], edge["block"], edge["successor"]): edge["true_count"]
            for edge in report["edges"]}


def overlap(pairs):
    pairs = list(pairs)
    left, right = map(sum, zip(*pairs))
    return sum(min(x / left, y / right) for x, y in pairs)


def branch_metrics(branches):
    """Each branch is a list of (probability, true count)."""
    sums = collections.Counter()
    for ways in branches:
        weight, most = sum(count for _, count in ways), max(count for _, count in ways)
        error = sum(abs(p - count / weight) for p, count in ways) / 2
        likeliest = [count for p, count in ways if p > max(ways)[0] - 1e-9]
        sums.update(weight=weight, errors=error, probability_error=weight * error,
                    direction_agreement=weight * likeliest.count(most) / len(likeliest),
                    hit_rate=sum(likeliest) / len(likeliest), hit_rate_limit=most)
    weight, errors = sums.pop("weight"), sums.pop("errors")
    return {"probability_error_unweighted": errors / len(branches),
            **{name: value / weight for name, value in sums.items()}}


def expected_metrics(functions):
    """From the functions of support.stepping.count_run."""
    blocks = [block for function in functions for block in function.blocks if block.size]
    run, estimate = sum(b.count for b in blocks), sum(b.estimate for b in blocks)
    ranked = sorted((round(b.estimate) for f in functions for b in f.blocks), reverse=True)
    hot = next(e for i, e in enumerate(ranked) if sum(ranked[:i + 1]) >= int(0.99 * sum(ranked)))
    local = [[(b.frequency, b.count) for b in f.blocks if b.size] for f in functions if f.entries]
    return {
        "block_overlap": overlap((b.estimate, b.count) for b in blocks),
        "edge_overlap": overlap((b.estimate * p, count) for b in blocks for p, count in b.ways()),
        "block_overlap_bytes": overlap((b.estimate * b.size, b.count * b.size) for b in blocks),
        "block_overlap_local": sum(overlap(f) * sum(count for _, count in f) for f in local) / run,
        "entry_overlap": overlap((f.entry_count, f.entries) for f in functions),
        **branch_metrics([b.ways() for b in blocks if len(b.ways()) > 1 and b.taken]),
        "run_in_zero_entry": sum(b.count for b in blocks if not b.function.entry_count) / run,
        "run_in_cold_blocks": sum(b.count for b in blocks if b.estimate < 0.5) / run,
        "run_in_hot_set": sum(b.count for b in blocks if round(b.estimate) >= hot) / run,
        "estimate_never_ran": sum(b.estimate for b in blocks if not b.count) / estimate,
    }
