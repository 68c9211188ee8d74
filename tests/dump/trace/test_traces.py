"""Whatever tracer saw a run, its counts land on the right blocks; a bad trace is refused."""
import collections
import gzip
import random
import re
import shutil

import pytest

from support.programs import gtest_optimized
from support.scoring import entries, expected_metrics, record, score, tags, true_blocks, true_edges
from support.stepping import count_run, step_through
from support.tools import CLANG, pgodump, pgodump_json, run
from support.trace_formats import bolt_trace, branch_stacks, perf_data, perf_trace, plain_trace
from support.traced import TRACED, optimized, traced_built

SPLIT = ("-fsplit-machine-functions", "-fuse-ld=lld", "-Wl,-z,keep-text-section-prefix")
FOLDED = ("-ffunction-sections", "-Wl,--icf=all")


class Subject:
    """awkward.c, on another input than it was trained on."""

    def __init__(self, *flags):
        self.app = optimized("awkward.c", "-Wl,--emit-relocs", *flags)
        self.steps = step_through(self.app, "other")
        self.functions = count_run(self.app, self.steps)
        self.blocks = {block.address: block.count for function in self.functions
                       for block in function.blocks if block.size}

    def assert_exact(self, report, but=()):
        expected = expected_metrics(self.functions)
        assert true_blocks(report) == self.blocks
        assert entries(report) == {function.name: function.entries for function in self.functions}
        metrics = dict(report["metrics"])
        # The program has a conditional tail call, so the repair comes closer than the compiler.
        assert expected["block_overlap"] < metrics.pop("block_overlap_repaired") <= 1
        assert metrics == pytest.approx({**expected, **dict.fromkeys(but)}, abs=1e-7)
        assert not any(trace["contradicted"] for trace in report["traces"])

    def plain(self, **kinds):
        return plain_trace(self.app, self.steps, **kinds)

    def pairs(self):
        """Each branch with the one before it: the smallest samples."""
        return [pair for stack in branch_stacks(self.steps) for pair in zip(stack, stack[1:])]

    def perf(self, **options):
        return perf_trace(self.app, self.steps.bias, branch_stacks(self.steps), **options)


@pytest.fixture(scope="module")
def subject():
    return Subject()


@pytest.fixture(scope="module")
def callgrind(subject, tmp_path_factory):
    return record(tmp_path_factory.mktemp("callgrind") / "trace", subject.app, "other")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="trace"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name
    return save


def refusal(binary, trace):
    result = pgodump("accuracy", binary, trace, status=2)
    assert not result.stdout and str(trace) in result.stderr
    return result.stderr.replace(str(trace), "")


def test_callgrind_agrees_with_single_steps(subject, callgrind):
    report = score(subject.app, callgrind)
    subject.assert_exact(report)
    assert not report["sampled"] and report["noise_floor"] is None
    assert 0.5 < report["metrics"]["block_overlap"] < 0.95


@pytest.mark.parametrize("flags", [("-no-pie", "-Os"), SPLIT], ids=["fixed", "split"])
def test_other_layouts_in_each_format(flags, tmp_path, saved):
    other = Subject(*flags)
    if flags == SPLIT:
        assert re.search(r"\.text\.split", run("readelf", "-SW", other.app).stdout)
    other.assert_exact(score(other.app, record(tmp_path / "callgrind", other.app, "other")))
    other.assert_exact(score(other.app, saved(other.plain())))
    other.assert_exact(score(other.app, saved(other.perf())), but=["estimate_never_ran"])


def test_callgrind_run_by_hand_in_many_parts(subject, tmp_path):
    run("valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
        "--callgrind-out-file=out", "--dump-every-bb=3000", "--combine-dumps=yes",
        "--cache-sim=yes", subject.app, "other", cwd=tmp_path)
    assert (tmp_path / "out").read_text().count("totals:") > 1
    subject.assert_exact(score(subject.app, tmp_path / "out"))


@pytest.mark.parametrize("conditions, blocks", [(False, False), (True, False), (False, True)])
def test_plain_text(subject, saved, conditions, blocks):
    text = subject.plain(conditions=conditions, blocks=subject.blocks if blocks else ())
    subject.assert_exact(score(subject.app, saved(text)))


