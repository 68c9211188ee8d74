/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/call_sites_print.h"

#include "binary/inline_stack.h"
#include "output/table.h"
#include "support/memory.h"
#include "support/text.h"

struct printer {
	struct doc *doc;
	const struct call_sites *sites;
	PGO_VEC(const struct call_site *) shown;
	source_stack stack;
	text_buffer text;
};

static const struct {
	const char *tag, *words;
} bases[] = {
	[BASIS_NO_MAP] = { "no-map", "the block map does not cover it" },
	[BASIS_BLOCK] = { "block", "its block" },
	[BASIS_LINE] = { "line", "its entry" },
	[BASIS_TARGETS] = { "targets", "its targets" },
	[BASIS_NO_ENTRY] = { "no-entry", "no entry, in a function that has a profile" },
	[BASIS_SYMBOL_LIST] = { "symbol-list",
				"the function is in the symbol list, and has no samples" },
	[BASIS_ACCURATE] = { "sample-accurate",
			     "the function has no samples, in an accurate profile" },
	[BASIS_NO_PROFILE] = { "no-profile", "the function has no profile" },
	[BASIS_STALE] = { "stale-checksum", "the function's probe checksum has changed" },
	[BASIS_NO_PROBE] = { "no-probe", "the call has no probe" },
	[BASIS_NO_LINE] = { "no-line", "the call has lost its source line" },
	[BASIS_NO_SOURCE] = { "no-debug-info",
			      "no debug information gives its function's first line" },
};

static bool count_is_suspect(const struct call_sites *sites, const struct call_site *site)
{
	return !sites->sampled && site->block_quality == PGO_QUALITY_SUSPECT;
}

/* Why the call has its class, in words. To be freed. */
static char *call_reason(const struct call_sites *sites, const struct call_site *site)
{
	const char *basis = bases[site->basis].words;
	const char *record = site->from_own_record ? ", as a share of all contexts" : "";
	struct cell hot = cell_count(sites->hot_threshold),
		    cold = cell_count(sites->cold_threshold);

	if (count_is_suspect(sites, site))
		return memory_printf("its function's counts are too large to be believed");
	switch (site->class) {
	case CLASS_HOT:
		return memory_printf("at least %s by %s%s", SHOW_CELL(hot), basis, record);
	case CLASS_WARM:
		return memory_printf("between %s and %s by %s%s", SHOW_CELL(cold), SHOW_CELL(hot),
				     basis, record);
	case CLASS_COLD:
		return memory_printf("at most %s by %s%s", SHOW_NUMBER(sites->cold_threshold.value),
				     basis, record);
	default:
		return memory_printf("%s", basis);
	}
}

/* Loads the site's frames, and gives "a.c:3 in inner < a.c:9 in outer < main.c:20". */
static struct cell describe_source(struct printer *p, const struct call_site *site)
{
	p->text.count = p->stack.count = 0;
	if (site->row)
		source_stack_of(site->row, &p->stack);
	for (size_t i = 0; i < p->stack.count; i++) {
		const struct source_frame *frame = &p->stack.items[i];

		text_append(&p->text, "%s:%u",
			    frame->position.file ? basename(frame->position.file) : "?",
			    frame->position.line);
		if (i + 1 < p->stack.count)
			text_append(&p->text, " in %s < ",
				    frame->function ? doc_name(p->doc, frame->function) : "?");
	}
	return cell_text(p->text.count ? p->text.items : NULL);
}

static struct cell callee_for_people(const struct call_site *site)
{
	return site->kind == CALL_INDIRECT ? cell_text("(indirect)") : cell_symbol(site->callee);
}

static void print_site(struct printer *p, struct table *table, const struct call_site *site)
{
	struct source_position position =
		site->row ? site->row->position : (struct source_position){ 0 };
	char *reason = call_reason(p->sites, site);
	bool sampled = p->sites->sampled;

	table_open_row(
		table,
		CELLS(cell_doubted(site->count, count_is_suspect(p->sites, site)),
		      cell_text(call_class_name(site->class)), cell_hex(site->address),
		      cell_symbol(site->caller), cell_symbol(site->callee), callee_for_people(site),
		      cell_text(call_kind_name(site->kind)), cell_bool(site->tail),
		      cell_text(bases[site->basis].tag), cell_text(reason),
		      cell_text(position.file), cell_line(position.line), describe_source(p, site),
		      site->located ? cell_id(site->location.offset) : cell_none(),
		      site->located ? cell_id(site->location.discriminator) : cell_none(),
		      cell_count(site->block_count), cell_text(call_class_name(site->block_class)),
		      sampled ? cell_number(site->copies) : cell_none(),
		      sampled ? cell_count(site->copies_block_count) : cell_none(),
		      cell_bool(site->disagrees), cell_bool(call_is_hot_and_not_inlined(site)),
		      cell_text(pgo_count_quality_name(site->block_quality))));
	if (p->doc->format == FORMAT_JSON)
		inline_stack_print(p->doc, &p->stack);
	doc_end_object(p->doc);
	free(reason);
}

