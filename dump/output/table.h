/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table described once and streamed as text, JSON, CSV or Markdown. */
#ifndef PGOMETA_OUTPUT_TABLE_H
#define PGOMETA_OUTPUT_TABLE_H

#include "base/arena.h"
#include "base/vec.h"
#include "output/doc.h"

enum alignment {
	ALIGN_RIGHT,
	ALIGN_LEFT,
	/* As ALIGN_LEFT; in text, a very long value is cut short unless the document is wide. */
	ALIGN_NAME
};

struct column {
	const char *key;   /* in JSON and CSV; NULL leaves the column out of them */
	const char *title; /* for people; likewise */
	enum alignment alignment;
};

#define MAX_COLUMNS 32

struct table {
	struct doc *doc;
	const struct column *columns;
	size_t column_count;
	size_t rows;

	/* Text holds back a batch of rows, to size the columns by them. */
	size_t widths[MAX_COLUMNS];
	PGO_VEC(const char *) held;
	struct pgo_arena arena;
};

/* `key` names the JSON array. People see nothing of a table without rows. */
void table_begin(struct table *table, struct doc *doc, const char *key,
		 const struct column *columns, size_t column_count);
/* One cell for each column. */
void table_row(struct table *table, const struct cell *cells, size_t count);
/* As table_row, but leaves the row's JSON object open for more members; see doc_end_object. */
void table_open_row(struct table *table, const struct cell *cells, size_t count);
void table_end(struct table *table);

#define TABLE_BEGIN(table, doc, key, columns) \
	table_begin(table, doc, key, columns, PGO_LENGTH(columns))
#define CELLS(...) \
	(const struct cell[]){ __VA_ARGS__ }, PGO_LENGTH(((const struct cell[]){ __VA_ARGS__ }))
#define TABLE_ROW(table, ...) table_row(table, CELLS(__VA_ARGS__))

#endif
