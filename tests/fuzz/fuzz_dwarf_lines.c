/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A line table. The same bytes serve as the string sections to which its header refers. */
#include "binary/line_table.h"
#include "fuzz.h"

/* What the loader of a unit relies on: each sequence is made of adjoining rows, none empty. */
static void check_sequence(const struct line_table *table, struct source_range sequence)
{
	uint64_t reached = sequence.start;

	for (size_t i = sequence.owner; reached < sequence.end; i++) {
		if (i >= table->rows.count || table->rows.items[i].start != reached ||
		    table->rows.items[i].end <= reached)
			abort();
		reached = table->rows.items[i].end;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_bytes bytes = { data, size };
	/* A small table's length begins with a zero byte only if it is big-endian. */
	struct line_sections sections = { bytes, bytes, bytes, size && !data[0] };
	struct pgo_names paths = { 0 };
	struct line_table table;
	struct pgo_error err;

	if (line_table_read(&sections, 0, size % 2 ? "/home" : NULL, &paths, &table, &err))
		for (size_t i = 0; i < table.sequences.count; i++)
			check_sequence(&table, table.sequences.items[i]);
	line_table_deinit(&table);
	pgo_names_deinit(&paths);
	return 0;
}
