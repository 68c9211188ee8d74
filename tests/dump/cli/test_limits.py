"""Input past a limit of docs/limits.md is refused by name, under a cap on memory and time."""
import gzip
import os
import struct

import pytest

from support.elf import MAP, patched_copy
from support.programs import words_optimized
from support.tools import CLANG, pgodump_capped, run

SAMPLE_HEADER = b"\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53\x67"


def refusal(*arguments, status=2):
    message = pgodump_capped(*arguments, status=status).stderr
    assert str(arguments[-1]) in message
    return message


def assemble(directory, text):
    run(CLANG, "-c", "-x", "assembler", "-", "-o", directory / "code.o", input=text)
    return directory / "code.o"


def huge_file(path, head):
    path.write_bytes(head)
    os.truncate(path, 8 << 30)
    return path


def test_a_section_that_inflates_to_a_terabyte(tmp_path):
    run("llvm-objcopy-22", f"--compress-sections={MAP}=zlib", words_optimized() / "main.o",
        tmp_path / "packed.o")
    bomb = patched_copy(tmp_path / "packed.o", tmp_path / "bomb.o", MAP, 8,
                        struct.pack("<Q", 1 << 40))
    assert f"limit of {16 << 20}" in refusal("-f", bomb, status=1)


def test_sections_that_share_their_bytes(tmp_path):
    image = bytearray((words_optimized() / "main.o").read_bytes())
    (table,), (count,) = struct.unpack_from("<Q", image, 40), struct.unpack_from("<H", image, 60)
    note = struct.pack("<IIQQQQIIQQ", 0, 7, 0, 0, 0, table, 0, 0, 4, 0)
    struct.pack_into("<H", image, 60, count + 5000)
    (tmp_path / "shared.o").write_bytes(image + note * 5000)
    assert "sections overlap" in refusal("-f", tmp_path / "shared.o", status=1)


@pytest.mark.parametrize("blocks, cause", [
    ("0xffffffff", "block count"), ("1, 0, 0xffffffff, 1, 0", "over 4 GiB")])
def test_a_record_larger_than_any_function(blocks, cause, tmp_path):
    code = assemble(tmp_path, f"""
    f:  ret
        .section {MAP},"o",@llvm_bb_addr_map,.text
        .byte 2, 0
        .quad f
        .uleb128 {blocks}
    """)
    assert cause in refusal("--blocks", code, status=1)


def test_probes_inlined_a_million_deep(tmp_path):
    code = assemble(tmp_path, """
        .section .pseudo_probe
        # Each node is a GUID, no probe, one inlinee, and the probe that calls it.
        .fill 11000000, 1, 0
    """)
    code = patched_copy(code, code, ".pseudo_probe", 0, struct.pack("<Q3B", 7, 0, 1, 1) * 1000000)
    assert "inlined more than 1000 deep" in refusal("--probes", code, status=1)


def test_debug_entries_inlined_without_end(tmp_path):
    code = assemble(tmp_path, """
        .file 1 "a.c"
    f:  .loc 1 1
        ret
        .section .debug_abbrev
        # A unit with DW_AT_stmt_list, a function and an inlined call; each has a range of code.
        .byte 1, 0x11, 1, 0x10, 0x17, 0x11, 0x01, 0x12, 0x0b, 0, 0
        .byte 2, 0x2e, 1, 0x11, 0x01, 0x12, 0x0b, 0, 0
        .byte 3, 0x1d, 1, 0x11, 0x01, 0x12, 0x0b, 0, 0, 0
        .section .debug_info
        .long 2f - 1f
    1:  .byte 4, 0, 0, 0, 0, 0, 8
        .byte 1; .long 0; .quad f; .byte 1
        .byte 2; .quad f; .byte 1
        .rept 50000
        .byte 3; .quad f; .byte 1
        .endr
        .fill 50002, 1, 0
    2:
    """)
    assert "deeper than the limit of 1000" in refusal("discriminators", code)


@pytest.mark.parametrize("command, head", [
    ("accuracy", b"# pgometa-trace 1\n"), ("accuracy", b"# callgrind format\n"),
    ("samples", b"main:1:1\n"), ("remarks", b"--- !Missed\n")])
def test_a_line_of_gigabytes(command, head, tmp_path):
    (tmp_path / "long.gz").write_bytes(gzip.compress(head) + gzip.compress(b"x" * 2**20) * 4096)
    binary = words_optimized() / "app" if command == "accuracy" else []
    assert "line 2: longer than the limit of 16 MiB" in refusal(command, binary,
                                                                tmp_path / "long.gz")


def test_a_context_of_a_million_frames(tmp_path):
    (tmp_path / "deep").write_text("[" + "f:1 @ " * 1000000 + "g]:9:1\n 1: 9\n")
    assert "limit of 10000 frames" in refusal("samples", tmp_path / "deep")


def test_a_huge_binary_profile(tmp_path):
    assert "limit of 2 GiB" in refusal("samples", huge_file(tmp_path / "huge", SAMPLE_HEADER))


def test_a_profile_section_that_inflates_to_gigabytes(tmp_path):
    contents = b"\x80\x80\x80\x80\x40" + b"\x01\x00"
    table = struct.pack("<5Q", 1, 1, 1, len(SAMPLE_HEADER) + 40, len(contents))
    (tmp_path / "bomb").write_bytes(SAMPLE_HEADER + table + contents)
    assert "inflates past the limit of 2 GiB" in refusal("samples", tmp_path / "bomb")


def test_a_huge_report(tmp_path):
    report = huge_file(tmp_path / "huge.json", b'{"schema": 1, ')
    assert "limit of 1 GiB; write it with --no-blocks" in refusal("diff", report, report)


def test_a_package_member_with_an_endless_name(tmp_path):
    mode, links, name_size = 0o100644, 1, 1 << 26
    fields = [0, mode, 0, 0, links, 0, 0, 0, 0, 0, 0, name_size, 0]
    header = b"070701" + b"".join(b"%08x" % field for field in fields)
    (tmp_path / "a.cpio.gz").write_bytes(gzip.compress(header) + gzip.compress(b"x" * 2**20) * 65)
    assert "header is longer than the limit of 16 MiB" in refusal("check", tmp_path / "a.cpio.gz")


def test_a_huge_policy(tmp_path):
    policy = huge_file(tmp_path / "policy", b"# comment\n")
    assert "limit of 256 KiB" in refusal("check", words_optimized() / "app", "--policy", policy)
