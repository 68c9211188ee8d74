"""Ways in which PGO has failed in real projects, each with the verdict that the files allow."""
import shutil
import signal

import pytest

from support.linking import link, words_in
from support.programs import WORDS_SOURCES, train, words_objects, words_profile
from support.shipping import check, make_tree, pack, tags
from support.tools import CLANG, MAP_FLAGS, run


def shipped(directory, *options, status, name="app"):
    """Checks the stripped program in a package."""
    run("strip", name, cwd=directory)
    tree = make_tree(directory / "tree", {f"usr/bin/{name}": directory / name})
    return check(options, pack(tree, directory / "app.deb"), status=status)


def test_the_training_run_is_killed(tmp_path):
    (tmp_path / "app.c").write_text(
        "#include <signal.h>\nint main(int argc, char **argv) { return raise(SIGKILL); }\n")
    run(CLANG, "-O2", "-fprofile-generate", "app.c", "-o", "trainer", cwd=tmp_path)
    run("./trainer", cwd=tmp_path, env={"LLVM_PROFILE_FILE": "a.profraw"}, status=-signal.SIGKILL)
    run("llvm-profdata-22", "merge", "a.profraw", "-o", "a.profdata", cwd=tmp_path)
    link(tmp_path, "bfd", "-O2", "-fprofile-use=a.profdata", MAP_FLAGS, "app.c")
    assert tags(shipped(tmp_path, status=1)) == ["profile-not-applied"]


def test_an_object_has_an_older_profile(tmp_path):
    inputs = words_in(tmp_path)
    source = next(path for path in WORDS_SOURCES if path.name == "hash.c")
    (tmp_path / "hash.c").write_text(source.read_text().replace(
        "\treturn hash;", "\twhile (hash % 7 == 3)\n\t\thash = step(hash, 1);\n\treturn hash;"))
    run(CLANG, "-O2", f"-I{source.parent}", f"-fprofile-use={words_profile()}", MAP_FLAGS, "-c",
        "hash.c", cwd=tmp_path)
    link(tmp_path, "bfd", "hash.o", inputs)
    report = shipped(tmp_path, "--fail-on=warning", status=1)
    (finding,) = [finding for finding in report["findings"] if finding["severity"] != "note"]
    assert finding["input"] == "hash.o" and finding["tag"] == "unprofiled-input"


def test_the_compiler_ignores_a_newer_profile(tmp_path):
    profile = bytearray(words_profile().read_bytes())
    profile[8] = 99  # the format's version
    (tmp_path / "newer.profdata").write_bytes(profile)
    (tmp_path / "lib.rs").write_text("#[no_mangle] pub fn twice(x: u32) -> u32 { x * 2 }\n")
    flags = ["-Cllvm-args=-basic-block-address-map", "-Cllvm-args=-pgo-analysis-map=all"]
    run("rustc", "-O", "--crate-type=lib", "--emit=obj", f"-Cprofile-use={tmp_path}/newer.profdata",
        flags, "lib.rs", cwd=tmp_path)
    report = check("--require-profile", tmp_path / "lib.o", status=1)
    assert report["verdict"] == "fail" and tags(report) == ["profile-not-applied"]


def test_a_process_loses_its_counts(tmp_path):
    """Lost counts cannot be told from code that training never reached, so this is a note."""
    make_tree(tmp_path, {
        "part.c": b"int render(int n) { int s = 0; while (n--) s += n % 3 ? n : s; return s; }\n",
        "main.c": b"#include <unistd.h>\n#include <sys/wait.h>\nint render(int);\n"
                  b"int main(void) { if (!fork()) _exit(render(999) & 0); wait(0); }\n"})
    run(CLANG, "-O2", "-fprofile-generate", "main.c", "part.c", "-o", "trainer", cwd=tmp_path)
    link(tmp_path, "bfd", "-O2", f"-fprofile-use={train(tmp_path, './trainer')}", MAP_FLAGS,
         "-shared", "-fPIC", "part.c")
    report = shipped(tmp_path, "--require-profile", status=0)
    assert [finding["tag"] for finding in report["findings"]] == ["never-ran"]
    assert tags(shipped(tmp_path, "--severity=never-ran=error", status=1)) == ["never-ran"]


@pytest.mark.parametrize("compiler, flag", [("gcc", "--coverage"), (CLANG, "-fprofile-generate")])
def test_a_release_is_instrumented(tmp_path, compiler, flag):
    run(compiler, "-O2", flag, WORDS_SOURCES, "-o", "app", cwd=tmp_path)
    assert tags(shipped(tmp_path, status=1)) == ["instrumented-code"]


def test_one_architecture_skips_the_pgo_step(tmp_path):
    shutil.copy(words_objects(*MAP_FLAGS) / "app", tmp_path)
    assert tags(shipped(tmp_path, status=1)) == ["profile-not-applied"]
    # If the map's flags went with the profile's, only a requirement can notice.
    shutil.copy(words_objects() / "app", tmp_path)
    assert shipped(tmp_path, status=0)["verdict"] == "pass"
    assert shipped(tmp_path, "--require-profile", status=1)["verdict"] == "unknown"


def test_gcc_shows_only_its_intent(tmp_path):
    run("gcc", "-O2", "-g", "-fprofile-use", WORDS_SOURCES, "-o", "app", cwd=tmp_path)
    assert check("--require-profile", tmp_path / "app", status=1)["verdict"] == "unknown"
