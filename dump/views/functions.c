/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/functions.h"

#include "binary/hottest.h"
#include "support/memory.h"

void functions_table_begin(struct table *table, struct doc *doc, const char *key)
{
	static const struct column columns[] = {
		{ "name" },
		{ "address", "ADDRESS" },
		{ "size", "BYTES" },
		{ "block_count", "BLOCKS" },
		{ "entry_count", "ENTRIES" },
		{ "max_count", "HOTTEST" },
		{ "total_count" },
		{ "share", "SHARE" },
		{ "profile" },
		{ NULL, "PROFILE", ALIGN_LEFT },
		{ "input", "INPUT", ALIGN_LEFT },
		{ "attribution" },
		{ "dead" },
		{ "folded" },
		{ "count_quality" },
		{ NULL, "FUNCTION", ALIGN_NAME },
	};

	TABLE_BEGIN(table, doc, key, columns);
}

static struct cell fate_of(const struct pgo_function *function)
{
	if (!pgo_function_is_live(function))
		return cell_text(function->flags & PGO_FUNCTION_DEAD ? "(dead)" : "(folded)");
	if (function->count_quality == PGO_QUALITY_REPAIRED)
		return cell_text("ran (repaired)");
	return cell_text(function->profile ? pgo_profile_name(function->profile) : NULL);
}

void functions_table_open_row(struct table *table, const struct binary *binary,
			      const struct pgo_function *function)
{
	table_open_row(table,
		       CELLS(cell_symbol(function->name), cell_hex(function->address),
			     cell_number(function->size), cell_number(function->block_count),
			     cell_count(function->entry_count),
			     cell_doubted(function->max_count, pgo_function_is_suspect(function)),
			     cell_count(function->total_count),
			     cell_share(hottest_share(binary->inventory, function)),
			     cell_text(pgo_profile_name(function->profile)), fate_of(function),
			     cell_text(binary_input_of(binary, function)),
			     cell_text(pgo_attribution_name(function->attribution)),
			     cell_bool(function->flags & PGO_FUNCTION_DEAD),
			     cell_bool(function->flags & PGO_FUNCTION_FOLDED),
			     cell_text(pgo_count_quality_name(function->count_quality)),
			     cell_symbol(function->name)));
}

void functions_print(struct doc *doc, const struct binary *binary)
{
	struct table table;

	if (binary->selected.count)
		doc_heading(doc, "Functions:");
	functions_table_begin(&table, doc, "functions");
	for (size_t i = 0; i < binary->selected.count; i++) {
		functions_table_open_row(&table, binary, binary_function(binary, i));
		doc_end_object(doc);
	}
	table_end(&table);
}

static struct cell name_or_address(const struct pgo_function *function)
{
	return function->name ? cell_symbol(function->name) : cell_hex(function->address);
}

void functions_print_hottest(struct doc *doc, const struct binary *binary, size_t limit)
{
	static const struct column columns[] = {
		{ "name" },
		{ "address" },
		{ "share", "SHARE" },
		{ "total_count", "EXECUTIONS" },
		{ "entry_count", "ENTRIES" },
		{ "input" },
		{ "count_quality" },
		{ NULL, "FUNCTION", ALIGN_NAME },
	};
	function_list hottest = hottest_functions(binary);
	size_t count = PGO_MIN(hottest.count, limit);
	struct table table;

	if (count)
		doc_heading(doc, "Hottest functions, by block executions:");
	TABLE_BEGIN(&table, doc, "hottest_functions", columns);
	for (size_t i = 0; i < count; i++) {
		const struct pgo_function *function = hottest.items[i];

		TABLE_ROW(&table, cell_symbol(function->name), cell_hex(function->address),
			  cell_share(hottest_share(binary->inventory, function)),
			  cell_count(function->total_count), cell_count(function->entry_count),
			  cell_text(binary_input_of(binary, function)),
			  cell_text(pgo_count_quality_name(function->count_quality)),
			  name_or_address(function));
	}
	table_end(&table);
	pgo_vec_deinit(&hottest);
}

void functions_print_suspects(struct doc *doc, const struct binary *binary, size_t limit)
{
	static const struct column columns[] = {
		{ "name" },
		{ "address" },
		{ "total_count", "CLAIMED" },
		{ "entry_count", "ENTRIES" },
		{ "input" },
		{ NULL, "FUNCTION", ALIGN_NAME },
	};
	function_list suspects = hottest_suspects(binary);
	struct table table;

	if (suspects.count)
		doc_heading(doc, "Suspect counts, too large to believe and left out above "
				 "(runaway-count):");
	TABLE_BEGIN(&table, doc, "suspect_functions", columns);
	for (size_t i = 0; i < PGO_MIN(suspects.count, limit); i++) {
		const struct pgo_function *function = suspects.items[i];

		TABLE_ROW(&table, cell_symbol(function->name), cell_hex(function->address),
			  cell_doubted(function->total_count, true),
			  cell_count(function->entry_count),
			  cell_text(binary_input_of(binary, function)), name_or_address(function));
	}
	table_end(&table);
	if (suspects.count > limit)
		doc_line(doc, "  and %s more; -t lists them all",
			 SHOW_NUMBER(suspects.count - limit));
	pgo_vec_deinit(&suspects);
}

struct ranked_call {
	const struct pgo_call *call;
	bool suspect;
};

static int heaviest_first(const void *left, const void *right)
{
	const struct ranked_call *a = left, *b = right;

	if (a->suspect != b->suspect)
		return a->suspect - b->suspect;
	if (a->call->weight != b->call->weight)
		return PGO_COMPARE(b->call->weight, a->call->weight);
	return PGO_COMPARE(a->call, b->call);
}

void functions_print_calls(struct doc *doc, const struct binary *binary)
{
	const struct column columns[] = {
		{ NULL, "CALLS" },
		{ "caller", "CALLER", ALIGN_NAME },
		{ "callee", "CALLEE", ALIGN_NAME },
		{ "weight" },
		{ doc->format == FORMAT_CSV ? "count_quality" : NULL },
	};
	const struct pgo_inventory *inventory = binary->inventory;
	PGO_VEC(struct ranked_call) calls = { 0 };
	struct table table;

	for (size_t i = 0; i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];

		if (binary_selects_call(binary, call))
			vec_push(&calls, (struct ranked_call){
						 call, pgo_call_is_suspect(inventory, call) });
	}
	pgo_vec_sort(&calls, heaviest_first);
	doc_heading(doc, "Call graph:");
	if (inventory->source == PGO_SOURCE_MAP && !pgo_object_is_relocatable(binary->obj))
		doc_line(doc, "  unknown: only a link through pgometa keeps it");
	else if (inventory->source == PGO_SOURCE_NOTE)
		doc_line(doc, "  unknown: it is in the debug file");
	else if (!calls.count)
		doc_line(doc, "  no calls");
	TABLE_BEGIN(&table, doc, "call_graph", columns);
	for (size_t i = 0; i < calls.count; i++) {
		const struct pgo_call *call = calls.items[i].call;
		bool suspect = calls.items[i].suspect;
		struct cell quality = cell_text(
			pgo_count_quality_name(suspect ? PGO_QUALITY_SUSPECT : PGO_QUALITY_STORED));

		table_open_row(&table, CELLS(cell_doubted(pgo_known(call->weight), suspect),
					     cell_symbol(call->caller), cell_symbol(call->callee),
					     cell_number(call->weight), quality));
		if (suspect)
			doc_field(doc, "count_quality", NULL, quality);
		doc_end_object(doc);
	}
	table_end(&table);
	pgo_vec_deinit(&calls);
}
