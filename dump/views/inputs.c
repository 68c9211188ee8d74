/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/inputs.h"

#include "output/table.h"

static const struct column columns[] = {
	{ "name" },
	{ "status", "STATUS", ALIGN_LEFT },
	{ "functions", "FUNCTIONS" },
	{ "functions_ran", "RAN" },
	{ "functions_cold", "COLD" },
	{ "functions_unprofiled", "NO PROFILE" },
	{ "code_bytes", "BYTES" },
	{ "producer" },
	{ NULL, "INPUT", ALIGN_LEFT },
};

static void add_row(struct table *table, const struct pgo_input *input)
{
	const uint64_t *functions = input->coverage.functions;
	uint64_t all = pgo_coverage_sum(functions);
	bool counted = all && input->status != PGO_STATUS_NO_METADATA;

	TABLE_ROW(table, cell_text(input->name), cell_text(pgo_status_name(input->status)),
		  all ? cell_number(all) : cell_none(),
		  counted ? cell_number(functions[PGO_PROFILE_RAN]) : cell_none(),
		  counted ? cell_number(functions[PGO_PROFILE_COLD]) : cell_none(),
		  counted ? cell_number(functions[PGO_PROFILE_NONE]) : cell_none(),
		  cell_number(input->code_bytes), cell_text(input->producer),
		  cell_text(input->name));
}

void inputs_print(struct doc *doc, const struct binary *binary)
{
	const struct pgo_inventory *inventory = binary->inventory;
	struct table table;

	doc_heading(doc, "Inputs:");
	if (inventory->source == PGO_SOURCE_MAP)
		doc_line(doc, "  unknown: only a link through pgometa keeps them");
	else if (inventory->source == PGO_SOURCE_NOTE)
		doc_line(doc, "  unknown: they are in the debug file");
	TABLE_BEGIN(&table, doc, "inputs", columns);
	for (size_t i = 0; i < inventory->inputs.count; i++)
		add_row(&table, &inventory->inputs.items[i]);
	table_end(&table);
}

void inputs_print_lacking(struct doc *doc, const struct binary *binary, size_t limit)
{
	const struct pgo_inventory *inventory = binary->inventory;
	struct table table;
	size_t seen = 0;

	TABLE_BEGIN(&table, doc, "lacking_inputs", columns);
	for (size_t i = 0; i < inventory->inputs.count; i++) {
		if (!pgo_status_is_lacking(inventory->inputs.items[i].status) || seen++ >= limit)
			continue;
		if (seen == 1)
			doc_heading(doc, "Inputs that lack the profile:");
		add_row(&table, &inventory->inputs.items[i]);
	}
	table_end(&table);
	if (seen > limit)
		doc_line(doc, "  and %s more; --inputs lists them all", SHOW_NUMBER(seen - limit));
}
