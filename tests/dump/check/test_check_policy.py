"""The policy, as a file and as options, in pgodump check and in the link."""
import gzip

import pytest

from support.linking import GNU_LINKERS, link, words_in
from support.programs import WORDS_INPUTS, words_objects
from support.shipping import alarms, check, make_tree, tags, tar_bytes
from support.tools import MAP_FLAGS, pgodump

POLICY = """\
require-profile usr/bin/*
require-link-check mixed
min-profiled-share 100% mixed
severity low-profile-share warning
override unprofiled-input source.o generated code, as in case #a
override no-metadata "old tool" built by GCC
override stale-profile * long gone
fail-on warning
"""


@pytest.fixture(name="package")
def package_fixture(apps, tmp_path):
    make_tree(tmp_path, {"p.tar": tar_bytes({
        "./usr/bin/mixed": apps / "mixed", "./usr/bin/old tool": apps / "mapless",
        "./usr/lib/helper": apps / "mapless"})})
    return tmp_path / "p.tar"


def check_with(package, policy):
    (package.parent / "policy").write_bytes(policy.encode())
    return check("--policy=policy", package.name, cwd=package.parent, status=1)


def test_a_whole_policy(package):
    report = check_with(package, POLICY)
    assert report["verdict"] == "fail"
    assert alarms(report) == [("warning", "low-profile-share", "p.tar(usr/bin/mixed)"),
                              ("warning", "unused-override", "policy")]
    assert report["findings"][0]["message"].endswith("(overridden: generated code, as in case #a)")
    assert report["findings"][-1]["message"].startswith("line 7: ")


def test_options_are_the_same_settings(package):
    options = ["--" + line.replace(" ", "=", 1) for line in POLICY.splitlines()]
    by_options = check(options, package.name, cwd=package.parent, status=1)
    assert by_options["findings"][:-1] == check_with(package, POLICY)["findings"][:-1]
    assert alarms(by_options)[-1] == ("warning", "unused-override", "command line")
    check("--policy=policy", "--fail-on=error", package.name, cwd=package.parent)


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.rstrip,
    lambda text: text.replace("\n", "\r"), lambda text: text.replace("\n", " \t\n  "),
    lambda text: text.replace("\n", "  # why\n") + "\n\n# the end",
    lambda text: text.replace("fail-on warning", "Fail-On = WARNING"),
    lambda text: text.replace("share warning", "share=warning").replace("100%", "1.0")])
def test_however_it_is_saved(package, save):
    assert check_with(package, save(POLICY)) == check_with(package, POLICY)


@pytest.mark.parametrize("line, words", [
    ("require-profiles *", "no setting 'require-profiles'"),
    ("require-profile a b", "unexpected 'b'"),
    ('require-profile "a', "not closed"),
    ('require-profile ""', "needs a glob"),
    ("min-profiled-share 90", "such as 90%"),
    ("min-profiled-share nan", "such as 90%"),
    ("severity stale fatal", "no tag 'stale'"),
    ("severity stale-profile fatal", "'fatal' is not"),
    ("severity cannot-judge note", "never passes"),
    ("override stale-profile *", "needs a reason"),
    ("override stale-profile * # only a comment", "needs a reason"),
    ("exclude", "needs a glob"),
    ("fail-on always", "'always' is not"),
    ("fail-on", "needs error, warning or never"),
    ("min-profiled-share", "needs a share"),
    ("min-profiled-share 9%%", "such as 90%"),
    ("severity", "needs a tag"),
    ("severity stale-profile", "needs error, warning or note"),
    ("override stale lexer.o reason", "no tag 'stale'"),
    ("override stale-profile", "needs a glob and a reason"),
    ("= error", "needs a setting"),
])
def test_mistakes_have_a_line_number(apps, tmp_path, line, words):
    (tmp_path / "policy").write_bytes(f"# comment\r\n\r\n{line}\r\n".encode())
    result = pgodump("check", "--policy=policy", apps / "sound", cwd=tmp_path, status=2)
    assert result.stderr.startswith("pgodump: policy: line 3: ") and words in result.stderr


