"""The report's page in headless Chromium, against the numbers that the other commands print."""
import math
import re
import shutil

import pytest

from support.browser import Browser
from support.linking import plugin
from support.profgen import calls_traced
from support.programs import words_objects, words_optimized
from support.remark_builds import inlining_optimized
from support.report_builds import (MARKUP, MARKUP_FILE, edited_built, hostile_built,
                                   linked_with_a_gap, recorded, templates_built)
from support.tools import CLANG, pgodump, pgodump_json, run


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """Whatever a test did, its last page logged nothing and loaded only itself."""
    yield chromium
    assert chromium.complaints() == []
    assert [url.split(":")[0] for url in chromium.requests()] == ["file"]


def report(directory, *arguments):
    pgodump("report", "-o", directory / "page.html", *arguments)
    return directory / "page.html"


@pytest.fixture(scope="module")
def app():
    return words_optimized("-g") / "app"


@pytest.fixture(scope="module")
def traced(app, tmp_path_factory):
    """The page for a run much shorter than the training, and the accuracy of that run."""
    directory = tmp_path_factory.mktemp("traced")
    trace = recorded(directory, app, "200")
    return report(directory, app, trace), pgodump_json("accuracy", app, trace)


def functions_of(binary, view="-t"):
    return pgodump_json(view, binary)["files"][0]["functions"]


def names_of(functions):
    return sorted(function["name"] for function in functions)


def rows(browser, table):
    return browser.each(f"{table} tbody tr", "Array.from(e.cells, cell => cell.textContent.trim())")


def number(text):
    return int(text.replace(",", ""))


def test_sorting_and_searching(browser, app, traced):
    functions = functions_of(app)
    browser.open(traced[0])

    def names():
        return browser.texts("#functions td:first-child")

    assert names()[0] == max(functions, key=lambda function: function["share"] or 0)["name"]
    browser.click("#functions th")
    assert names() == names_of(functions)
    for descending in [True, False]:
        browser.click("#functions th:nth-child(6)")
        entries = [number(text) for text in browser.texts("#functions td:nth-child(6)")]
        assert entries == sorted((f["entry_count"] for f in functions), reverse=descending)
    browser.type("#functions input", "WORD _")
    assert sorted(names()) == ["count_word", "hash_word", "next_word"]
    assert browser.texts("#functions output") == [f"3 of {len(functions)}"]
    browser.type("#functions input", "cold")
    assert names() == []


def test_search_reaches_every_function_and_survives_back(browser, tmp_path):
    binary = templates_built() / "app"
    last = min(functions_of(binary), key=lambda f: (f["share"] or 0, f["size"]))
    browser.open(report(tmp_path, binary))
    assert len(rows(browser, "#functions")) == 200
    browser.click("#functions .more")
    assert len(rows(browser, "#functions")) == len(functions_of(binary))
    browser.type("#functions input", last["name"])
    assert len(rows(browser, "#functions")) == 1
    browser.type("#functions input", "main")
    found = rows(browser, "#functions")
    assert found[0][0] == "main"
    # Leave by a link that clears the search, and then for another page.
    browser.click("#hottest .flow a")
    browser.wait_for("document.querySelector('.chosen') !== null")
    [name] = browser.texts(".chosen td:first-child")
    assert name.startswith("void use_all<0, 1, 2, ") and name.endswith(", 249>)")
    browser.evaluate("history.back()")
    browser.wait_for("document.querySelector('#functions input').value === 'main'")
    assert rows(browser, "#functions") == found
    browser.open(shutil.copy(tmp_path / "page.html", tmp_path / "other.html"))
    browser.back_to_previous_page()
    browser.wait_for("document.querySelector('#functions input')?.value === 'main'")
    assert rows(browser, "#functions") == found
    browser.open(tmp_path / "page.html")


def test_long_names_keep_their_method_and_lead_to_their_control_flow(browser, tmp_path):
    browser.open(report(tmp_path, templates_built() / "app"))
    names = [name for name in browser.texts("#hottest summary .name") if "Cache" in name]
    assert len(set(names)) > 1 and all("::refresh(" in name and len(name) <= 100 for name in names)
    [target] = browser.each("#functions tr:nth-child(2) a", "e.hash")
    browser.click("#functions tr:nth-child(2) a")
    browser.wait_for(f"document.querySelector('{target}').open")
    browser.each("#hottest span.short", "e.focus()")
    [whole] = browser.texts("#tip")
    browser.press("Enter")
    assert "std::allocator<char>" in whole and whole in browser.texts("#hottest summary .name")


