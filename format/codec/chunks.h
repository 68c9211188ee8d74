/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What .pgometa and the unit record have in common: a header, tables and strings in chunks. */
#ifndef PGOMETA_CODEC_CHUNKS_H
#define PGOMETA_CODEC_CHUNKS_H

#include "base/names.h"
#include "codec/table.h"

/* Running out of memory is remembered, and reported by pgo_chunk_writer_finish. */
struct pgo_chunk_writer {
	struct pgo_writer *w;
	bool failed;

	struct pgo_writer strings;
	struct pgo_names known;
	PGO_VEC(uint64_t) offsets; /* of each known string */

	PGO_VEC(uint64_t) values; /* the rows of the table being written */
};

/* Writes the header to `w`, which must be empty. `magic` has seven characters. */
void pgo_chunk_writer_init(struct pgo_chunk_writer *cw, struct pgo_writer *w, const char *magic);
/* The value for a string column. Accepts NULL. */
uint64_t pgo_chunk_string(struct pgo_chunk_writer *cw, const char *text);
/* The same for a string that is unlikely to come again, which is stored without a search. */
uint64_t pgo_chunk_new_string(struct pgo_chunk_writer *cw, const char *text);
/* Room for the rows of the next table, one after the other; NULL if memory ran out. */
uint64_t *pgo_chunk_rows(struct pgo_chunk_writer *cw, size_t rows, size_t columns);
/* Writes the first `rows` of them. */
void pgo_chunk_write_table(struct pgo_chunk_writer *cw, const char *tag, size_t rows,
			   size_t columns);
/* Writes the strings, the size and the checksum. */
bool pgo_chunk_writer_finish(struct pgo_chunk_writer *cw, struct pgo_error *err);
void pgo_chunk_writer_deinit(struct pgo_chunk_writer *cw);

struct pgo_chunk_layout {
	const char *magic;
	const char *const *tags; /* of the tables */
	size_t table_count;
};

struct pgo_chunks {
	size_t size; /* as the header gives it; more bytes may follow */
	uint64_t checksum;
	struct pgo_bytes strings;
};

/* Opens each of the zeroed `tables` whose tag is found. Does not verify the checksum. */
bool pgo_chunks_open(struct pgo_bytes bytes, const struct pgo_chunk_layout *layout,
		     struct pgo_chunks *ret, struct pgo_table *tables, struct pgo_error *err);
/* Refuses any version but ours. */
bool pgo_read_version(struct pgo_cursor *c);
/* The checksum is stored just before `end`, and covers all that follows. */
bool pgo_checksum_verify(struct pgo_bytes bytes, size_t end, uint64_t checksum,
			 struct pgo_error *err);

/* One record, and what is needed to resolve its strings and to place an error. */
struct pgo_row {
	uint64_t values[PGO_MAX_COLUMNS];
	struct pgo_bytes strings;
	size_t offset;
	struct pgo_error *err;
};

void pgo_row_fetch(struct pgo_row *row, const struct pgo_table *table, uint32_t number,
		   struct pgo_bytes strings, struct pgo_error *err);
/* Sets *ret to `absent` if the column names no string. */
bool pgo_row_string(const struct pgo_row *row, size_t column, const char *absent, const char **ret);

/* A value added after this reader was written reads as 0, which claims nothing. */
static inline unsigned pgo_known_value(uint64_t value, unsigned last)
{
	return value <= last ? (unsigned)value : 0;
}

#endif
