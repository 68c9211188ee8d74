/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/chunks.h"

#include <inttypes.h>

#include "base/hash.h"

enum {
	MAGIC_SIZE = PGO_HEADER_CHECKSUM - PGO_HEADER_MAGIC
};

void pgo_chunk_writer_init(struct pgo_chunk_writer *cw, struct pgo_writer *w, const char *magic)
{
	*cw = (struct pgo_chunk_writer){ .w = w };
	pgo_write_bytes(w, magic, MAGIC_SIZE);
	pgo_write_uint(w, 0, 8);
	pgo_write_uint(w, PGO_META_VERSION, 4);
	pgo_write_uint(w, PGO_HEADER_SIZE, 4);
	pgo_write_uint(w, 0, 8);
	pgo_write_uint(&cw->strings, 0, 1);
}

void pgo_chunk_writer_deinit(struct pgo_chunk_writer *cw)
{
	pgo_writer_deinit(&cw->strings);
	pgo_names_deinit(&cw->known);
	pgo_vec_deinit(&cw->offsets);
	pgo_vec_deinit(&cw->values);
}

uint64_t pgo_chunk_string(struct pgo_chunk_writer *cw, const char *text)
{
	if (!text || !*text || cw->failed)
		return 0;

	size_t length = strlen(text);
	uint32_t number = pgo_names_add(&cw->known, text, length);

	if (number < cw->offsets.count)
		return cw->offsets.items[number];

	uint64_t offset = cw->strings.bytes.count;

	cw->failed = number == PGO_NO_INDEX || !pgo_vec_push(&cw->offsets, offset);
	pgo_write_bytes(&cw->strings, text, length + 1);
	return offset;
}

uint64_t pgo_chunk_new_string(struct pgo_chunk_writer *cw, const char *text)
{
	uint64_t offset = cw->strings.bytes.count;

	if (!text || !*text)
		return 0;
	pgo_write_bytes(&cw->strings, text, strlen(text) + 1);
	return offset;
}

/* Returns where the payload starts, for end_chunk. */
static size_t begin_chunk(struct pgo_writer *w, const char *tag)
{
	pgo_write_bytes(w, tag, PGO_CHUNK_TAG_SIZE);
	pgo_write_uint(w, 0, 4);
	pgo_write_uint(w, 0, 8);
	return w->bytes.count;
}

static void end_chunk(struct pgo_writer *w, size_t payload)
{
	pgo_patch_uint(w, payload - 8, w->bytes.count - payload, 8);
}

uint64_t *pgo_chunk_rows(struct pgo_chunk_writer *cw, size_t rows, size_t columns)
{
	if (pgo_vec_reserve(&cw->values, rows * columns + 1))
		return cw->values.items;
	cw->failed = true;
	return NULL;
}

void pgo_chunk_write_table(struct pgo_chunk_writer *cw, const char *tag, size_t rows,
			   size_t columns)
{
	size_t payload = begin_chunk(cw->w, tag);

	pgo_table_write(cw->w, cw->values.items, (uint32_t)rows, columns);
	end_chunk(cw->w, payload);
}

bool pgo_chunk_writer_finish(struct pgo_chunk_writer *cw, struct pgo_error *err)
{
	struct pgo_writer *w = cw->w;
	size_t payload = begin_chunk(w, PGO_CHUNK_STRINGS);

	pgo_write_bytes(w, cw->strings.bytes.items, cw->strings.bytes.count);
	end_chunk(w, payload);
	if (cw->failed || cw->strings.failed || w->failed)
		return pgo_fail_nomem(err);
	pgo_patch_uint(w, PGO_HEADER_TOTAL_SIZE, w->bytes.count, 8);
	pgo_patch_uint(w, PGO_HEADER_CHECKSUM,
		       pgo_hash(w->bytes.items + PGO_HEADER_VERSION,
				w->bytes.count - PGO_HEADER_VERSION, 0),
		       8);
	return true;
}

bool pgo_read_version(struct pgo_cursor *c)
{
	uint64_t version;

	if (!pgo_read_uint(c, "version", 4, &version))
		return false;
	if (version == PGO_META_VERSION)
		return true;
	return pgo_fail_field(c->err, version ? PGO_E_VERSION : PGO_E_MALFORMED, c->at - 4,
			      "version", "%" PRIu64 " is not %d, the version that we read", version,
			      PGO_META_VERSION);
}