static void print_list(struct printer *p, size_t top)
{
	static const struct column columns[] = {
		{ "count", "COUNT" },
		{ "class", "CLASS", ALIGN_LEFT },
		{ "address", "ADDRESS" },
		{ "caller", "CALLER", ALIGN_NAME },
		{ "callee" },
		{ NULL, "CALLEE", ALIGN_NAME },
		{ "kind" },
		{ "tail" },
		{ "basis" },
		{ "reason", "REASON", ALIGN_LEFT },
		{ "file" },
		{ "line" },
		{ "source", "SOURCE", ALIGN_NAME },
		{ "offset" },
		{ "discriminator" },
		{ "block_count" },
		{ "block_class" },
		{ "copies" },
		{ "copies_block_count" },
		{ "disagrees" },
		{ "hot_not_inlined" },
		{ "count_quality" },
	};
	struct table table;

	if (p->shown.count)
		doc_heading(p->doc, "Call sites:");
	TABLE_BEGIN(&table, p->doc, "call_sites", columns);
	for (size_t i = 0; i < PGO_MIN(p->shown.count, top); i++)
		print_site(p, &table, p->shown.items[i]);
	table_end(&table);
	doc_rest(p->doc, p->shown.count, top);
}

static void print_hot_calls(struct printer *p, size_t top)
{
	static const struct column columns[] = { { NULL, "COUNT" },
						 { NULL, "ADDRESS" },
						 { NULL, "CALLER", ALIGN_NAME },
						 { NULL, "CALLEE", ALIGN_NAME },
						 { NULL, "SOURCE", ALIGN_NAME } };
	struct table table;
	size_t count = 0;

	TABLE_BEGIN(&table, p->doc, NULL, columns);
	for (size_t i = 0; i < p->shown.count; i++) {
		const struct call_site *site = p->shown.items[i];

		if (!call_is_hot_and_not_inlined(site) || count++ >= top)
			continue;
		if (count == 1)
			doc_heading(p->doc, "Hot calls that were not inlined:");
		TABLE_ROW(&table, cell_count(site->count), cell_hex(site->address),
			  cell_symbol(site->caller), callee_for_people(site),
			  describe_source(p, site));
	}
	table_end(&table);
	doc_rest(p->doc, count, top);
}

static uint64_t gap_of(const struct call_site *site)
{
	uint64_t a = site->count.value, b = site->copies_block_count.value;

	return site->disagrees ? PGO_MAX(a, b) - PGO_MIN(a, b) : 0;
}

static int widest_gap_first(const void *left, const void *right)
{
	const struct call_site *const *a = left, *const *b = right;

	return gap_of(*a) != gap_of(*b) ? PGO_COMPARE(gap_of(*b), gap_of(*a))
					: PGO_COMPARE((*a)->address, (*b)->address);
}

/* Reorders p->shown. */
static void print_disagreements(struct printer *p, size_t top)
{
	static const struct column columns[] = { { NULL, "SAMPLED" },
						 { NULL, "CLASS", ALIGN_LEFT },
						 { NULL, "BY THE MAP" },
						 { NULL, "COPIES" },
						 { NULL, "ADDRESS" },
						 { NULL, "CALLER", ALIGN_NAME },
						 { NULL, "CALLEE", ALIGN_NAME },
						 { NULL, "SOURCE", ALIGN_NAME } };
	struct table table;
	size_t count = 0;

	pgo_vec_sort(&p->shown, widest_gap_first);
	while (count < p->shown.count && p->shown.items[count]->disagrees)
		count++;
	if (count)
		doc_heading(p->doc, "Calls on which the profile and the block map disagree:");
	TABLE_BEGIN(&table, p->doc, NULL, columns);
	for (size_t i = 0; i < PGO_MIN(count, top); i++) {
		const struct call_site *site = p->shown.items[i];

		TABLE_ROW(&table, cell_count(site->count), cell_text(call_class_name(site->class)),
			  cell_count(site->copies_block_count), cell_number(site->copies),
			  cell_hex(site->address), cell_symbol(site->caller),
			  callee_for_people(site), describe_source(p, site));
	}
	table_end(&table);
	doc_rest(p->doc, count, top);
}

