/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_print.h"

#include "output/cutoffs.h"
#include "output/table.h"
#include "samples/sample_formatter.h"
#include "samples/sample_summary.h"
#include "support/memory.h"
#include "support/text.h"

/* Deeper contexts state their depth, so that a line's length does not grow with it. */
enum {
	MAX_INDENT_DEPTH = 40
};

#define COUNT_COLUMNS                                                           \
	{ "inclusive", "INCLUSIVE" }, { "share", "SHARE" }, { "self", "SELF" }, \
		{ "entries", "ENTRIES" }
#define COUNT_CELLS(row, total)                                                                \
	cell_number((row)->inclusive), cell_share((double)(row)->inclusive / (double)(total)), \
		cell_number((row)->self), cell_count((row)->entries)

static const char *layout_of(const struct sample_profile *profile)
{
	if (profile->traits.context_sensitive)
		return "context-sensitive";
	FOR_EACH_CONTEXT (walk, &profile->tree.order, CONTEXT_ROOT, WALK_DOWN)
		if (sample_tree_node(&profile->tree, walk.node)->frame.inlined)
			return "nested";
	return "flat";
}

void sample_print_traits(struct doc *doc, const struct sample_profile *profile)
{
	const struct sample_traits *traits = &profile->traits;
	const char *layout = layout_of(profile);
	size_t records = profile->tree.records.count;

	doc_heading(doc, "A %s, %s-based%s%s%s sample profile of %s record%s", layout,
		    traits->probe_based ? "probe" : "line",
		    traits->flow_sensitive ? ", flow-sensitive" : "",
		    traits->preinlined ? ", pre-inlined" : "", traits->partial ? ", partial" : "",
		    SHOW_NUMBER(records), plural(records));
	doc_begin_object(doc, "profile");
	doc_field(doc, "layout", NULL, cell_text(layout));
	doc_field(doc, "probe_based", NULL, cell_bool(traits->probe_based));
	doc_field(doc, "flow_sensitive", NULL, cell_bool(traits->flow_sensitive));
	doc_field(doc, "preinlined", NULL, cell_bool(traits->preinlined));
	doc_field(doc, "partial", NULL, cell_bool(traits->partial));
	doc_field(doc, "records", NULL, cell_number(records));
	doc_field(doc, "listed_symbols", NULL, cell_number(profile->symbol_list.list.count));
	doc_end_object(doc);
}

static void print_one_summary(struct doc *doc, const char *key, const char *source,
			      const struct sample_summary *summary)
{
	const struct pgo_summary *lines = &summary->lines;

	doc_begin_object(doc, key);
	doc_field(doc, "source", NULL, cell_text(source));
	doc_field(doc, "functions", "Functions", cell_number(summary->functions));
	doc_field(doc, "max_function_count", "Largest entry count",
		  cell_number(summary->max_function_count));
	doc_field(doc, "counts", "Lines", cell_number(lines->counts));
	doc_field(doc, "total_count", "Sum of their counts", cell_number(lines->total));
	doc_field(doc, "max_count", "Largest count", cell_number(lines->max_count));
	doc_field(doc, "hot_threshold", "Hot at or above", cell_count(lines->hot_threshold));
	doc_field(doc, "cold_threshold", "Cold at or below", cell_count(lines->cold_threshold));
	cutoffs_print(doc, lines, summary->cutoff_count, CUTOFFS_OF_LINES);
	doc_end_object(doc);
}

void sample_print_summary(struct doc *doc, const struct sample_profile *profile)
{
	struct sample_summary computed = sample_summary_compute(profile);

	if (!profile->has_stored_summary) {
		doc_heading(doc, "Summary:");
		print_one_summary(doc, "summary", "computed", &computed);
		return;
	}
	doc_heading(doc, "Stored summary, which the compiler uses:");
	print_one_summary(doc, "summary", "stored", &profile->stored_summary);
	/* A second table in CSV would read as more rows of the first. */
	if (doc->format == FORMAT_CSV || sample_summary_equal(&computed, &profile->stored_summary))
		return;
	doc_heading(doc, "Recomputed from the records, the summary differs:");
	print_one_summary(doc, "recomputed_summary", "computed", &computed);
}