static bool read_header(struct pgo_cursor *c, const char *expected_magic, struct pgo_chunks *ret)
{
	struct pgo_bytes magic;
	uint64_t chunks, size;

	if (!pgo_read_bytes(c, "magic", MAGIC_SIZE, &magic))
		return false;
	if (memcmp(magic.data, expected_magic, magic.size) != 0)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, PGO_HEADER_MAGIC, "magic",
				      "it is not \"%s\"", expected_magic);
	if (!pgo_read_uint(c, "checksum", 8, &ret->checksum) || !pgo_read_version(c) ||
	    !pgo_read_uint(c, "first chunk", 4, &chunks) ||
	    !pgo_read_uint(c, "total size", 8, &size))
		return false;
	if (size > c->size)
		return pgo_fail_field(c->err, PGO_E_TRUNCATED, PGO_HEADER_TOTAL_SIZE, "total size",
				      "%" PRIu64 " bytes, but the section has %zu", size, c->size);
	ret->size = c->size = (size_t)size;
	if (chunks < PGO_HEADER_SIZE)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, PGO_HEADER_CHUNKS, "first chunk",
				      "it lies inside the header");
	return pgo_seek(c, "first chunk", chunks);
}

static bool read_chunk(struct pgo_cursor *c, const struct pgo_chunk_layout *layout,
		       struct pgo_chunks *ret, struct pgo_table *tables)
{
	struct pgo_bytes tag, payload;
	uint64_t flags, size;
	size_t start = c->at;

	if (!pgo_read_bytes(c, "chunk tag", PGO_CHUNK_TAG_SIZE, &tag) ||
	    !pgo_read_uint(c, "chunk flags", 4, &flags) ||
	    !pgo_read_uint(c, "chunk size", 8, &size) ||
	    !pgo_read_bytes(c, "chunk", size, &payload))
		return false;

	struct pgo_cursor inside = { c->data, c->at, c->at - payload.size, false, c->err };

	for (size_t i = 0; i < layout->table_count; i++)
		if (memcmp(tag.data, layout->tags[i], tag.size) == 0)
			return pgo_table_open(&inside, &tables[i]);
	if (memcmp(tag.data, PGO_CHUNK_STRINGS, tag.size) == 0) {
		/* With a NUL at the end, every offset in the chunk starts a whole string. */
		const char *last;

		ret->strings = payload;
		inside.at += payload.size ? payload.size - 1 : 0;
		return pgo_read_string(&inside, "strings", &last);
	}
	if (flags & PGO_CHUNK_ESSENTIAL)
		return pgo_fail_field(c->err, PGO_E_VERSION, start, "chunk tag",
				      "\"%.4s\" is essential, and newer than this reader",
				      tag.data);
	return true;
}

bool pgo_chunks_open(struct pgo_bytes bytes, const struct pgo_chunk_layout *layout,
		     struct pgo_chunks *ret, struct pgo_table *tables, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(bytes, false, err);

	*ret = (struct pgo_chunks){ 0 };
	if (!read_header(&c, layout->magic, ret))
		return false;
	while (pgo_cursor_left(&c))
		if (!read_chunk(&c, layout, ret, tables))
			return false;
	return true;
}

bool pgo_checksum_verify(struct pgo_bytes bytes, size_t end, uint64_t checksum,
			 struct pgo_error *err)
{
	if (pgo_hash(bytes.data + end, bytes.size - end, 0) == checksum)
		return true;
	return pgo_fail_field(err, PGO_E_MALFORMED, end - sizeof(checksum), "checksum",
			      "it does not match the contents");
}

void pgo_row_fetch(struct pgo_row *row, const struct pgo_table *table, uint32_t number,
		   struct pgo_bytes strings, struct pgo_error *err)
{
	row->strings = strings;
	row->offset = table->offset + (size_t)number * table->record_size;
	row->err = err;
	pgo_table_row(table, number, row->values);
}

bool pgo_row_string(const struct pgo_row *row, size_t column, const char *absent, const char **ret)
{
	uint64_t offset = row->values[column];

	if (offset && offset >= row->strings.size)
		return pgo_fail_field(row->err, PGO_E_MALFORMED, row->offset, "string",
				      "0x%" PRIx64 " is past the end of the strings", offset);
	*ret = offset ? (const char *)row->strings.data + offset : absent;
	return true;
}
