/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Decodes a DWARF line table, versions 2 to 5. libdw cannot: it keeps 24 bits of a discriminator
 * and rejects a table with more, file names and all. Every build with pseudo probes has such
 * values, and so has every one in which the last flow-sensitive pass found work.
 */
#ifndef PGOMETA_BINARY_LINE_TABLE_H
#define PGOMETA_BINARY_LINE_TABLE_H

#include "base/names.h"
#include "binary/source_map.h"

struct line_sections {
	struct pgo_bytes lines, line_strings, strings;
	bool big_endian;
};

struct line_table {
	/* By the number that rows and DW_AT_call_file use. */
	PGO_VEC(const char *) files;
	/* In the table's own order, without scopes. */
	source_rows rows;
	/* Each sequence's code. Its owner is the index of its first row. */
	source_ranges sequences;
	size_t size; /* in the section */
};

/* Paths are made absolute with `directory`, which may be NULL, and are kept in `paths`. */
bool line_table_read(const struct line_sections *sections, uint64_t offset, const char *directory,
		     struct pgo_names *paths, struct line_table *ret, struct pgo_error *err);
/* Also after a failure. */
void line_table_deinit(struct line_table *table);

static inline const char *line_table_file(const struct line_table *table, uint64_t number)
{
	return number < table->files.count ? table->files.items[number] : NULL;
}

#endif
