"""--format=dot, as Graphviz reads it."""
import json
import re

import pytest

from support.listing import DISASSEMBLED_TARGETS
from support.oracle import dumped
from support.programs import gtest_optimized, words_objects, words_optimized
from support.targets import cross_built
from support.tools import MAP_FLAGS, pgodump, run


def draw(*arguments):
    """The graph, its nodes with the lines that are drawn in them, and its edges between those."""
    result = run("dot", "-Tjson", input=pgodump("--format=dot", *arguments).stdout)
    assert result.stderr == ""
    graph = json.loads(result.stdout)
    nodes = {node["_gvid"]: node for node in graph.get("objects", []) if "pos" in node}
    for node in nodes.values():
        node["lines"] = [step["text"] for step in node["_ldraw_"] if "text" in step]
    edges = [(nodes[edge["tail"]]["lines"][0], nodes[edge["head"]]["lines"][0],
              edge["label"].strip()) for edge in graph.get("edges", [])]
    return graph, list(nodes.values()), edges


def block_id(line):
    return int(re.match(r"BB(\d+)", line)[1])


@pytest.mark.parametrize("triple", DISASSEMBLED_TARGETS)
def test_small_function_is_drawn_whole_with_its_code(triple):
    path = cross_built(triple) / "flow.o"
    _, nodes, edges = draw("--disassemble=tangle", path)
    (tangle,) = dumped(path, "--blocks", "--function=tangle")["functions"]
    assert sorted((block_id(tail), block_id(head)) for tail, head, _ in edges) == sorted(
        (block["id"], edge["id"]) for block in tangle["blocks"] for edge in block["successors"])
    assert any("<BB" in line for node in nodes for line in node["lines"])


def test_large_function_keeps_its_hot_part():
    app = gtest_optimized() / "app"
    ran = [f for f in dumped(app, "-t")["functions"] if f["entry_count"]]
    name = max(ran, key=lambda function: function["block_count"])["name"]
    blocks = dumped(app, "--blocks", f"--function={name}")["functions"][0]["blocks"]
    _, nodes, edges = draw(f"--function={name}", app)
    shown = {block_id(node["lines"][0]) for node in nodes}
    hottest = max(blocks, key=lambda block: block["frequency"])
    assert hottest["id"] in shown and len(shown) < len(blocks) / 2
    assert shown - {block_id(head) for _, head, _ in edges} == {blocks[0]["id"]}
    assert any("not shown" in node["lines"][-1] for node in nodes)
    assert len(draw(f"--function={name}", "--top=1", app)[1]) < len(nodes)


def test_colour_follows_the_counts():
    _, nodes, _ = draw(words_optimized() / "app")
    counts = {}
    for node in nodes:
        count = int(re.match(r"count ([\d,]+),", node["lines"][1])[1].replace(",", ""))
        counts.setdefault(node["fillcolor"], []).append(count)
    spans = sorted((min(each), max(each)) for each in counts.values())
    assert len(spans) >= 3 and all(a[1] < b[0] for a, b in zip(spans, spans[1:]))


def test_call_graph_keeps_the_heaviest_calls():
    path = gtest_optimized() / "gtest-all.o"
    calls = dumped(path, "-C", "--call-graph")["call_graph"]
    graph, _, edges = draw("-C", "-w", "--call-graph", path)
    assert f"of {len(calls)} edges" in graph["label"]
    assert set(edges) <= {(c["caller"], c["callee"], f"{c['weight']:,}") for c in calls}
    assert (sorted(int(weight.replace(",", "")) for *_, weight in edges)[::-1]
            == [call["weight"] for call in calls[:len(edges)]])
    assert len(draw("--call-graph", "--top=3", path)[2]) == 3


def test_nothing_to_draw_says_so():
    assert "No calls" in draw("--call-graph", words_optimized() / "app")[0]["label"]
    assert "No blocks" in draw(words_objects() / "app")[0]["label"]
    assert "count ?" in draw("--function=rank", words_objects(*MAP_FLAGS) / "app")[1][0]["label"]


def test_hostile_names_stay_text(tmp_path):
    name = 'a"];x->y[\\N&amp;<b>\\'
    path = tmp_path / 'q"\\'
    run("llvm-objcopy-22", f"--redefine-sym=rank={name}", words_optimized() / "main.o", path)
    assert ("main", name, "1") in draw("--call-graph", path)[2]
    assert any(f"<{name}>" in line for node in draw("--disassemble=main", path)[1]
               for line in node["lines"])