def test_the_page_leads_with_the_weight_and_links_what_lost_it(browser, tmp_path):
    edited = edited_built() / "edited"
    answer = pgodump_json("report", edited)
    browser.open(report(tmp_path, edited))
    assert browser.texts(".cards .figure")[0] == f"{answer['matched_share']:.1%}"
    assert [row[:2] for row in rows(browser, "#lost")] == [
        [lost["name"], f"{lost['share']:.1%}"] for lost in answer["lost_functions"]]
    for link, place in enumerate(["#functions .chosen", "#inputs tr:target"]):
        name = browser.texts("#lost a")[link]
        browser.click("#lost a", link)
        browser.wait_for(f"document.querySelector('{place}') !== null")
        assert browser.texts(f"{place} td")[0] == name


def test_with_a_trace_every_list_goes_by_the_trace(browser, app, tmp_path):
    trace = recorded(tmp_path, app, "1", "print")
    accuracy = pgodump_json("accuracy", app, trace)
    browser.open(report(tmp_path, app, trace))
    worst = [function["name"] for function in accuracy["worst_functions"]]
    assert browser.texts("#worst summary .name") == worst[:5]
    assert browser.texts(".series a") == worst[:3]
    browser.click("#functions th:nth-child(5)")
    assert browser.texts("#functions td:first-child")[:5] == worst[:5]
    hottest = max(accuracy["functions"], key=lambda function: function["true_count"])["name"]
    assert browser.texts("#hottest summary .name")[0] == hottest
    assert any(tip.startswith(hottest) for tip in browser.each(".map .hottest", "e.title"))
    blocks = "Array.from(e.querySelectorAll('.block'), block => block.textContent)"
    for name, drawn in zip(worst, browser.each("#worst .flow", blocks)):
        for branch in [b for b in accuracy["worst_branches"] if b["function"] == name][:1]:
            assert {f"BB{branch['block']}", f"BB{branch['successor']}"} <= set(drawn)
    bars = browser.each("#worst .flow[open] .bar",
                        "[e.textContent, +e.style.getPropertyValue('--bar')]")
    most = max(number(text) for text, _ in bars)
    assert [length for _, length in bars] == pytest.approx(
        [number(text) / most for text, _ in bars], abs=0.01)


@pytest.fixture(scope="module")
def whole_page(tmp_path_factory):
    """A page with every section."""
    directory, build = tmp_path_factory.mktemp("whole"), templates_built()
    (directory / "profile.txt").write_text("[main]:100:1\n 1: 100\n[main:1 @ f]:200:1\n 1: 200\n")
    binary = directory / ("a-program-with-a-long-name-" * 3)
    shutil.copy(build / "app", binary)
    return report(directory, binary, recorded(directory, binary), f"--remarks={build}",
                  f"--samples={directory / 'profile.txt'}")


@pytest.mark.parametrize("width", [390, 700, 1024])
def test_nothing_runs_off_the_page_or_under_the_menu(browser, whole_page, width):
    browser.open(whole_page, width=width)
    browser.each("details", "e.open = true")
    assert browser.evaluate("document.documentElement.scrollWidth") <= width
    assert not any(browser.each("td, th, nav", "e.scrollWidth > e.clientWidth + 1"))
    for section in browser.each("nav a", "e.hash"):
        browser.evaluate(f"location.hash = '{section}'")
        [menu] = browser.each("nav", "e.getBoundingClientRect().bottom")
        assert browser.each(f"{section} > :first-child", "e.getBoundingClientRect().top")[0] >= menu


def test_marks_and_frames_can_be_reached_by_keyboard(browser, whole_page):
    browser.open(whole_page)
    groups, reached = [".map", "#counts .marks", "#calibration .marks", ".flame"], []
    for _ in range(400):
        browser.press("Tab")
        for group in groups:
            if browser.each(f"{group} :focus", "1"):
                reached.append(group)
                browser.press("End")
                assert browser.texts("#tip")
        if ".flame" in reached:
            break
    assert reached == groups
    browser.press("Enter")
    assert frames(browser) == [("main", 0, 1), ("f", 0, 1)]


