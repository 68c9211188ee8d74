/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_print.h"

#include "output/table.h"
#include "support/memory.h"
#include "support/text.h"

static void advise_on_totals(struct doc *doc, const struct remark_total *sum, bool any_unknown)
{
	if (sum->inferred || any_unknown)
		doc_blank_line(doc);
	if (sum->inferred)
		doc_line(doc, "Where the compiler named no phase or inliner, it is inferred from "
			      "the file or from nearby remarks.");
	if (any_unknown)
		doc_line(doc,
			 "Some are unknown, because the compiler names the phase and inliner only "
			 "for inlined calls, and only with -mllvm -annotate-inline-phase.");
}

void remark_print_totals(struct doc *doc, const struct remark_log *log, const remark_totals *totals)
{
	static const struct column columns[] = {
		{ "phase", "PHASE", ALIGN_LEFT }, { "inliner", "INLINER", ALIGN_LEFT },
		{ "inlined", "INLINED" },	  { "missed", "MISSED" },
		{ "inferred", "INFERRED" },
	};
	struct remark_total sum = { 0 };
	bool any_unknown = false;
	struct table table;

	for (size_t i = 0; i < totals->count; i++) {
		const struct remark_total *total = &totals->items[i];

		sum.inlined += total->inlined;
		sum.missed += total->missed;
		sum.inferred += total->inferred;
		any_unknown |=
			total->phase == PHASE_UNKNOWN || strcmp(total->inliner, "unknown") == 0;
	}
	doc_field(doc, "file_count", NULL, cell_number(log->files.count));
	doc_field(doc, "other_remarks", NULL, cell_number(log->other_remarks));
	doc_heading(doc, "Inlining decisions in %s file%s, %s inlined and %s missed:",
		    SHOW_NUMBER(log->files.count), plural(log->files.count),
		    SHOW_NUMBER(sum.inlined), SHOW_NUMBER(sum.missed));
	TABLE_BEGIN(&table, doc, "totals", columns);
	for (size_t i = 0; i < totals->count; i++) {
		const struct remark_total *total = &totals->items[i];

		TABLE_ROW(&table, cell_text(remark_phase_name(total->phase)),
			  cell_text(total->inliner), cell_number(total->inlined),
			  cell_number(total->missed), cell_number(total->inferred));
	}
	table_end(&table);
	advise_on_totals(doc, &sum, any_unknown);
}

const char *remark_reason(const struct remark_log *log, const struct remark *remark)
{
	static const char *const meanings[][2] = {
		{ "Inlined", "within the threshold" },
		{ "AlwaysInline", "always inline attribute" },
		{ "TooCostly", "too costly" },
		{ "NoDefinition", "no definition" },
		{ "IncreaseCostInOtherContexts", "would keep the caller from being inlined" },
		{ "InlineAttempt", "was inlined in the profiled binary" },
		{ "NotInline", "the profiled binary's inlining was not repeated" },
	};

	for (size_t i = 0; !remark->reason && i < PGO_LENGTH(meanings); i++)
		if (remark_text_is(log, remark->name, meanings[i][0]))
			return meanings[i][1];
	return remark_log_text(log, remark->reason ? remark->reason : remark->name);
}

static struct cell cell_cost(struct remark_cost cost)
{
	return cost.known ? cell_signed(cost.value) : cell_none();
}

/* What both lists say of a remark. For people, "~" marks what is inferred. */
#define REMARK_COLUMNS                                                                             \
	{ "cost", "COST" }, { "threshold", "THRESHOLD" }, { "phase" }, { "phase_inferred" },       \
		{ NULL, "PHASE", ALIGN_LEFT }, { "inliner" }, { "inliner_inferred" },              \
		{ NULL, "INLINER", ALIGN_LEFT }, { "remark" }, { "reason", "REASON", ALIGN_LEFT }, \
		{ "caller", "CALLER", ALIGN_NAME }, { "callee", "CALLEE", ALIGN_NAME },            \
		{ NULL, "SOURCE", ALIGN_LEFT }, { "file" }, { "line" }, { "column" }

