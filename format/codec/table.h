/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The tables of .pgometa: rows of unsigned integers, each column as wide as its largest value.
 * The widths are stored, so a reader can step over columns that it does not know.
 */
#ifndef PGOMETA_CODEC_TABLE_H
#define PGOMETA_CODEC_TABLE_H

#include <pgometa/layout.h>

#include "base/cursor.h"
#include "base/writer.h"

/* No table that we know has more columns. */
#define PGO_MAX_COLUMNS 24

/* The chunk that holds each table. */
extern const char *const pgo_table_tags[PGO_TABLE_COUNT];

/* A view of stored bytes. A zeroed table has no rows. */
struct pgo_table {
	struct pgo_bytes records;
	size_t offset; /* of the records in their section */
	uint32_t rows;
	uint32_t record_size;
	uint32_t columns;		 /* that are stored, up to PGO_MAX_COLUMNS */
	uint8_t widths[PGO_MAX_COLUMNS]; /* 0 for a column that is not stored */
};

/* Reads a table's header and steps over its records. */
bool pgo_table_open(struct pgo_cursor *c, struct pgo_table *ret);

/* The first `count` columns of a row that exists. A column that is not stored reads as 0. */
PGO_INLINE void pgo_table_values(const struct pgo_table *table, uint32_t row, uint64_t *ret,
				 size_t count)
{
	/* pgo_table_open saw that every record is whole. */
	size_t at = (size_t)row * table->record_size;

	for (size_t i = 0; i < count; at += table->widths[i++]) {
		uint64_t value = 0;

		/* A whole word is quicker to read than a part of one. */
		if (table->records.size - at >= sizeof(value))
			memcpy(&value, table->records.data + at, sizeof(value));
		else
			memcpy(&value, table->records.data + at, table->widths[i]);
		ret[i] = le64toh(value) & (uint64_t)(((pgo_u128)1 << (8 * table->widths[i])) - 1);
	}
}

/* All columns. Any row past the end reads as 0 too. */
void pgo_table_row(const struct pgo_table *table, uint32_t row, uint64_t ret[PGO_MAX_COLUMNS]);

/* `values` holds the rows one after the other. */
void pgo_table_write(struct pgo_writer *w, const uint64_t *values, uint32_t rows, size_t columns);

#endif