def test_remarks_of_another_program_are_left_out(browser, app, tmp_path):
    own, other = inlining_optimized(), templates_built()
    browser.open(report(tmp_path, f"--remarks={own}", own / "app"))
    expected = rows(browser, "#phases"), rows(browser, "#misses")
    assert all(expected) and not browser.texts("#foreign")
    browser.open(report(tmp_path, f"--remarks={own}", f"--remarks={other}", own / "app"))
    assert (rows(browser, "#phases"), rows(browser, "#misses")) == expected
    assert "leaves out 1 of" in browser.texts("#foreign")[0]
    browser.open(report(tmp_path, f"--remarks={own}", app))
    assert not rows(browser, "#remarks") and "None of" in browser.texts("#foreign")[0]


def test_a_hot_missed_call_in_a_system_header_is_shown(browser, whole_page):
    browser.open(whole_page)
    assert any(row[3].startswith("stl_algo.h:") and number(row[0]) >= 1999
               for row in rows(browser, "#misses"))
    assert "--system-headers" in browser.texts("#remarks .left-out")[-1]


def test_the_content_shows_without_scripts(browser, app, traced):
    browser.open(traced[0], scripts=False)
    assert sorted(browser.texts("#functions td:first-child")) == names_of(functions_of(app))
    assert browser.texts("#overlap .figure") == [f"{traced[1]['metrics']['block_overlap']:.1%}"]
    for part in ["h1", ".map i", "#counts .marks title", "#hottest .block", "#worst .block"]:
        assert browser.each(part, "1"), part
    assert browser.texts(".search") == []


def test_control_flow_has_the_maps_numbers(browser, app, traced):
    browser.open(traced[0])
    flow = "#hottest .flow[open]"
    hottest = max(traced[1]["functions"], key=lambda f: f["true_count"])["name"]
    [function] = [f for f in functions_of(app, "--blocks") if f["name"] == hottest]
    assert browser.texts(f"{flow} summary .name") == [function["name"]]
    blocks = {f"BB{block['id']}": block for block in function["blocks"]}
    drawn = browser.texts(f"{flow} .block")
    assert drawn == list(blocks)
    assert [number(row[0]) for row in rows(browser, flow)] == [b["count"] for b in blocks.values()]
    assert any(re.match(r"\w+\.c:\d+ \S", row[-1]) for row in rows(browser, flow))
    edges = [re.match(r"(\w+) to (\w+): [<>]?([\d.]+)%", text).groups()
             for text in browser.each(f"{flow} .edge title", "e.textContent")]
    assert {(source, target): float(share) / 100 for source, target, share in edges} == (
        pytest.approx({(name, f"BB{edge['id']}"): edge["probability"] for name in blocks
                       for edge in blocks[name]["successors"]}, abs=0.001))
    middle = "e.getBoundingClientRect().y + e.getBoundingClientRect().height / 2"
    assert browser.each(f"{flow} rect", middle) == pytest.approx(
        browser.each(f"{flow} tbody tr", middle), abs=1)


def test_marks_lie_on_log_axes_and_name_their_functions(browser, traced):
    browser.open(traced[0])
    ticks = dict(browser.each("#counts text.up", "[e.textContent, +e.getAttribute('y')]"))
    across = dict(browser.each("#counts text:not([class])",
                               "[e.textContent, +e.getAttribute('x')]"))
    marks = browser.each("#counts circle",
                         "[e.textContent, e.cx.baseVal.value, e.cy.baseVal.value]")
    assert len(marks) > 3
    for text, x, y in marks:
        estimate, actual = map(number, re.search(r"estimated (\S+), .* (\S+)$", text).groups())
        for count, place, axis in [(estimate, y, ticks), (actual, x, across)]:
            if count > 20:
                decades = (place - axis["1"]) / (axis["10"] - axis["1"])
                assert decades == pytest.approx(math.log10(count), abs=0.03)
    for plot in ["#counts", "#calibration"]:
        browser.point_at(f"{plot} .marks > :last-child")
        name = browser.texts("#tip")[0].split("\n")[0]
        assert name in [function["name"] for function in traced[1]["functions"]]
        assert browser.each(f"{plot} .pointed", "1")


