"""Objects whose symbols are damaged or repeat themselves."""
from support.elf import patched_copy, section_bytes
from support.tools import BUILD, CLANG, MAP_FLAGS, pgodump_json, run

SYMBOL_SIZE = 24
PROBES = "-fpseudo-probe-for-profiling"


def compiled(directory, source, *flags):
    (directory / "a.c").write_text(source)
    run(CLANG, "-O1", flags, "-c", "a.c", cwd=directory)
    return directory / "a.o"


def test_a_damaged_symbol_is_reported_once(tmp_path):
    source = "".join(f"int f{number}(void) {{ return {number}; }}\n" for number in range(30))
    sound = compiled(tmp_path, source, MAP_FLAGS, "-ffunction-sections")
    damaged = patched_copy(sound, tmp_path / "b.o", ".symtab", -SYMBOL_SIZE, b"\xff" * 4)
    findings = pgodump_json("check", damaged, status=None)["findings"]
    assert [finding["tag"] for finding in findings].count("malformed-metadata") == 1


def test_symbols_that_share_one_long_name_are_refused(tmp_path):
    labels = "".join(f"label{number}:\\n" for number in range(400))
    name = "f" * 100000
    sound = compiled(tmp_path, f'asm("{labels}"); int {name}(void) {{ return 1; }}\n', PROBES)
    symbols = bytearray(section_bytes(sound, ".symtab"))
    for start in range(SYMBOL_SIZE, len(symbols), SYMBOL_SIZE):
        symbols[start:start + 4] = symbols[-SYMBOL_SIZE:][:4]
    crafted = patched_copy(sound, tmp_path / "b.o", ".symtab", 0, symbols)
    result = run(BUILD / "bin/pgodump", "--probes", crafted, status=None)
    assert result.returncode and "names of its functions" in result.stderr


def test_a_string_table_without_an_end_is_refused(tmp_path):
    sound = compiled(tmp_path, "int f(void) { return 1; }\n", MAP_FLAGS)
    damaged = patched_copy(sound, tmp_path / "b.o", ".strtab", -1, b"x")
    assert "does not end in a NUL" in run(BUILD / "bin/pgodump", damaged, status=1).stderr
