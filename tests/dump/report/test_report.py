"""pgodump report as a command: its answer, its files and its refusals."""
import re
import shutil

import pytest

from support.elf import MAP, patched_copy
from support.linking import plugin
from support.programs import train, words_objects, words_optimized, words_trained
from support.remark_builds import inlining_optimized
from support.report_builds import (alternating_built, edited_built, linked_with_a_gap, recorded,
                                   templates_built)
from support.tools import CLANG, MAP_FLAGS, pgodump, pgodump_json, run


@pytest.fixture(scope="module")
def app():
    return words_optimized("-g") / "app"


def tags(answer):
    return [fix["tag"] for fix in answer["fixes"]]


def test_a_sound_build_has_nothing_to_fix(app, tmp_path):
    answer = pgodump_json("report", app, recorded(tmp_path, app), cwd=tmp_path)
    summary = pgodump_json("-f", app)["files"][0]["summary"]
    assert (answer["verdict"], answer["fixes"], answer["page"]) == ("pass", [], None)
    assert answer["headline"] == "A profile was applied, and its counts fit this run"
    assert answer["profiled_share"] == summary["profiled_share"]
    assert answer["metrics"] == pgodump_json("accuracy", app, tmp_path / "run.trace")["metrics"]
    assert not list(tmp_path.glob("*.html"))


def test_pgo_worked_only_if_that_is_shown(app):
    guessed, weighed = pgodump_json("report", app), pgodump_json("report", edited_built() / "sound")
    assert "PGO worked" not in guessed["headline"] and not guessed["confirmed"]
    assert "pgometa-cc" in guessed["next_step"] and guessed["matched_share"] is None
    assert weighed["headline"].startswith("PGO worked:") and weighed["confirmed"]
    assert (weighed["matched_share"], weighed["next_step"]) == (1, None)


def test_the_answer_leads_with_the_weight_that_was_lost(tmp_path):
    edited = edited_built() / "edited"
    answer, dump = pgodump_json("report", edited), pgodump_json(edited)["files"][0]
    assert answer["headline"] == "Part of the profile was lost" and not answer["confirmed"]
    assert answer["matched_share"] == dump["summary"]["matched_share"] < 0.99
    assert answer["lost_functions"] == dump["lost_functions"]
    assert answer["lost_functions"][0]["name"] == "hash_word"
    lines = pgodump("report", edited, cwd=tmp_path).stdout.splitlines()
    assert f"{answer['matched_share']:.1%}" in lines[1]


def test_findings_that_were_only_counted_are_in_the_number_of_others(tmp_path):
    for name, body in [("a", ""), ("b", "if (sink) sink++;")]:
        (tmp_path / f"{name}.c").write_text("extern volatile int sink;\n" + "".join(
            f"__attribute__((weak)) void f{n}(void) {{ {body} }}\n" for n in range(61)))
    run(CLANG, "-O2", "-fpseudo-probe-for-profiling", "-fPIC", "-shared", "a.c", "b.c", plugin(),
        "-o", "lib.so", cwd=tmp_path)
    fixes = {fix["tag"]: fix for fix in pgodump_json("report", tmp_path / "lib.so")["fixes"]}
    assert fixes["probe-checksum-mismatch"]["message"].endswith("(and 60 more like it)")


def test_a_sampled_build_is_not_told_to_use_an_instrumented_profile(tmp_path):
    (tmp_path / "profile.txt").write_text("rank:100:1\n 1: 100\n")
    page = pgodump("report", "-o", "-", f"--samples={tmp_path / 'profile.txt'}",
                   words_objects(*MAP_FLAGS) / "app").stdout
    assert "-fprofile-sample-use" in page and "-fprofile-use" not in page


def test_the_terminal_keeps_the_method_of_a_long_name():
    binary = templates_built() / "app"
    names = re.findall(r"Cache<.*", pgodump("-t", "-C", binary).stdout)
    assert len(set(names)) == 250
    assert all(">::refresh(" in name and len(name) <= 100 for name in names)
    assert "std::allocator<char>" in pgodump("-t", "-C", "--wide", binary).stdout


@pytest.mark.parametrize("build, verdict, tag", [
    (lambda: words_objects(*MAP_FLAGS), "fail", "profile-not-applied"),
    (lambda: words_trained("-fprofile-generate"), "fail", "instrumented-code"),
    (words_objects, "unknown", "no-metadata"),
], ids=["unprofiled", "instrumented", "plain"])
def test_a_bad_build_gets_a_page_that_says_so(tmp_path, build, verdict, tag):
    page = tmp_path / "page.html"
    answer = pgodump_json("report", "-o", page, build() / "app")
    assert (answer["verdict"], tags(answer), answer["metrics"]) == (verdict, [tag], None)
    assert (answer["profiled_share"] is None) == (tag != "profile-not-applied")
    assert f'<h1 class="{verdict}">{answer["headline"]}</h1>' in page.read_text()


def test_the_largest_unprofiled_input_is_the_first_fix(tmp_path):
    answer = pgodump_json("report", linked_with_a_gap(tmp_path))
    first = answer["fixes"][0]
    assert "only part" in answer["headline"]
    assert (first["tag"], first["input"]) == ("unprofiled-input", "source.o")
    assert "1 more like it" in first["message"]