def test_the_map_puts_the_hottest_block_at_its_address(browser, app, traced):
    browser.open(traced[0])
    functions = functions_of(app)
    tips = browser.each(".map .hottest", "e.title")
    assert tips
    for name, address in (re.match(r"(\w+)\nat (\w+)", tip).groups() for tip in tips):
        assert any(f["name"] == name and -16 < int(address, 16) - int(f["address"], 16) < f["size"]
                   for f in functions)
    assert browser.texts("#map p b")[0] == "Yes."


def contrast(*colours):
    def luminance(colour):
        channels = [int(c) / 255 for c in re.findall(r"\d+", colour)[:3]]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return sum(weight * c for weight, c in zip([0.2126, 0.7152, 0.0722], linear)) + 0.05
    return max(map(luminance, colours)) / min(map(luminance, colours))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_on_a_small_laptop(browser, traced, scheme):
    browser.open(traced[0], scheme, width=1024)
    assert browser.evaluate("document.documentElement.scrollWidth") <= 1024
    [page] = browser.each("body", "getComputedStyle(e).backgroundColor")
    assert (contrast(page, "rgb(0, 0, 0)") > 10) == (scheme == "light")
    for ink in set(browser.each("h1, p, td, a, .tag", "getComputedStyle(e).color")):
        assert contrast(ink, page) >= 4.5
    for colours in browser.each(".block", "Array.from(e.children, c => getComputedStyle(c).fill)"):
        assert contrast(*colours) >= 4.5
    # Heat shows by brightness alone.
    heats = browser.each("#hottest .legend i", "getComputedStyle(e).backgroundColor")
    strengths = [contrast(colour, page) for colour in heats]
    assert strengths == sorted(strengths, reverse=True)


def test_inputs_and_findings(browser, tmp_path):
    binary = linked_with_a_gap(tmp_path)
    browser.open(report(tmp_path, binary))
    dump = pgodump_json("--inputs", binary)["files"][0]
    shown = [row[:2] for row in rows(browser, "#inputs")]
    assert shown[:2] == [["source.o", "unprofiled"], ["print.o", "unprofiled"]]
    assert sorted(shown) == sorted([i["name"], i["status"]] for i in dump["inputs"])
    assert sorted(row[1] for row in rows(browser, "#findings")) == sorted(
        finding["tag"] for finding in dump["findings"])
    browser.type("#functions input", "next_word")
    assert browser.texts("#functions td")[:5] == ["next_word", "none", "?", "?", "?"]


def test_a_section_without_data_gives_way_to_a_line(browser, tmp_path):
    browser.open(report(tmp_path, words_objects() / "app"))
    assert browser.each("section", "e.id") == ["findings", "missing"]
    advice = browser.texts("#missing li")
    for line, word in zip(advice, ["-fbasic-block-address-map", "pgometa-link", "-g",
                                   "pgodump record", "--samples", "--remarks"], strict=True):
        assert word in line
    assert all(browser.each("nav a", "!!document.querySelector(e.hash)"))


def test_it_says_what_it_left_out(browser, app, tmp_path):
    count = len(functions_of(app))
    browser.open(report(tmp_path, "--top=2", app))
    assert len(rows(browser, "#functions")) == 2
    assert f"{count - 2} of the {count} functions" in browser.texts("#functions .left-out")[0]


def test_inlining_by_phase(browser, tmp_path):
    build = inlining_optimized("-flto=thin")
    remarks = pgodump_json("remarks", build)
    browser.open(report(tmp_path, f"--remarks={build}", build / "app"))
    assert [row[:4] for row in rows(browser, "#phases")] == [
        [str(total[key]) for key in ["phase", "inliner", "inlined", "missed"]]
        for total in remarks["totals"]]
    assert [row[1:3] for row in rows(browser, "#misses")] == [
        [miss["caller"], miss["callee"]] for miss in remarks["misses"]]


