/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profiles/profile_print.h"

#include <stdio.h>

#include "output/table.h"
#include "profile/profdata.h"
#include "support/memory.h"
#include "support/text.h"

static const char *describe_kind(enum pgo_profile_kind kind)
{
	switch (kind) {
	case PGO_KIND_FRONT_END:
		return "front-end instrumentation (clang -fprofile-instr-generate)";
	case PGO_KIND_CS_IR:
		return "context-sensitive IR-level instrumentation (clang -fcs-profile-generate)";
	case PGO_KIND_GCOV:
		return "GCC's instrumentation of one object (gcc -fprofile-generate)";
	default:
		return "IR-level instrumentation (clang -fprofile-generate, rustc "
		       "-Cprofile-generate)";
	}
}

static void print_totals(struct doc *doc, const char *label, const struct profile_totals *totals)
{
	char *text = memory_printf("%s in %s counter%s; the largest is %s",
				   SHOW_NUMBER(totals->weight), SHOW_NUMBER(totals->counters),
				   plural(totals->counters), SHOW_NUMBER(totals->max_count));

	doc_field(doc, NULL, label, cell_text(text));
	free(text);
}

static void print_prose(struct doc *doc, const struct profile_contents *profile, const char *id)
{
	char *functions =
		memory_printf("%s, of which %s ran", SHOW_NUMBER(profile->totals.functions),
			      SHOW_NUMBER(profile->totals.functions_ran));

	doc_heading(doc, "Summary:");
	doc_field(doc, NULL, "Kind", cell_text(describe_kind(profile->kind)));
	doc_field(doc, NULL, profile->kind == PGO_KIND_GCOV ? "GCC version" : "Format version",
		  cell_id(profile->version));
	if (id)
		doc_field(doc, NULL, "Identity", cell_text(id));
	if (profile->runs.known)
		doc_field(doc, NULL, "Runs", cell_count(profile->runs));
	doc_field(doc, NULL, "Functions", cell_text(functions));
	print_totals(doc, "Total count", &profile->totals);
	if (profile->kind == PGO_KIND_CS_IR)
		print_totals(doc, "Context-sensitive", &profile->cs_totals);
	if (profile->coverage_only)
		doc_line(doc, "  The counters show only whether code ran, and not how often.");
	free(functions);
}

void profile_print_summary(struct doc *doc, const struct profile_contents *profile)
{
	static const struct column columns[] = {
		{ "kind" },	      { "id" },		 { "version" },	  { "coverage_only" },
		{ "runs" },	      { "sum_max" },	 { "functions" }, { "functions_ran" },
		{ "counters" },	      { "total_count" }, { "max_count" }, { "cs_functions" },
		{ "cs_total_count" },
	};
	char id[PGO_PROFILE_ID_SIZE];
	bool has_cs = profile->kind == PGO_KIND_CS_IR;
	struct table table;

	snprintf(id, sizeof(id), PGO_PROFILE_ID_FORMAT, profile->id);

	const struct cell cells[PGO_LENGTH(columns)] = {
		cell_text(pgo_profile_kind_name(profile->kind)),
		cell_text(profile->id ? id : NULL),
		cell_id(profile->version),
		cell_bool(profile->coverage_only),
		cell_count(profile->runs),
		cell_count(profile->sum_max),
		cell_number(profile->totals.functions),
		cell_number(profile->totals.functions_ran),
		cell_number(profile->totals.counters),
		cell_number(profile->totals.weight),
		cell_number(profile->totals.max_count),
		cell_count((struct pgo_count){ profile->cs_totals.functions, has_cs }),
		cell_count((struct pgo_count){ profile->cs_totals.weight, has_cs }),
	};

	print_prose(doc, profile, profile->id ? id : NULL);
	if (doc->format == FORMAT_CSV) {
		TABLE_BEGIN(&table, doc, NULL, columns);
		table_row(&table, cells, PGO_LENGTH(cells));
		table_end(&table);
	}
	doc_begin_object(doc, "profile");
	for (size_t i = 0; i < PGO_LENGTH(cells); i++)
		doc_field(doc, columns[i].key, NULL, cells[i]);
	doc_end_object(doc);
}

static bool is_selected(const struct selection *selection, const struct profiled_function *function)
{
	return selection_fits_name(selection, function->name ? function->name
							     : SHOW_CELL(cell_id(function->ident)));
}

static void begin_table(struct table *table, struct doc *doc, const char *key,
			enum pgo_profile_kind kind)
{
#define COLUMNS(round, source, name)                                                              \
	{                                                                                         \
		{ "name" }, { "ident" }, { "hash" }, { "context_sensitive" },                     \
			{ "share", "SHARE" }, { "weight", "WEIGHT" }, { "max_count", "HOTTEST" }, \
			{ "counters", "COUNTERS" }, { NULL, round, ALIGN_LEFT },                  \
			{ "source", source, ALIGN_LEFT },                                         \
		{                                                                                 \
			NULL, name, ALIGN_NAME                                                    \
		}                                                                                 \
	}
	static const struct column llvm[] = COLUMNS(NULL, "STATIC IN", "FUNCTION");
	static const struct column llvm_cs[] = COLUMNS("RUN", "STATIC IN", "FUNCTION");
	static const struct column gcc[] = COLUMNS(NULL, NULL, "FUNCTION'S IDENT");
#undef COLUMNS

	if (kind == PGO_KIND_GCOV)
		TABLE_BEGIN(table, doc, key, gcc);
	else if (kind == PGO_KIND_CS_IR)
		TABLE_BEGIN(table, doc, key, llvm_cs);
	else
		TABLE_BEGIN(table, doc, key, llvm);
}

static void add_row(struct table *table, const struct profile_contents *profile,
		    const struct profiled_function *function)
{
	uint64_t total =
		function->context_sensitive ? profile->cs_totals.weight : profile->totals.weight;

	TABLE_ROW(table, cell_symbol(function->name),
		  function->name ? cell_none() : cell_id(function->ident), cell_hex(function->hash),
		  cell_bool(function->context_sensitive),
		  cell_share((double)function->weight / (double)total),
		  cell_number(function->weight), cell_number(function->max_count),
		  cell_number(function->counters),
		  cell_text(function->context_sensitive ? "context-sensitive" : "first"),
		  function->source ? cell_text(function->source) : cell_none(),
		  function->name ? cell_symbol(function->name) : cell_id(function->ident));
}

size_t profile_print_functions(struct doc *doc, const struct profile_contents *profile,
			       const struct selection *selection)
{
	struct table table;
	size_t selected = 0;

	begin_table(&table, doc, "functions", profile->kind);
	for (size_t i = 0; i < profile->functions.count; i++) {
		if (!is_selected(selection, &profile->functions.items[i]))
			continue;
		if (!selected++)
			doc_heading(doc, "Functions:");
		add_row(&table, profile, &profile->functions.items[i]);
	}
	table_end(&table);
	return selected;
}

void profile_print_heaviest(struct doc *doc, const struct profile_contents *profile, size_t top)
{
	struct table table;
	size_t seen[2] = { 0 }; /* of the first run, and of the context-sensitive one */

	if (profile->totals.weight || profile->cs_totals.weight)
		doc_heading(doc, "Heaviest functions, by the sum of their counters:");
	begin_table(&table, doc, "heaviest_functions", profile->kind);
	for (size_t i = 0; i < profile->functions.count; i++) {
		const struct profiled_function *function = &profile->functions.items[i];

		if (function->weight && seen[function->context_sensitive]++ < top)
			add_row(&table, profile, function);
	}
	table_end(&table);
}