/* A row of the `count` leading cells, and then those of REMARK_COLUMNS. */
static void print_remark(struct table *table, const struct remark_log *log,
			 const struct remark *remark, const struct cell *leading, size_t count)
{
	const char *file = remark_log_text(log, remark->file),
		   *inliner = remark_inliner(log, remark);
	char *site = file ? memory_printf("%s:%u:%u", table->doc->wide ? file : basename(file),
					  remark->line, remark->column)
			  : NULL;
	char *marked_phase = memory_printf("%s%s", remark->phase_inferred ? "~" : "",
					   remark_phase_name(remark->phase));
	char *marked_inliner = memory_printf("%s%s", remark->inliner_inferred ? "~" : "", inliner);
	const struct cell common[] = {
		cell_cost(remark->cost),
		cell_cost(remark->threshold),
		cell_text(remark_phase_name(remark->phase)),
		cell_bool(remark->phase_inferred),
		cell_text(marked_phase),
		cell_text(inliner),
		cell_bool(remark->inliner_inferred),
		cell_text(marked_inliner),
		cell_text(remark_log_text(log, remark->name)),
		cell_text(remark_reason(log, remark)),
		cell_symbol(remark_log_text(log, remark->caller)),
		cell_symbol(remark_log_text(log, remark->callee)),
		cell_text(site),
		cell_text(file),
		file ? cell_id(remark->line) : cell_unknown(),
		file ? cell_id(remark->column) : cell_unknown(),
	};
	struct cell cells[MAX_COLUMNS];

	memcpy(cells, leading, count * sizeof(*cells));
	memcpy(cells + count, common, sizeof(common));
	table_row(table, cells, count + PGO_LENGTH(common));
	free(site);
	free(marked_phase);
	free(marked_inliner);
}

static void advise_on_misses(struct doc *doc, const struct remark_log *log,
			     const struct remark_misses *misses, size_t shown)
{
	const struct remark_miss *hidden = &misses->hottest_system_call;
	bool unranked =
		shown && !misses->list.items[0].hotness.known && !misses->list.items[0].count.known;

	doc_rest(doc, misses->list.count, shown);
	if (misses->in_system_headers)
		doc_line(doc,
			 "Calls in or into system headers that are left out: %s (--system-headers "
			 "shows them).",
			 SHOW_NUMBER(misses->in_system_headers));
	if (hidden->hotness.value && hidden->remark->callee)
		doc_line(doc, "The hottest of them calls %s, with a hotness of %s.",
			 doc_name(doc, remark_log_text(log, hidden->remark->callee)),
			 SHOW_NUMBER(hidden->hotness.value));
	if (misses->gone)
		doc_line(doc, "Calls that are no longer in the binary are left out: %s.",
			 SHOW_NUMBER(misses->gone));
	if (unranked)
		doc_line(doc,
			 "To rank the calls, build with a profile and -fdiagnostics-show-hotness.");
}

void remark_print_misses(struct doc *doc, const struct remark_log *log,
			 const struct remark_misses *misses, bool with_binary, size_t limit)
{
	const struct column columns[] = {
		{ "count", with_binary ? "COUNT" : NULL },
		{ "copies", with_binary ? "COPIES" : NULL },
		{ "hotness", "HOTNESS" },
		REMARK_COLUMNS,
	};
	size_t shown = PGO_MIN(limit, misses->list.count);
	struct table table;

	doc_field(doc, "missed_sites", NULL, cell_number(misses->list.count));
	doc_field(doc, "system_sites", NULL, cell_number(misses->in_system_headers));
	doc_field(doc, "gone_sites", NULL,
		  with_binary ? cell_number(misses->gone) : cell_unknown());
	doc_heading(doc, shown ? "Call sites that no phase inlined:"
			       : "No missed call is left to show.");
	TABLE_BEGIN(&table, doc, "misses", columns);
	for (size_t i = 0; i < shown; i++) {
		const struct remark_miss *miss = &misses->list.items[i];

		print_remark(&table, log, miss->remark,
			     CELLS(cell_count(miss->count),
				   with_binary ? cell_number(miss->copies) : cell_unknown(),
				   cell_count(miss->hotness)));
	}
	table_end(&table);
	advise_on_misses(doc, log, misses, shown);
}

void remark_print_history(struct doc *doc, const struct remark_log *log,
			  const remark_history *history, const char *subject)
{
	static const char *const outcomes[] = { "inlined", "missed", "note" };
	static const struct column columns[] = {
		{ "outcome", "OUTCOME", ALIGN_LEFT },
		{ "times", "TIMES" },
		{ "hotness", "HOTNESS" },
		REMARK_COLUMNS,
	};
	struct table table;

	doc_heading(doc, history->count ? "History of %s:" : "No remark is about %s.", subject);
	TABLE_BEGIN(&table, doc, "history", columns);
	for (size_t i = 0; i < history->count; i++) {
		const struct remark_event *event = &history->items[i];

		print_remark(&table, log, event->remark,
			     CELLS(cell_text(outcomes[event->remark->outcome]),
				   cell_number(event->times), cell_count(event->remark->hotness)));
	}
	table_end(&table);
}