@pytest.mark.parametrize("data, words", [
    (POLICY.encode("utf-16"), "UTF-16"), (gzip.compress(POLICY.encode()), "compressed"),
    (b"a\0", "NUL"), (b"#" * 300000, "limit")], ids=range(4))
def test_files_that_are_no_policy(apps, tmp_path, data, words):
    (tmp_path / "policy").write_bytes(data)
    assert words in pgodump("check", "--policy", tmp_path / "policy", apps, status=2).stderr


@pytest.mark.parametrize("option, name, verdict, tag", [
    ("--require-profile", "mapless", "unknown", "no-metadata"),
    ("--require-profile", "unprofiled", "fail", "profile-not-applied"),
    ("--require-profile=other", "sound", "unknown", "cannot-judge"),
    ("--require-link-check", "plain", "unknown", "cannot-judge"),
    ("--min-profiled-share=50%", "mapless", "unknown", "cannot-judge"),
    ("--min-profiled-share=100%", "plain", "unknown", "cannot-judge"),
    ("--min-profiled-share=100%", "mixed", "fail", "low-profile-share"),
])
def test_unmet_requirements(apps, option, name, verdict, tag):
    report = check(option, apps / name, status=1)
    assert report["verdict"] == verdict and tag in tags(report)
    # No severity makes a requirement pass, and an unknown does not pass at any threshold.
    check(option, "--severity=no-metadata=note", "--severity=profile-not-applied=note", apps / name,
          status=1)
    check(option, "--fail-on=never", apps / name, status=int(verdict == "unknown"))


@pytest.mark.parametrize("glob, matches", [
    ("mixed", True), ("mix*", True), ("bin/mixed", True), ("/usr/bin/mixed", True),
    ("./usr/*/m?xed", True), ("*/usr/bin/mixed", True), ("usr/*xed", True),
    ("p.tar(usr/bin/m*)", True), ("usr*", False), ("p*", False), ("in/mixed", False)])
def test_globs(package, glob, matches):
    check(f"--require-profile={glob}", package, status=0 if matches else 1)


@pytest.mark.parametrize("linker", GNU_LINKERS)
def test_the_link_and_check_share_a_policy(tmp_path, linker):
    inputs = words_in(tmp_path)
    inputs = [words_objects(*MAP_FLAGS) / name if name == "source.o" else name for name in inputs]
    policy, options = tmp_path / "policy", ["policy=policy"]

    policy.write_text("severity unprofiled-input error\n")
    assert link(tmp_path, linker, inputs, options=options, status=1).verdict == "fail"
    assert not (tmp_path / "app").exists()

    policy.write_text("require-profile app\nrequire-link-check app\nfail-on warning\n"
                      "override unprofiled-input source.o not trained\n")
    result = link(tmp_path, linker, inputs, options=options)
    assert (result.stderr, result.verdict) == ("", "pass")
    assert check("--policy=policy", "app", cwd=tmp_path)["findings"] == result.findings

    policy.write_text("min-profiled-share 100%\n")
    result = link(tmp_path, linker, inputs, options=[*options, "fail-on=never"])
    report = check("--policy=policy", "--require-link-check", "app", cwd=tmp_path, status=1)
    assert tags(report) == ["unprofiled-input", "low-profile-share", "link-check-failed"]


@pytest.mark.parametrize("flags, verdict, status", [
    (MAP_FLAGS, "fail", 1), ([], "unknown", 1), (["-fprofile-generate"], "unknown", 0)])
def test_a_link_that_must_have_a_profile(tmp_path, flags, verdict, status):
    (tmp_path / "policy").write_text("require-profile app\nrequire-profile another\n")
    inputs = [words_objects(*flags) / name for name in WORDS_INPUTS]
    result = link(tmp_path, "bfd", flags, inputs, options=["policy=policy"], status=status)
    assert result.verdict == verdict


def test_a_mistake_stops_the_link(tmp_path):
    (tmp_path / "policy").write_text("fail-on never\nrequire everything\n")
    result = link(tmp_path, "bfd", words_in(tmp_path), options=["policy=policy"], status=1)
    assert "policy policy: line 2: there is no setting 'require'" in result.stderr
