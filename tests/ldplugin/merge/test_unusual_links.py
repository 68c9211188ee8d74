"""Sound builds whose maps or layouts look wrong at first sight."""
from support.launching import launch, origins, stored
from support.linking import words_in
from support.tools import CLANG, MAP_FLAGS, run

BARE = [CLANG, "-fuse-ld=lld", "-nostdlib", "-static", "-Wl,-e,main",
        "-Wl,--unresolved-symbols=ignore-all", "-T", "script.ld", "-o", "app"]


def test_a_successor_that_is_listed_twice(tmp_path):
    (tmp_path / "jump.c").write_text("""int jump(int i) {
        static void *const to[] = { &&no, &&yes, &&no };
        goto *to[i];
        yes: return 1;
        no: return 0; }""")
    run(CLANG, "-O0", "-fPIC", MAP_FLAGS, "-c", "jump.c", cwd=tmp_path)
    result = launch(tmp_path, "--ignore=profile-not-applied", CLANG, "-shared", "jump.o")
    assert result.stderr == ""


def test_overlays_are_not_folded(tmp_path):
    inputs = words_in(tmp_path)
    (tmp_path / "script.ld").write_text("SECTIONS { . = 0x10000; .text : { *(.text*) } }")
    launch(tmp_path, BARE, inputs)
    expected = origins(stored(tmp_path / "app"))
    (tmp_path / "script.ld").write_text("""SECTIONS {
        OVERLAY 0x20000 : AT(0x30000) { .one { *table.o(.text*) } .two { *hash.o(.text*) } }
        . = 0x40000; .text : { *(.text*) } }""")
    assert launch(tmp_path, BARE, inputs).stderr == ""
    assert ".two" in run("readelf", "-SW", tmp_path / "app").stdout
    assert origins(stored(tmp_path / "app")) == expected


def test_a_script_that_discards_the_map(tmp_path):
    (tmp_path / "script.ld").write_text(
        "SECTIONS { . = 0x10000; .text : { *(.text*) } /DISCARD/ : { *(.llvm*) } }")
    (line,) = launch(tmp_path, BARE, words_in(tmp_path)).stderr.splitlines()
    assert "lost-records" in line and "linker script" in line and "ld -r" not in line


def test_a_lost_record_of_a_function_that_has_a_sized_label(tmp_path):
    (tmp_path / "script.ld").write_text("SECTIONS { /DISCARD/ : { *(.llvm*) } }")
    (tmp_path / "f.c").write_text(
        'asm(".text; .Lstart:; .size .Lstart, 1"); int main(void) { return 0; }')
    run(CLANG, MAP_FLAGS, "-Wa,-L", "-c", "f.c", cwd=tmp_path)
    assert "lost-records" in launch(tmp_path, BARE, "-Wl,--discard-none", "f.o").stderr