static void print_totals(struct printer *p)
{
	size_t counts[CLASS_COUNT] = { 0 };

	for (size_t i = 0; i < p->shown.count; i++)
		counts[p->shown.items[i]->class]++;
	doc_heading(p->doc, "Calls by class, with counts from the %s:",
		    p->sites->sampled ? "sample profile" : "block map");
	doc_begin_object(p->doc, "summary");
	doc_field(p->doc, "source", NULL, cell_text(p->sites->sampled ? "samples" : "map"));
	doc_begin_object(p->doc, "classes");
	for (enum call_class class = 0; class < CLASS_COUNT; class++)
		doc_field(p->doc, call_class_name(class), call_class_name(class),
			  cell_number(counts[class]));
	doc_end_object(p->doc);
	doc_field(p->doc, "hot_threshold", "Hot at or above", cell_count(p->sites->hot_threshold));
	doc_field(p->doc, "cold_threshold", "Cold at or below",
		  cell_count(p->sites->cold_threshold));
	doc_end_object(p->doc);
}

static void print_ratio(struct doc *doc, const char *key, const char *label,
			struct match_ratio ratio)
{
	double share = (double)ratio.matched / (double)ratio.total;
	char *text = memory_printf("%s of %s (%s)", SHOW_NUMBER(ratio.matched),
				   SHOW_NUMBER(ratio.total), SHOW_SHARE(share));

	doc_field(doc, NULL, ratio.total ? label : NULL, cell_text(text));
	doc_begin_object(doc, key);
	doc_field(doc, "matched", NULL, cell_number(ratio.matched));
	doc_field(doc, "total", NULL, cell_number(ratio.total));
	doc_field(doc, "share", NULL, cell_share(share));
	doc_end_object(doc);
	free(text);
}

static void print_match(struct doc *doc, const struct sample_match *match, size_t top)
{
	static const char *const problems[] = { [STALE_MISSING] = "missing",
						[STALE_CHECKSUM] = "checksum",
						[STALE_MOVED] = "moved" };
	static const struct column columns[] = { { "samples", "SAMPLES" },
						 { "problem", "PROBLEM", ALIGN_LEFT },
						 { "name", "FUNCTION", ALIGN_NAME } };
	struct table table;

	doc_heading(doc, "How much of the profile matches the binary:");
	doc_begin_object(doc, "match");
	print_ratio(doc, "functions", "Functions", match->functions);
	print_ratio(doc, "samples", "Samples", match->samples);
	print_ratio(doc, "calls", "Sampled calls", match->calls);
	print_ratio(doc, "checksums", "Probe checksums", match->checksums);
	if (match->stale.count)
		doc_heading(doc, "Functions that do not match:");
	TABLE_BEGIN(&table, doc, "stale_functions", columns);
	for (size_t i = 0; i < PGO_MIN(match->stale.count, top); i++) {
		const struct stale_function *function = &match->stale.items[i];

		TABLE_ROW(&table, cell_number(function->samples),
			  cell_text(problems[function->problem]), cell_symbol(function->name));
	}
	table_end(&table);
	doc_rest(doc, match->stale.count, top);
	doc_end_object(doc);
}

void call_sites_print(struct doc *doc, const struct call_sites *sites,
		      const struct sample_match *match, const struct call_view *view)
{
	struct printer p = { doc, sites };

	for (size_t i = 0; i < sites->list.count; i++)
		if (call_filter_fits(&view->filter, &sites->list.items[i]))
			vec_push(&p.shown, &sites->list.items[i]);
	if (view->calls)
		print_list(&p, view->calls);
	if (doc_is_for_people(doc)) {
		print_hot_calls(&p, view->top);
		print_disagreements(&p, view->top);
	}
	print_totals(&p);
	if (sites->sampled && doc->format != FORMAT_CSV)
		print_match(doc, match, view->top);
	pgo_vec_deinit(&p.shown);
	pgo_vec_deinit(&p.stack);
	pgo_vec_deinit(&p.text);
}