def frames(browser):
    """The name, left edge and width of each frame that shows, as shares of the whole."""
    boxes = browser.each(".flame div:not([hidden])", "[e.textContent, e.offsetLeft, e.offsetWidth]")
    return [(name, round(left / boxes[0][2], 2), round(width / boxes[0][2], 2))
            for name, left, width in boxes[1:]]


def test_the_flame_graph_nests_and_zooms(browser, app, tmp_path):
    profile = tmp_path / "profile.txt"
    profile.write_text("[main]:100:1\n 1: 100\n[main:1 @ light]:200:1\n 1: 200\n"
                       "[main:2 @ heavy]:300:1\n 1: 300\n[main:2 @ heavy:1 @ leaf]:300:1\n 1: 300\n"
                       "[other]:99:1\n 1: 99\n[tiny]:1:1\n 1: 1\n")
    browser.open(report(tmp_path, f"--samples={profile}", app))
    whole = [("main", 0, 0.9), ("heavy", 0, 0.6), ("leaf", 0, 0.3), ("light", 0.6, 0.2),
             ("other", 0.9, 0.1)]
    assert frames(browser) == whole
    assert "1 context " in browser.texts("#samples .left-out")[0]
    browser.click(".flame div", 2)
    assert frames(browser) == [("main", 0, 1), ("heavy", 0, 1), ("leaf", 0, 0.5)]
    browser.click(".flame .all")
    assert frames(browser) == whole


def test_hot_calls_from_a_real_sample_profile(browser, tmp_path):
    build = calls_traced("cs")
    arguments = [f"--samples={build / 'app.prof'}", build / "app"]
    sites = pgodump_json("callsites", "-C", arguments)["call_sites"]
    browser.open(report(tmp_path, arguments))
    assert frames(browser)[0][0] == "main"
    shown = [(number(row[0]), row[1], row[3]) for row in rows(browser, "#hot-calls")]
    assert shown and shown == [
        (site["count"], site["caller"].split(" [clone")[0], f"calls.c:{site['line']}")
        for site in sites if site["hot_not_inlined"]]
    assert "stale-samples" not in browser.texts("#fixes .tag")


def test_without_debug_information_the_flame_graph_stays(browser, tmp_path):
    build = calls_traced("cs")
    run("strip", "-g", "-o", tmp_path / "app", build / "app")
    browser.open(report(tmp_path, f"--samples={build / 'app.prof'}", tmp_path / "app"))
    assert frames(browser) and not rows(browser, "#hot-calls")
    assert any("Hot calls" in line and "-g" in line for line in browser.texts("#missing li"))


def test_hostile_names_stay_text(browser, tmp_path):
    build = hostile_built()
    binary = tmp_path / f"{MARKUP_FILE}.exe"
    run(CLANG, build / f"{MARKUP_FILE}.o", plugin(), "-o", binary)
    (tmp_path / "profile.txt").write_text(
        f"main:9:1\n 2: 9 {MARKUP}:9\n{MARKUP}:9:9\n 1: 9\n")
    browser.open(report(tmp_path, binary, recorded(tmp_path, binary, "untrained"),
                        f"--remarks={build}", f"--samples={tmp_path / 'profile.txt'}"))
    assert browser.each("img, script, body style", "e.tagName") == ["SCRIPT"]
    assert browser.evaluate("document.title").startswith(MARKUP_FILE)
    for place in ["#fixes", "#functions", ".series", "#counts", "#hottest summary", "#hottest td",
                  "#worst summary", ".flame", "#hot-calls", "#misses"]:
        assert MARKUP in "".join(browser.each(place, "e.textContent")), place
    for place in ["nav", "#inputs", ".position", "footer"]:
        assert MARKUP_FILE in "".join(browser.each(place, "e.textContent")), place
    assert any(tip.startswith(MARKUP) for tip in browser.each(".map i", "e.title"))
    assert "bell\\x07 bad\\xff" in browser.texts("#functions td")
    assert max(map(len, browser.texts("#functions td"))) == 100
    browser.point_at(".flame [title*=img]")
    assert browser.texts("#tip")[0].startswith(MARKUP)
    browser.type("#functions input", "</script>")
    assert browser.texts("#functions td:first-child") == [MARKUP]