@pytest.mark.parametrize("kind", ["conditions", "blocks"])
def test_what_plain_text_leaves_open_is_unknown(subject, callgrind, saved, kind):
    text = subject.plain(edges=False, **{kind: subject.blocks})
    report, whole = score(subject.app, saved(text)), score(subject.app, callgrind)
    for counts in (true_blocks, true_edges):
        known = {key: count for key, count in counts(report).items() if count is not None}
        assert known.items() <= counts(whole).items() and len(known) > len(counts(whole)) / 2
    if kind == "conditions":
        assert None in true_edges(report).values()


@pytest.mark.parametrize("fields", ["pid,ip,brstack", "comm,pid,tid,event,ip,sym,dso,brstack",
                                    "brstack"])
def test_perf_script(subject, saved, fields):
    report = score(subject.app, saved(subject.perf(fields=fields)))
    subject.assert_exact(report, but=["estimate_never_ran"])
    assert report["sampled"]


@pytest.mark.parametrize("tail", ["/P/-/-", "/M/-/-/3", "/P/-/-/3/COND/NON_SPEC_CORRECT_PATH",
                                  "/-/-/-/3//-"])
def test_other_versions_of_perf(subject, saved, tail):
    text, changes = re.subn(r"/P/-/-\S*", tail, subject.perf())
    assert changes and true_blocks(score(subject.app, saved(text))) == subject.blocks


def test_call_chains_kernel_branches_and_a_header(subject, saved):
    kernel = "0xffffffff81000010/0xffffffff81000200/P/-/-/0  "
    text = re.sub(r"(?m)^( 4242) +(\w+ \S+) (?=0x)", rf"\1\n\t  \2\n\t  1000\n {kernel}",
                  subject.perf())
    assert text.count(kernel) > 100
    report = score(subject.app, saved("# ========\n# cmdline : perf record -b\n" + text))
    assert true_blocks(report) == subject.blocks


@pytest.mark.parametrize("chain", ["", "\t401136\n"])
def test_repeat_counts_equal_repeated_samples(subject, saved, chain):
    lines = subject.perf(fields="brstack").splitlines(True)
    events = "".join(line for line in lines if "RECORD" in line)
    samples = [(number % 4, line) for number, line in enumerate(lines) if "RECORD" not in line]
    repeated = events + "".join(line * max(count, 1) for count, line in samples)
    aggregated = events + "".join(f"{count or ''}\n{chain}{line}" for count, line in samples)
    expected = true_blocks(score(subject.app, saved(repeated)))
    assert true_blocks(score(subject.app, saved(aggregated))) == expected != subject.blocks


def test_a_forked_process_inherits_its_mappings(subject, saved):
    text = subject.perf()
    start = text.index("\n", text.index("PERF_RECORD_MMAP2")) + 1
    fork = "   77 PERF_RECORD_FORK(77:77):(4242:4242)\n"
    text = text[:start] + fork + text[start:].replace("4242 ", "77 ")
    assert true_blocks(score(subject.app, saved(text))) == subject.blocks
    replaced = text.replace(fork, fork + "   77 PERF_RECORD_COMM exec: other:77/77\n")
    assert "none of the code" in refusal(subject.app, saved(replaced))


def test_the_noise_floor_is_what_a_perfect_profile_scores(subject, saved):
    samples = random.Random(1).choices(subject.pairs(), k=600)
    text = perf_trace(subject.app, subject.steps.bias, samples)
    report = score(subject.app, saved(text))
    sampled, total = true_blocks(report), sum(subject.blocks.values())
    perfect = sum(min(count / total, sampled[at] / sum(sampled.values()))
                  for at, count in subject.blocks.items())
    assert perfect < 0.95
    assert report["noise_floor"]["block_overlap"] == pytest.approx(perfect, abs=0.04)
    assert "Noise floor" in pgodump("accuracy", subject.app, saved(text)).stdout


