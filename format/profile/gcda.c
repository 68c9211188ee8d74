/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The file is made of 32-bit words. A header is followed by records, each a tag, a length in bytes
 * and the data, and then by a tag of 0. A function's record is followed by those of its counters.
 */
#include "profile/gcda.h"

#include <inttypes.h>

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/mapping.h"

#define BIG_ENDIAN_MAGIC "gcda"
#define LITTLE_ENDIAN_MAGIC "adcg"

#define TAG_FUNCTION 0x01000000u
#define TAG_ARCS 0x01a10000u
#define TAG_SUMMARY 0xa1000000u
/* The other kinds of counter have the tags that follow TAG_ARCS. */
#define TAG_KIND_MASK 0xff000000u

enum {
	WORD = 4,
	COUNTER_SIZE = 2 * WORD,
	OLDEST_GCC = 12, /* the first to give lengths in bytes */
	NEWEST_GCC = 16
};

struct reader {
	struct pgo_cursor file;
	struct pgo_gcda *gcda;
	bool awaits_arcs; /* the last function has had none yet */
};

bool pgo_gcda_has_magic(struct pgo_bytes start)
{
	return pgo_bytes_start_with(start, BIG_ENDIAN_MAGIC) ||
	       pgo_bytes_start_with(start, LITTLE_ENDIAN_MAGIC);
}

static bool read_word(struct pgo_cursor *c, const char *field, uint32_t *ret)
{
	uint64_t word;

	if (!pgo_read_uint(c, field, WORD, &word))
		return false;
	*ret = (uint32_t)word;
	return true;
}

/* The version is four characters: "B22*" is GCC 12.2. */
static bool read_version(struct pgo_cursor *c, struct pgo_gcda *gcda)
{
	uint32_t word;

	if (!read_word(c, "version", &word))
		return false;

	unsigned tens = (word >> 24) - 'A', units = (word >> 16 & 0xff) - '0';

	if (tens >= 26 || units >= 10)
		return pgo_fail_field(c->err, PGO_E_FORMAT, WORD, "version",
				      "0x%" PRIx32 " is not that of a profile from "
				      "GCC's -fprofile-generate",
				      word);
	gcda->gcc_major = 10 * tens + units;
	gcda->gcc_minor = (uint8_t)((word >> 8) - '0');
	if (gcda->gcc_major < OLDEST_GCC || gcda->gcc_major > NEWEST_GCC)
		return pgo_fail(c->err, PGO_E_VERSION,
				"is in the format of GCC %u, but this pgometa reads those of "
				"GCC %d to %d",
				gcda->gcc_major, OLDEST_GCC, NEWEST_GCC);
	return true;
}

static bool read_header(struct pgo_cursor *c, struct pgo_gcda *gcda)
{
	uint32_t unused;

	if (!c->size)
		return pgo_fail(c->err, PGO_E_FORMAT, "is empty");
	if (!pgo_gcda_has_magic((struct pgo_bytes){ c->data, c->size }))
		return pgo_fail(c->err, PGO_E_FORMAT, "is not a .gcda file");
	return pgo_seek(c, "magic number", WORD) && read_version(c, gcda) &&
	       read_word(c, "stamp", &unused) && read_word(c, "checksum", &unused);
}

static bool read_function(struct reader *reader, struct pgo_cursor *data)
{
	struct pgo_gcda_function function = { 0 };
	uint32_t unused;

	/* An empty record stands for a function that the linker took from another object. */
	reader->awaits_arcs = pgo_cursor_left(data) > 0;
	if (!reader->awaits_arcs)
		return true;
	if (!read_word(data, "function ident", &function.ident) ||
	    !read_word(data, "line checksum", &unused) ||
	    !read_word(data, "control-flow checksum", &function.cfg_checksum))
		return false;
	if (!pgo_vec_push(&reader->gcda->functions, function))
		return pgo_fail_nomem(data->err);
	return true;
}

/* `size` counts the counters that are left out of `data` because all are 0. */
static bool read_arcs(struct reader *reader, struct pgo_cursor *data, uint32_t size)
{
	struct pgo_gcda *gcda = reader->gcda;

	if (!reader->awaits_arcs)
		return pgo_fail_field(data->err, PGO_E_MALFORMED, data->at, "arc counters",
				      "belong to no function");
	if (size % COUNTER_SIZE)
		return pgo_fail_field(data->err, PGO_E_MALFORMED, data->at - WORD, "record length",
				      "%" PRIu32 " is not a multiple of 8", size);

	struct pgo_gcda_function *function = &gcda->functions.items[gcda->functions.count - 1];

	reader->awaits_arcs = false;
	function->counters = size / COUNTER_SIZE;
	for (uint32_t low, high; pgo_cursor_left(data);) {
		if (!read_word(data, "counter", &low) || !read_word(data, "counter", &high))
			return false;

		uint64_t count = (uint64_t)high << 32 | low;

		function->weight = pgo_add_sat(function->weight, count);
		function->max_count = PGO_MAX(function->max_count, count);
	}
	gcda->counters += function->counters;
	gcda->total = pgo_add_sat(gcda->total, function->weight);
	gcda->max_count = PGO_MAX(gcda->max_count, function->max_count);
	return true;
}

static bool read_record(struct reader *reader, uint32_t tag)
{
	struct pgo_cursor *file = &reader->file;
	struct pgo_bytes body;
	uint32_t length;

	if (!read_word(file, "record length", &length))
		return false;

	/* Counters that are all 0 have a negative length and no data. */
	bool is_counters = tag >= TAG_ARCS && (tag & TAG_KIND_MASK) == TAG_FUNCTION;
	bool all_zero = is_counters && length > INT32_MAX;
	struct pgo_cursor data = *file;

	if (!pgo_read_bytes(file, "record", all_zero ? 0 : length, &body))
		return false;
	data.size = file->at;
	switch (tag) {
	case TAG_SUMMARY:
		return read_word(&data, "run count", &reader->gcda->runs) &&
		       read_word(&data, "sum of largest counters", &reader->gcda->sum_max);
	case TAG_FUNCTION:
		return read_function(reader, &data);
	case TAG_ARCS:
		return read_arcs(reader, &data, all_zero ? -length : length);
	default:
		return true;
	}
}

static bool read_records(struct reader *reader)
{
	for (uint32_t tag; read_word(&reader->file, "record tag", &tag);) {
		if (!tag)
			return true;
		if (!read_record(reader, tag))
			return false;
	}
	return false;
}

bool pgo_gcda_init(struct pgo_gcda *gcda, struct pgo_bytes bytes, struct pgo_error *err)
{
	bool big_endian = pgo_bytes_start_with(bytes, BIG_ENDIAN_MAGIC);
	struct reader reader = { .file = pgo_cursor_over(bytes, big_endian, err), .gcda = gcda };

	*gcda = (struct pgo_gcda){ 0 };
	if (!read_header(&reader.file, gcda) || !read_records(&reader)) {
		pgo_gcda_deinit(gcda);
		return false;
	}
	return true;
}

bool pgo_gcda_read(struct pgo_gcda *gcda, const char *path, struct pgo_error *err)
{
	struct pgo_bytes mapping;

	*gcda = (struct pgo_gcda){ 0 };
	if (!pgo_mapping_open(path, &mapping, err))
		return false;

	bool ok = pgo_gcda_init(gcda, mapping, err);

	pgo_mapping_deinit(&mapping);
	return ok;
}

void pgo_gcda_deinit(struct pgo_gcda *gcda)
{
	pgo_vec_deinit(&gcda->functions);
	*gcda = (struct pgo_gcda){ 0 };
}
