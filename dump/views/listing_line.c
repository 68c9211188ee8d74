/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/listing_line.h"

static unsigned hex_digits(uint64_t value)
{
	char digits[PGO_LENGTH("ffffffffffffffff")];

	return (unsigned)(pgo_put_hex(digits, value, 1) - digits);
}

/* objdump drops leading zeros four at a time, and always keeps one. */
unsigned listing_address_width(uint64_t end, struct pgo_target target)
{
	return PGO_MIN(hex_digits(end) / 4 * 4 + 4, target.address_size * 2U);
}

static void print_address(struct pgo_out *out, uint64_t address, unsigned width, const char *color)
{
	pgo_out_spaces(out, width - PGO_MIN(width, hex_digits(address)));
	if (color)
		pgo_out_text(out, color);
	pgo_out_hex(out, address, 1);
	pgo_out_text(out, color ? ":" COLOR_RESET "\t" : ":\t");
}

static void print_bytes(struct pgo_out *out, const struct instruction *instruction, size_t start,
			size_t end)
{
	for (size_t at = start; at < end; at += instruction->bytes_per_chunk) {
		size_t size = PGO_MIN(instruction->bytes_per_chunk, end - at);

		for (size_t i = 0; i < size; i++) {
			size_t byte = instruction->little_endian_chunks ? size - 1 - i : i;

			pgo_out_hex(out, instruction->bytes.data[at + byte], 2);
		}
		pgo_out_char(out, ' ');
	}
}

void listing_print_line(struct code_writer *writer, const struct instruction *instruction,
			unsigned width, bool with_bytes, const char *color)
{
	struct pgo_out *out = writer->doc->out;
	size_t size = with_bytes ? instruction->bytes.size : 0,
	       chunk = instruction->bytes_per_chunk;
	size_t per_line = instruction->bytes_per_line;
	size_t first = writer->doc->wide ? size : PGO_MIN(size, per_line);

	print_address(out, instruction->address, width, color);
	print_bytes(out, instruction, 0, first);
	if (with_bytes && first < per_line)
		pgo_out_spaces(out, (per_line - first + chunk - 1) / chunk * (chunk * 2 + 1));
	if (with_bytes)
		pgo_out_char(out, '\t');
	code_write_instruction(writer, out, instruction);
	pgo_out_char(out, '\n');
	for (size_t at = first; at < size; at += per_line) {
		print_address(out, instruction->address + at, width, color);
		print_bytes(out, instruction, at, PGO_MIN(at + per_line, size));
		pgo_out_char(out, '\n');
	}
}