def test_bolt(subject, callgrind, tmp_path):
    report = score(subject.app, bolt_trace(tmp_path, subject.app, "other"))
    assert report["traces"][0]["format"] == "fdata" and not report["sampled"]
    subject.assert_exact(report)
    assert true_edges(report) == true_edges(score(subject.app, callgrind))

    lines = (tmp_path / "bolt.fdata").read_text().splitlines(True)
    (tmp_path / "part").write_text("".join(line for line in lines if line.split()[1] != "dispatch"))
    report = score(subject.app, tmp_path / "part")
    assert entries(report)["dispatch"] is None and ("partial-trace", None) in tags(report)
    assert report["metrics"]["estimate_never_ran"] < 0.01


def test_perf2bolt(subject, saved, tmp_path):
    def converted(samples):
        def show(address):
            return f"{address - subject.steps.bias:x}" if address in own else "X:0"

        own = subject.steps.mnemonics
        runs = collections.Counter((*older, newer[0]) for newer, older in samples)
        text = "".join(f"T {' '.join(map(show, ends))} {count}\n" for ends, count in runs.items())
        run("perf2bolt-22", "--pa", "-p", saved(text), "-o", tmp_path / "fdata", subject.app)
        return score(subject.app, tmp_path / "fdata")

    subject.assert_exact(converted(subject.pairs()))
    report = converted(random.Random(1).choices(subject.pairs(), k=3000))
    assert report["sampled"] and report["metrics"]["block_overlap"] == pytest.approx(
        expected_metrics(subject.functions)["block_overlap"], abs=0.06)


def test_post_link_counts(tmp_path):
    app = optimized("coin.c")
    traced = score(app, "--function=toss", record(tmp_path / "trace", app, 1200, 2))
    edges = "".join(f",{edge['successor']}:{edge['true_count']}" for edge in traced["edges"])
    (tmp_path / "list").write_text(f"v1\nf toss\ng 0:1200{edges} 1:600 2:600\nc 0 1 2\n")
    relinked = optimized("coin.c", f"-fbasic-block-sections=list={tmp_path}/list",
                         "-mllvm", "-pgo-analysis-map-emit-bb-sections-cfg")
    report = score(relinked)
    assert report["traces"][0]["format"] == "post-link" and entries(report)["main"] is None
    for name in ["block_overlap", "edge_overlap", "probability_error"]:
        assert report["metrics"][name] == pytest.approx(traced["metrics"][name])
    assert "overlap" in pgodump("report", "-o", tmp_path / "page", relinked).stdout
    assert "a trace is needed" in pgodump("accuracy", app, status=2).stderr


def test_traces_add_up(subject, callgrind, saved):
    report = score(subject.app, callgrind, saved(subject.plain()), callgrind)
    assert true_blocks(report) == {at: 3 * count for at, count in subject.blocks.items()}
    assert report["metrics"] == pytest.approx(score(subject.app, callgrind)["metrics"])


@pytest.mark.parametrize("linker", ["gold", "lld"])
def test_folded_functions_share_their_counts(linker, tmp_path):
    app = optimized("awkward.c", f"-fuse-ld={linker}", *FOLDED)
    report = score(app, record(tmp_path / "trace", app))
    twins = [f for f in report["functions"] if f["name"] in ("left", "right")]
    assert sum(twin["true_entry_count"] for twin in twins) == 600
    assert all(twin["max_count"] >= twin["entry_count"] for twin in twins)
    assert not report["traces"][0]["contradicted"]


def test_counts_that_two_listed_objects_share_are_taken_once(subject, saved):
    text = re.sub(r"object \S+(/.*\n)", r"object /a\1object /b\1", subject.plain())
    assert text.count("object") == 2
    subject.assert_exact(score(subject.app, saved(text)))


def test_a_map_that_marks_no_calls(tmp_path):
    app = tmp_path / "app"
    run("clang-19", "-O2", "-fbasic-block-address-map", "-mllvm",
        "-pgo-analysis-map=func-entry-count,bb-freq,br-prob", TRACED / "awkward.c", "-o", app)
    report = score(app, record(tmp_path / "trace", app))
    assert true_blocks(report) == {
        block.address: block.count for function in count_run(app, step_through(app))
        for block in function.blocks if block.size}
    assert not report["traces"][0]["contradicted"]


