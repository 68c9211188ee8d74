/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/bitcode.h"

#include "base/cursor.h"

/* Bitcode is a stream of bits, lowest first, in which blocks and blobs are aligned to words. */
enum {
	WORD = 4,

	/* The abbreviation IDs, which take 2 bits at the top level and 3 in our block. */
	END_BLOCK = 0,
	ENTER_SUBBLOCK = 1,
	DEFINE_ABBREV = 2,
	FIRST_ABBREV = 4,
	TOP_LEVEL_MASK = 3,
	ID_WIDTH = 3,

	BLOCK_START = ENTER_SUBBLOCK | PGO_UNIT_BITCODE_BLOCK << 2 | ID_WIDTH << 10,

	/* An abbreviation of two operands, the literal 1 and a blob; then its one use. */
	BLOB_ENCODING = 5,
	BODY_START =
		DEFINE_ABBREV | 2 << 3 | 1 << 8 | 1 << 9 | BLOB_ENCODING << 18 | FIRST_ABBREV << 21,
	BODY_START_BITS = 24,

	/* The blob's length follows, in chunks of 5 bits and a sixth that says "more". */
	LENGTH_CHUNKS = 6,
	MAX_RECORD = (1 << 5 * LENGTH_CHUNKS) - 1
};

bool pgo_bitcode_write_unit(struct pgo_writer *w, struct pgo_bytes record, struct pgo_error *err)
{
	uint64_t start = BODY_START;

	if (record.size > MAX_RECORD)
		return pgo_fail(err, PGO_E_LIMIT, "the unit record is larger than 1 GiB");
	for (unsigned i = 0; i < LENGTH_CHUNKS; i++) {
		uint64_t chunk = (record.size >> 5 * i & 0x1f) | (i + 1 < LENGTH_CHUNKS ? 0x20 : 0);

		start |= chunk << (BODY_START_BITS + 6 * i);
	}
	pgo_write_uint(w, BLOCK_START, WORD);
	pgo_write_uint(w, pgo_divide_up(sizeof(start) + record.size, WORD) + 1, WORD);
	pgo_write_uint(w, start, sizeof(start));
	pgo_write_bytes(w, record.data, record.size);
	pgo_write_padding(w, WORD);
	pgo_write_uint(w, END_BLOCK, WORD);
	if (w->failed)
		return pgo_fail_nomem(err);
	return true;
}

/* The padding and END_BLOCK are zeros, which pgo_units_decode steps over. */
static bool read_block(struct pgo_bytes body, struct pgo_units *units, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(body, false, err);
	struct pgo_bytes record;
	uint64_t start;

	return pgo_read_uint(&c, "abbreviation", sizeof(start), &start) &&
	       pgo_read_bytes(&c, "blob", pgo_cursor_left(&c), &record) &&
	       pgo_units_decode(record, units, err);
}

bool pgo_bitcode_units(struct pgo_bytes bitcode, struct pgo_units *units, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(bitcode, false, err);

	if (!pgo_seek(&c, "bitcode magic", strlen(PGO_BITCODE_MAGIC)))
		return false;
	/* Like LLVM, take a few bytes after the last block for an archive's padding. */
	while (pgo_cursor_left(&c) > (size_t)2 * WORD) {
		uint64_t start, words;
		struct pgo_bytes body;

		if (!pgo_read_uint(&c, "bitcode block", WORD, &start))
			return false;
		if ((start & TOP_LEVEL_MASK) != ENTER_SUBBLOCK)
			break;
		if (!pgo_read_uint(&c, "bitcode block length", WORD, &words) ||
		    !pgo_read_bytes(&c, "bitcode block", words * WORD, &body))
			return false;
		if (start == BLOCK_START && !read_block(body, units, err))
			return pgo_fail_within(err, "unit record");
	}
	return true;
}