def test_the_function_that_is_furthest_off_is_the_first_fix(app, tmp_path):
    answer = pgodump_json("report", app, recorded(tmp_path, app, "1", "print"))
    assert answer["metrics"]["block_overlap"] < 0.8
    assert "off in this run" in answer["headline"]
    assert (tags(answer)[0], answer["fixes"][0]["function"]) == ("wrong-scale", "rank")


def test_scattered_hot_code_is_cured_as_advised(tmp_path):
    link = [CLANG, "-fuse-ld=lld", "-Wl,--no-call-graph-profile-sort",
            alternating_built() / "app.o", "-o", tmp_path / "app"]
    run(link)
    [fix] = pgodump_json("report", tmp_path / "app")["fixes"]
    assert fix["tag"] == "scattered-hot-code"
    run(link, re.search(r"-Wl,\S+\w", fix["cure"])[0])
    assert pgodump_json("report", tmp_path / "app")["fixes"] == []


def test_two_hot_functions_far_apart_do_not_lie_together(tmp_path):
    (tmp_path / "app.c").write_text(
        "volatile int sink;\n"
        "__attribute__((noinline, section(\".text\"))) void a(void) { sink++; }\n"
        "__attribute__((section(\".text\"))) void gap(void) { __asm__(\".skip 1000000\"); }\n"
        "__attribute__((noinline, section(\".text\"))) void b(void) { sink--; }\n"
        "int main(void) { for (int i = 0; i < 1000; i++) { a(); b(); } }\n")
    run(CLANG, "-O1", "-fprofile-generate", "app.c", "-o", "app", cwd=tmp_path)
    run(CLANG, "-O1", f"-fprofile-use={train(tmp_path, './app')}", MAP_FLAGS, "app.c", "-o", "app",
        cwd=tmp_path)
    page = pgodump("report", "-o", "-", tmp_path / "app").stdout
    assert "<b>No.</b>" in page and "this costs little" in page


def test_a_hot_call_across_files_is_cured_by_lto():
    for flags, expected in [([], ["hot-call-across-files"]), (["-flto=thin"], [])]:
        build = inlining_optimized(*flags)
        assert tags(pgodump_json("report", f"--remarks={build}", build / "app")) == expected


def test_damaged_metadata_is_the_answer(app, tmp_path):
    damaged = patched_copy(app, tmp_path / "app", MAP, -12, b"\xff" * 12)
    answer = pgodump_json("report", "-o", tmp_path / "page.html", damaged)
    assert (answer["verdict"], tags(answer)[0]) == ("fail", "malformed-metadata")


def test_the_page_is_the_same_wherever_it_goes(app, tmp_path):
    assert "Wrote pgodump.html" in pgodump("report", app, cwd=tmp_path).stdout
    page = (tmp_path / "pgodump.html").read_text()
    assert page == pgodump("report", "-o", "-", app).stdout
    assert "{{" not in page and page.endswith("</html>\n")


def test_source_text_can_be_kept_out(app):
    line = "if (!entry-&gt;count)"
    assert line in pgodump("report", "-o", "-", app).stdout
    page = pgodump("report", "-o", "-", "--no-source", app).stdout
    assert line not in page and "table.c" in page


def test_objects_and_stripped_files_get_pages(app, tmp_path):
    assert "count_word" in pgodump("report", "-o", "-", app.parent / "table.o").stdout
    run("strip", "-o", tmp_path / "stripped", app)
    page = pgodump("report", "-o", "-", tmp_path / "stripped").stdout
    assert 'id="hottest"' in page and "count_word" not in page


def test_a_debug_file_supplies_what_was_stripped(tmp_path):
    (tmp_path / "debug").mkdir()
    run("eu-strip", "-f", "debug/app.debug", "-o", "app", linked_with_a_gap(tmp_path), cwd=tmp_path)
    assert 'id="map"' not in pgodump("report", "-o", "-", "app", cwd=tmp_path).stdout
    page = pgodump("report", "-o", "-", "--debug-dir=debug", "app", cwd=tmp_path).stdout
    assert all(part in page for part in ['id="map"', "source.o", "count_word", "table.c"])


def test_another_programs_samples_are_stale(app, tmp_path):
    (tmp_path / "profile.txt").write_text("gone:900:1\n 1: 900\nrank:100:1\n 1: 100\n")
    [fix] = pgodump_json("report", f"--samples={tmp_path / 'profile.txt'}", app)["fixes"]
    assert (fix["tag"], fix["function"], fix["message"][:5]) == ("stale-samples", "gone", "90.0%")


@pytest.mark.parametrize("arguments, complaint", [
    (["missing"], "missing"),
    (["app", "missing.trace"], "missing.trace"),
    (["app", "--remarks=missing.yaml"], "missing.yaml"),
    (["app", "--samples=missing.prof"], "missing.prof"),
    (["app", "-o", "./app"], "would overwrite an input"),
    (["app", "-o", "/dev/full"], "No space left"),
    (["app", "-o", "no/page.html"], "no/page.html: cannot write"),
    (["app", "-o", "-", "--format=json"], "cannot both"),
])
def test_trouble_is_named_and_spoils_nothing(app, tmp_path, arguments, complaint):
    shutil.copy(app, tmp_path)
    (tmp_path / "pgodump.html").write_text("earlier")
    result = pgodump("report", arguments, cwd=tmp_path, status=2)
    assert complaint in result.stderr and not result.stdout
    assert (tmp_path / "pgodump.html").read_text() == "earlier"
    assert (tmp_path / "app").read_bytes() == app.read_bytes()
