"""The call graph of LLVM 12 holds symbol numbers, which any tool that drops a symbol spoils."""
from support.tools import pgodump, pgodump_json, run

SOURCE = """
.text
.globl first, second
first: ret
second: ret
.section .llvm.call-graph-profile,"e",@0x6fff4c02
.long 1, 2
.quad 100
"""


def test_it_is_skipped_by_name_and_is_not_damage(tmp_path):
    (tmp_path / "old.s").write_text(SOURCE)
    run("as", "old.s", "-o", "old.o", cwd=tmp_path)
    result = pgodump("--call-graph", tmp_path / "old.o")
    assert "LLVM 12 and earlier is not supported" in result.stderr
    assert "second" not in result.stdout
    findings = pgodump_json("check", tmp_path / "old.o")["findings"]
    assert [finding["severity"] for finding in findings
            if finding["tag"] == "unsupported-version"] == ["note"]