@pytest.mark.parametrize("flags", [(), SPLIT], ids=["plain", "split"])
def test_a_shared_library(flags, tmp_path):
    library = tmp_path / "libawkward.so"
    shutil.copy(optimized("awkward.c", "-fPIC", "-shared", *flags), library)
    run(CLANG, library, f"-Wl,-rpath,{tmp_path}", "-o", "app", cwd=tmp_path)
    report = score(library, record(tmp_path / "trace", tmp_path / "app", "other"))
    counts = entries(report)
    assert (counts["main"], counts["spin"], counts["recurse"]) == (1, 300, 1140)
    assert report["traces"][0]["unbalanced_blocks"] == report["traces"][0]["contradicted"] == 0


def test_exceptions_and_long_jumps_in_each_format(tmp_path, saved):
    app = optimized("unruly.cc")
    steps, exact = step_through(app), score(app, record(tmp_path / "callgrind", app))
    for text in [plain_trace(app, steps), perf_trace(app, steps.bias, branch_stacks(steps))]:
        report = score(app, saved(text))
        assert true_blocks(report) == true_blocks(exact)
        assert true_edges(report) == true_edges(exact)


def test_a_landing_pad_without_code(tmp_path, saved):
    app = traced_built("empty_pad.cc") / "app"
    (file,) = pgodump_json("--blocks", "--function=catch_both", app)["files"]
    assert any("eh_pad" in block["flags"] and not block["size"]
               for block in file["functions"][0]["blocks"])
    exact = score(app, record(tmp_path / "callgrind", app))
    assert exact["traces"][0]["unbalanced_blocks"] == exact["traces"][0]["contradicted"] == 0
    assert true_blocks(score(app, saved(plain_trace(app, step_through(app))))) == true_blocks(exact)


def test_a_build_with_xray_sleds_is_not_refused(subject, callgrind, tmp_path):
    app = optimized("awkward.c", "-fxray-instrument", "-fxray-instruction-threshold=1")
    report = score(app, record(tmp_path / "trace", app, "other"))
    assert entries(report) == entries(score(subject.app, callgrind))


def test_flow_is_conserved_in_a_real_program(tmp_path):
    app = gtest_optimized() / "app"
    report = score(app, record(tmp_path / "trace", app))
    (file,) = pgodump_json("--blocks", app)["files"]
    blocks, edges, checked = true_blocks(report), true_edges(report), 0
    for function in file["functions"]:
        mapped = {block["id"]: block for block in function["blocks"]}
        order = [block["id"] for block in function["blocks"]]

        def landing(id):
            return next(i for i in order[order.index(id):] if mapped[i]["size"])

        inflow = dict.fromkeys(order, 0)
        outflow = dict(inflow)
        inflow[landing(order[0])] = entries(report)[function["name"]]
        for block in function["blocks"]:
            for successor in block["successors"]:
                count = edges.get((function["name"], block["id"], successor["id"]))
                if count:
                    inflow[landing(successor["id"])] += count
                    outflow[block["id"]] += count
        for block in filter(lambda block: block["size"], function["blocks"]):
            count = blocks[int(block["address"], 16)]
            assert inflow[block["id"]] == count
            assert outflow[block["id"]] == count or not block["successors"] or (
                "return" in block["flags"] or block["call_ends"])
            checked += count > 0
    assert checked > 1000 and report["traces"][0]["contradicted"] == 0


def test_text_as_it_may_be_saved(subject, callgrind, saved):
    for text in [callgrind.read_text(), subject.plain(), subject.perf()]:
        windows = "\ufeff" + text.rstrip().replace("\n", " \r\n\r\n")
        for content in [windows, text.replace("\n", "\r"), gzip.compress(text.encode())]:
            assert true_blocks(score(subject.app, saved(content))) == subject.blocks
        assert "UTF-16" in refusal(subject.app, saved(text.encode("utf-16")))
    piped = score(subject.app, "/dev/stdin", input=subject.plain().upper())
    assert true_blocks(piped) == subject.blocks