static int compare_texts(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void sample_print_symbol_list(struct doc *doc, const struct sample_profile *profile)
{
	static const struct column columns[] = { { "name", "NAME", ALIGN_NAME } };
	PGO_VEC(const char *) names = { 0 };
	struct table table;

	for (uint32_t i = 0; i < profile->symbol_list.list.count; i++)
		vec_push(&names, pgo_names_text(&profile->symbol_list, i));
	pgo_vec_sort(&names, compare_texts);
	doc_heading(doc, names.count ? "Functions of the profiled binary:"
				     : "The profile has no symbol list.");
	TABLE_BEGIN(&table, doc, "symbol_list", columns);
	for (size_t i = 0; i < names.count; i++)
		TABLE_ROW(&table, cell_symbol(names.items[i]));
	table_end(&table);
	pgo_vec_deinit(&names);
}

static void print_totals(struct doc *doc, const struct context_rows *rows)
{
	doc_field(doc, "total_samples", NULL, cell_number(rows->total));
	doc_field(doc, "pruned_contexts", NULL, cell_number(rows->pruned));
	if (rows->pruned)
		doc_line(doc, "  Contexts left out for their depth or share: %s",
			 SHOW_NUMBER(rows->pruned));
}

/* "    2.1: name", indented by depth. To be freed. */
static char *tree_label(const struct context_node *node, const char *name)
{
	char call[MAX_LOCATION_BYTES + sizeof(": ")] = "";
	int indent = 2 * ((int)PGO_MIN(node->depth, MAX_INDENT_DEPTH) - 1);
	const char *mark = node->frame.inlined ? " (inlined)" : "";

	if (node->parent != CONTEXT_ROOT)
		stpcpy(sample_formatter_location(call, node->frame.call), ": ");
	if (node->depth > MAX_INDENT_DEPTH)
		return memory_printf("%*s[depth %u] %s%s%s", indent, "", node->depth, call, name,
				     mark);
	return memory_printf("%*s%s%s%s", indent, "", call, name, mark);
}

void sample_print_tree(struct doc *doc, const struct sample_profile *profile,
		       const struct context_rows *rows)
{
	static const struct column columns[] = {
		{ "id" },	{ "parent" },  { "depth" },
		{ "function" }, { "offset" },  { "discriminator" },
		{ "inlined" },	COUNT_COLUMNS, { NULL, "CALL AND FUNCTION", ALIGN_LEFT }
	};
	struct sample_formatter formatter;
	struct table table;

	sample_formatter_init(&formatter, profile, doc);
	doc_heading(doc, "Contexts, of %s samples in all:", SHOW_NUMBER(rows->total));
	TABLE_BEGIN(&table, doc, "contexts", columns);
	for (size_t i = 0; i < rows->list.count; i++) {
		const struct context_row *row = &rows->list.items[i];
		const struct context_node *node = sample_tree_node(&profile->tree, row->node);
		const char *name = sample_formatter_name(&formatter, node->frame.name)->text;
		char *label = doc_is_for_people(doc) ? tree_label(node, name) : NULL;
		bool called = row->parent != PGO_NO_INDEX;

		TABLE_ROW(&table, cell_id(i), called ? cell_id(row->parent) : cell_none(),
			  cell_id(node->depth), cell_text(name),
			  called ? cell_id(node->frame.call.offset) : cell_none(),
			  called ? cell_id(node->frame.call.discriminator) : cell_none(),
			  cell_bool(node->frame.inlined), COUNT_CELLS(row, rows->total),
			  cell_text(label));
		free(label);
	}
	table_end(&table);
	print_totals(doc, rows);
	sample_formatter_deinit(&formatter);
}

void sample_print_contexts(struct doc *doc, const struct sample_profile *profile,
			   const struct context_rows *rows)
{
	static const struct column columns[] = { { "function" },
						 { "depth" },
						 { "inlined" },
						 COUNT_COLUMNS,
						 { "context", "CONTEXT", ALIGN_LEFT } };
	struct sample_formatter formatter;
	struct table table;

	sample_formatter_init(&formatter, profile, doc);
	doc_heading(doc, "Contexts of the selected functions, of %s samples in all:",
		    SHOW_NUMBER(rows->total));
	TABLE_BEGIN(&table, doc, "contexts", columns);
	for (size_t i = 0; i < rows->list.count; i++) {
		const struct context_row *row = &rows->list.items[i];
		const struct context_node *node = sample_tree_node(&profile->tree, row->node);
		const char *name = sample_formatter_name(&formatter, node->frame.name)->text;

		TABLE_ROW(&table, cell_text(name), cell_id(node->depth),
			  cell_bool(node->frame.inlined), COUNT_CELLS(row, rows->total),
			  cell_text(sample_formatter_context(&formatter, row->node)));
	}
	table_end(&table);
	print_totals(doc, rows);
	sample_formatter_deinit(&formatter);
}

void sample_print_folded(struct doc *doc, const struct sample_profile *profile,
			 const struct context_rows *rows)
{
	struct sample_formatter formatter;

	sample_formatter_init(&formatter, profile, doc);
	for (size_t i = 0; i < rows->list.count; i++) {
		const struct context_row *row = &rows->list.items[i];
		uint64_t count = pgo_add_sat(row->self, row->pruned);

		if (!count || !row->selected)
			continue;
		pgo_out_text(doc->out, sample_formatter_context(&formatter, row->node));
		pgo_out_char(doc->out, ' ');
		pgo_out_decimal(doc->out, count);
		pgo_out_char(doc->out, '\n');
	}
	sample_formatter_deinit(&formatter);
}
