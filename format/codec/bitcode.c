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

	STRTAB_BLOCK = 23,
	SYMTAB_BLOCK = 25,

	/* An abbreviation of two operands, the literal 1 and a blob; then its one use. */
	BLOB_ENCODING = 5,
	BODY_START =
		DEFINE_ABBREV | 2 << 3 | 1 << 8 | 1 << 9 | BLOB_ENCODING << 18 | FIRST_ABBREV << 21,
	BODY_START_BITS = 24,

	/* The blob's length follows, in chunks of 5 bits and a sixth that says "more". */
	LENGTH_CHUNKS = 6,
	MAX_RECORD = (1 << 5 * LENGTH_CHUNKS) - 1
};

/* The first word of a top-level block that holds one blob. */
static uint32_t block_start(uint32_t id)
{
	return ENTER_SUBBLOCK | id << 2 | ID_WIDTH << 10;
}

bool pgo_bitcode_write_unit(struct pgo_writer *w, struct pgo_bytes record, struct pgo_error *err)
{
	uint64_t start = BODY_START;

	if (record.size > MAX_RECORD)
		return pgo_fail(err, PGO_E_LIMIT, "the unit record is larger than 1 GiB");
	for (unsigned i = 0; i < LENGTH_CHUNKS; i++) {
		uint64_t chunk = (record.size >> 5 * i & 0x1f) | (i + 1 < LENGTH_CHUNKS ? 0x20 : 0);

		start |= chunk << (BODY_START_BITS + 6 * i);
	}
	pgo_write_uint(w, block_start(PGO_UNIT_BITCODE_BLOCK), WORD);
	pgo_write_uint(w, pgo_divide_up(sizeof(start) + record.size, WORD) + 1, WORD);
	pgo_write_uint(w, start, sizeof(start));
	pgo_write_bytes(w, record.data, record.size);
	pgo_write_padding(w, WORD);
	pgo_write_uint(w, END_BLOCK, WORD);
	if (w->failed)
		return pgo_fail_nomem(err);
	return true;
}

static bool read_blob(struct pgo_bytes body, struct pgo_bytes *ret, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(body, false, err);
	uint64_t start, size = 0, chunk = 0x20;
	unsigned chunks = 0;

	if (!pgo_read_uint(&c, "abbreviation", sizeof(start), &start))
		return false;
	for (; (chunk & 0x20) && chunks < LENGTH_CHUNKS; chunks++) {
		chunk = start >> (BODY_START_BITS + 6 * chunks);
		size |= (chunk & 0x1f) << 5 * chunks;
	}
	c.at = chunks == 1 ? WORD : 2 * WORD;
	return pgo_read_bytes(&c, "blob", size, ret);
}

/* Moves past the next block with that ID, and gives its blob. A cursor at 0 is at the start. */
static enum pgo_step next_blob(struct pgo_cursor *c, uint32_t id, struct pgo_bytes *ret)
{
	if (!c->at && !pgo_seek(c, "bitcode magic", strlen(PGO_BITCODE_MAGIC)))
		return PGO_STEP_ERROR;
	/* Like LLVM, take a few bytes after the last block for an archive's padding. */
	while (pgo_cursor_left(c) > (size_t)2 * WORD) {
		uint64_t start, words;
		struct pgo_bytes body;

		if (!pgo_read_uint(c, "bitcode block", WORD, &start))
			return PGO_STEP_ERROR;
		if ((start & TOP_LEVEL_MASK) != ENTER_SUBBLOCK)
			break;
		if (!pgo_read_uint(c, "bitcode block length", WORD, &words) ||
		    !pgo_read_bytes(c, "bitcode block", words * WORD, &body))
			return PGO_STEP_ERROR;
		if (start == block_start(id))
			return read_blob(body, ret, c->err) ? PGO_STEP_ITEM : PGO_STEP_ERROR;
	}
	return PGO_STEP_END;
}

bool pgo_bitcode_units(struct pgo_bytes bitcode, struct pgo_units *units, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(bitcode, false, err);
	struct pgo_bytes record;
	enum pgo_step step;

	while ((step = next_blob(&c, PGO_UNIT_BITCODE_BLOCK, &record)) == PGO_STEP_ITEM)
		if (!pgo_units_decode(record, units, err))
			return pgo_fail_within(err, "unit record");
	return step == PGO_STEP_END;
}

/* The symbol table is made of words. A range or a string is an offset and a number of items. */
enum {
	SYMBOLS_RANGE_AT = 7 * WORD,
	SOURCE_NAME_AT = 13 * WORD,
	SYMBOL_SIZE = 6 * WORD,
	SYMBOL_FLAGS_AT = 5 * WORD,

	SYMBOL_UNDEFINED = 1 << 3,
	SYMBOL_WEAK = 1 << 4,
	SYMBOL_GLOBAL = 1 << 10,
	SYMBOL_EXECUTABLE = 1 << 13
};

static bool read_range(struct pgo_cursor *c, const char *field, struct pgo_bytes within,
		       size_t item_size, struct pgo_bytes *ret)
{
	struct pgo_cursor items = pgo_cursor_over(within, false, c->err);
	uint64_t offset, count;

	return pgo_read_uint(c, field, WORD, &offset) && pgo_read_uint(c, field, WORD, &count) &&
	       pgo_seek(&items, field, offset) &&
	       pgo_read_bytes(&items, field, count * item_size, ret);
}

bool pgo_bitcode_symbols_open(struct pgo_bytes bitcode, struct pgo_bitcode_symbols *ret,
			      struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(bitcode, false, err);
	struct pgo_bytes table;

	*ret = (struct pgo_bitcode_symbols){ 0 };

	enum pgo_step step = next_blob(&c, SYMTAB_BLOCK, &table);

	if (step == PGO_STEP_ITEM)
		step = next_blob(&c, STRTAB_BLOCK, &ret->names);
	if (step != PGO_STEP_ITEM)
		return step == PGO_STEP_END;
	c = pgo_cursor_over(table, false, err);
	if (!pgo_seek(&c, "symbols", SYMBOLS_RANGE_AT) ||
	    !read_range(&c, "symbols", table, SYMBOL_SIZE, &ret->symbols) ||
	    !pgo_seek(&c, "source name", SOURCE_NAME_AT) ||
	    !read_range(&c, "source name", ret->names, 1, &ret->source))
		return false;
	ret->count = ret->symbols.size / SYMBOL_SIZE;
	return true;
}

bool pgo_bitcode_symbol(const struct pgo_bitcode_symbols *symbols, size_t index,
			struct pgo_bitcode_symbol *ret, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(symbols->symbols, false, err);
	uint64_t flags;

	if (!pgo_seek(&c, "symbol", index * SYMBOL_SIZE) ||
	    !read_range(&c, "symbol name", symbols->names, 1, &ret->name) ||
	    !pgo_seek(&c, "symbol", index * SYMBOL_SIZE + SYMBOL_FLAGS_AT) ||
	    !pgo_read_uint(&c, "symbol flags", WORD, &flags))
		return false;
	ret->defined = !(flags & SYMBOL_UNDEFINED);
	ret->function = flags & SYMBOL_EXECUTABLE;
	ret->global = flags & SYMBOL_GLOBAL;
	ret->weak = flags & SYMBOL_WEAK;
	return true;
}
