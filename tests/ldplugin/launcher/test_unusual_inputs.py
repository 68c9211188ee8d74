"""Links whose inputs or surroundings are out of the ordinary."""
import pytest

from support.launching import launch, origins, stored
from support.linking import plugin
from support.tangle import OBJECTS, copy_tangle
from support.tools import CLANG, LAUNCHER, run


@pytest.mark.parametrize("checked", [[LAUNCHER, CLANG], [CLANG, plugin()]], ids=["link", "plugin"])
def test_a_device_as_an_input(tmp_path, checked):
    copy_tangle(tmp_path)
    assert not run(checked, "-fuse-ld=bfd", OBJECTS, "/dev/null", cwd=tmp_path).stderr
    assert ("main", "main.o") in origins(stored(tmp_path / "a.out"))


def test_a_link_that_has_emptied_a_pipe_is_not_repeated(tmp_path):
    copy_tangle(tmp_path)
    command = ["ld.lld-22", "-shared", OBJECTS, "-T", "/dev/stdin"]
    plain = run(command, cwd=tmp_path, input="NONSENSE", status=1)
    assert launch(tmp_path, command, input="NONSENSE", status=1).stderr == plain.stderr


def test_a_variable_of_molds_name_does_not_make_the_linker_mold(tmp_path):
    copy_tangle(tmp_path)
    result = launch(tmp_path, "ld.bfd", "-shared", OBJECTS, env={"MOLD_PATH": "/opt/mold"})
    assert (result.stdout, result.stderr) == ("", "")


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_lto_without_a_profile_is_silent(tmp_path, linker):
    result = launch(tmp_path, CLANG, "-O2", "-flto", f"-fuse-ld={linker}", "-xc", "-",
                    input="int main(void) { return 0; }")
    assert not result.stderr and stored(tmp_path / "a.out")["summary"]["link_verdict"] == "unknown"
