/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/cutoffs.h"

#include "output/table.h"
#include "support/memory.h"

#define COLUMNS(whole, parts) \
	{ { "cutoff" }, { NULL, whole }, { "counts", parts }, { "min_count", "LEAST COUNT" } }

void cutoffs_print(struct doc *doc, const struct pgo_summary *summary, size_t count,
		   enum cutoff_kind kind)
{
	static const struct {
		const char *parts, *whole;
		struct column columns[4];
	} wordings[] = {
		[CUTOFFS_OF_BLOCKS] = { "blocks", "executions", COLUMNS("EXECUTIONS", "BLOCKS") },
		[CUTOFFS_OF_LINES] = { "lines", "samples", COLUMNS("SAMPLES", "LINES") },
	};
	struct table table;

	if (count)
		doc_heading(doc, "The fewest %s that make up each share of the %s:",
			    wordings[kind].parts, wordings[kind].whole);
	TABLE_BEGIN(&table, doc, "cutoffs", wordings[kind].columns);
	for (size_t i = 0; i < count; i++) {
		const struct pgo_cutoff *cutoff = &summary->cutoffs[i];
		char *percent = memory_printf("%g%%", 100.0 * cutoff->cutoff / PGO_CUTOFF_SCALE);

		TABLE_ROW(&table, cell_number(cutoff->cutoff), cell_text(percent),
			  cell_number(cutoff->counts), cell_number(cutoff->min_count));
		free(percent);
	}
	table_end(&table);
}