def test_a_renamed_copy_without_debug_sections_serves(subject, tmp_path):
    run("objcopy", "--strip-debug", "-R", ".note.gnu.build-id", subject.app, tmp_path / "copy")
    report = score(subject.app, record(tmp_path / "trace", tmp_path / "copy", "other"))
    subject.assert_exact(report)


def test_truncated_traces_are_refused(subject, callgrind, saved):
    text, generator = callgrind.read_text(), random.Random(2)
    for _ in range(12):
        cut = text[:generator.randrange(200, len(text) - 2)]
        assert "truncated" in refusal(subject.app, saved(cut))
    assert "empty" in refusal(subject.app, saved(""))
    assert "truncated" in refusal(subject.app, saved(gzip.compress(text.encode())[:-500])).lower()
    perf = subject.perf()
    assert "truncated" in refusal(subject.app, saved(perf[:perf.rindex("/0x") + 5]))
    header, owner, *lines = subject.plain().splitlines(True)
    promised = [header, owner, f"records {len(lines)}\n", *lines]
    subject.assert_exact(score(subject.app, saved("".join(promised))))
    assert "truncated" in refusal(subject.app, saved("".join(promised[:-1])))
    assert "truncated" in refusal(subject.app, saved("".join([header, owner, *lines[::2]])))


def test_a_cut_inside_the_last_count_is_refused(subject, saved, tmp_path):
    lines = bolt_trace(tmp_path, subject.app, "other").read_text().splitlines()
    assert f"line {len(lines)}: the trace is truncated" in refusal(
        subject.app, saved("\n".join(lines)))
    header, owner, *lines = subject.plain(edges=False, blocks=subject.blocks).splitlines()
    last = min((line for line in lines if int(line.split()[-1]) >= 10),
               key=lambda line: int(line.split()[-1]))
    lines.remove(last)
    whole = "\n".join([header, owner, *subject.plain().splitlines()[2:], *lines, last])
    subject.assert_exact(score(subject.app, saved(whole)))
    assert "truncated" in refusal(subject.app, saved(whole[:-1]))


def test_exact_and_sampled_traces_are_not_added(subject, callgrind, saved):
    result = pgodump("accuracy", subject.app, callgrind, saved(subject.perf()), status=2)
    assert "is sampled and the one before it is exact" in result.stderr


def test_traces_of_another_build_are_refused(subject, callgrind, saved, tmp_path):
    other = optimized("awkward.c", "-O1")
    assert "build ID" in refusal(other, callgrind)
    anonymous = re.sub("# build-id.*\n", "", callgrind.read_text())
    for text in [anonymous, subject.plain(), subject.perf()]:
        for binary in [other, optimized("coin.c")]:
            assert "another build" in refusal(binary, saved(text))
    assert "another build" in refusal(other, bolt_trace(tmp_path, subject.app))


def test_traces_of_the_wrong_kind_name_the_cure(subject, saved):
    stacks, bias = branch_stacks(subject.steps), subject.steps.bias
    unmapped = "".join(line for line in subject.perf().splitlines(True) if "RECORD" not in line)
    for content, words in [
        (perf_data(subject.app, bias, stacks), "perf script -F"),
        (subject.perf(fields="pid,ip,sym,brstacksym"), "not brstacksym"),
        (subject.perf(fields="pid,ip"), "perf record -b"),
        (unmapped, "--show-mmap-events"),
        ("# callgrind format\npositions: line\nevents: Ir\n1 1\ntotals: 1\n", "--dump-instr=yes"),
        ("# callgrind format\npositions: instr\nevents: Ir\n1 1\ntotals: 1\n", "--collect-jumps"),
        ("no_lbr cycles\n1 main 0 5\n", "no branches"),
        ("boltedcollection\n1 main 0 1 main 4 0 5\n", "BOLT rewrote"),
        ("# pgometa-trace 2\n", "version 1"),
        ("# pgometa-trace 1\nobject app - 0\nedge 0x1 0x2\n", "line 3"),
        (subject.app.read_bytes(), "ELF file"),
        ("hello\n", "not a trace"),
    ]:
        assert words in refusal(subject.app, saved(content))
