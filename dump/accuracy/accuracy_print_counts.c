/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A row for each block and edge: two arrays in JSON, one table in CSV. */
#include "accuracy/accuracy_print_parts.h"
#include "output/table.h"

static const struct column block_columns[] = {
	{ "function" }, { "block" }, { "address" }, { "size" }, { "estimate" }, { "true_count" },
};

static const struct column edge_columns[] = {
	{ "function" },	   { "block" },	   { "address" },    { "successor" },
	{ "probability" }, { "estimate" }, { "true_count" }, { "true_probability" },
};

static const struct column csv_columns[] = {
	{ "kind" },	   { "function" },	   { "block" },	   { "address" },
	{ "size" },	   { "successor" },	   { "estimate" }, { "true_count" },
	{ "probability" }, { "true_probability" },
};

/* Where no function has a count, 0 stands for "no profile". */
static struct cell cell_estimate(const struct cfg *cfg, double estimate)
{
	return cfg->believed.total ? cell_real(estimate) : cell_unknown();
}

static void add_block(struct table *table, const struct accuracy *accuracy, uint32_t index)
{
	const struct cfg *cfg = accuracy->cfg;
	const struct cfg_block *block = &cfg->blocks.items[index];
	struct cell function = cell_symbol(cfg_function_of(cfg, index)->name);
	struct cell estimate = cell_estimate(cfg, block->estimate);
	struct cell count = cell_count(accuracy->observed->flow.blocks[index]);

	if (table->columns == csv_columns)
		TABLE_ROW(table, cell_text("block"), function, cell_id(block->id),
			  cell_hex(block->address), cell_number(block->size), cell_none(), estimate,
			  count, cell_none(), cell_none());
	else
		TABLE_ROW(table, function, cell_id(block->id), cell_hex(block->address),
			  cell_number(block->size), estimate, count);
}

static void add_edges(struct table *table, const struct accuracy *accuracy, uint32_t index)
{
	const struct cfg *cfg = accuracy->cfg;
	const struct cfg_block *block = &cfg->blocks.items[index];
	struct cell function = cell_symbol(cfg_function_of(cfg, index)->name);
	double outflow = (double)flow_out_of(&accuracy->observed->flow, block).value;

	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++) {
		double probability = cfg->edges.items[e].probability;
		struct pgo_count count = accuracy->observed->flow.edges[e];
		struct cell successor = cell_id(cfg_successor_id(cfg, e));
		struct cell estimate = cell_estimate(cfg, block->estimate * probability);
		struct cell share = cell_real((double)count.value / outflow);

		if (table->columns == csv_columns)
			TABLE_ROW(table, cell_text("edge"), function, cell_id(block->id),
				  cell_hex(block->address), cell_none(), successor, estimate,
				  cell_count(count), cell_real(probability), share);
		else
			TABLE_ROW(table, function, cell_id(block->id), cell_hex(block->address),
				  successor, cell_real(probability), estimate, cell_count(count),
				  share);
	}
}

static void add_rows(struct table *table, const struct accuracy *accuracy, const bool *selected)
{
	for (uint32_t i = 0; i < accuracy->cfg->blocks.count; i++) {
		if (selected && !selected[accuracy->cfg->blocks.items[i].function])
			continue;
		if (table->columns != edge_columns)
			add_block(table, accuracy, i);
		if (table->columns != block_columns)
			add_edges(table, accuracy, i);
	}
	table_end(table);
}

void accuracy_print_counts(struct doc *doc, const struct accuracy *accuracy, const bool *selected)
{
	struct table table;

	if (doc->format == FORMAT_CSV) {
		TABLE_BEGIN(&table, doc, NULL, csv_columns);
		add_rows(&table, accuracy, selected);
		return;
	}
	TABLE_BEGIN(&table, doc, "blocks", block_columns);
	add_rows(&table, accuracy, selected);
	TABLE_BEGIN(&table, doc, "edges", edge_columns);
	add_rows(&table, accuracy, selected);
}
