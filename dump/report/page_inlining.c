/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's view of optimisation remarks. */
#include "remarks/remark_print.h"
#include "report/page_parts.h"

enum {
	MAX_PHASES = 50,
	MAX_MISSES = 100
};

void page_foreign_remarks(const struct page *page)
{
	const struct remark_ownership *ownership = &page->report->inlining.ownership;
	size_t all = ownership->own_files + ownership->foreign_files;

	if (!ownership->checked)
		html(page, "<p class=\"left-out\">The binary has no symbol table, so these remarks "
			   "could not be checked against it.</p>");
	else if (ownership->foreign_files && !ownership->own_files)
		html(page, "<p id=\"foreign\">None of the remarks is about this binary. Name its "
			   "own build directory with <code>--remarks</code>.</p>");
	else if (ownership->foreign_files)
		html(page,
		     "<p id=\"foreign\" class=\"left-out\">This section leaves out %s of the %s "
		     "files of remarks, because they are about code that is not in this "
		     "binary.</p>",
		     SHOW_NUMBER(ownership->foreign_files), SHOW_NUMBER(all));
}

void page_phase_rows(const struct page *page)
{
	const remark_totals *totals = &page->report->inlining.totals;
	double most = 1;

	for (size_t i = 0; i < totals->count; i++)
		most = fmax(most,
			    (double)PGO_MAX(totals->items[i].inlined, totals->items[i].missed));
	for (size_t i = 0; i < totals->count && i < MAX_PHASES; i++) {
		const struct remark_total *total = &totals->items[i];

		html(page, "<tr><td>%s</td><td>", remark_phase_name(total->phase));
		html_text(page, total->inliner);
		html(page, "</td>");
		html_bar_cell(page, cell_number(total->inlined), (double)total->inlined / most);
		html_bar_cell(page, cell_number(total->missed), (double)total->missed / most);
		html(page, "<td class=\"faint\">");
		if (total->inferred)
			html(page, "phase or inliner inferred for %s",
			     SHOW_NUMBER(total->inferred));
		html(page, "</td></tr>\n");
	}
}

void page_phases_left_out(const struct page *page)
{
	html_left_out(page, MAX_PHASES, page->report->inlining.totals.count, "rows",
		      "pgodump remarks");
}

static void print_miss(const struct page *page, const struct remark_miss *miss)
{
	const struct remark_log *log = page->report->inlining.log;
	const struct remark *remark = miss->remark;
	const char *reason = remark_reason(log, remark);

	html(page, "<tr>");
	html_number_cell(page, cell_count(miss->hotness));
	html_call_cells(
		page, remark_log_text(log, remark->caller), remark_log_text(log, remark->callee),
		&(struct source_position){ remark_log_text(log, remark->file), remark->line });
	html(page, "<td class=\"name faint\">");
	html_text(page, reason ? reason : "?");
	if (remark->cost.known && remark->threshold.known)
		html(page, " (cost %d, threshold %d)", remark->cost.value, remark->threshold.value);
	html(page, "</td></tr>\n");
}

void page_miss_rows(const struct page *page)
{
	const struct remark_misses *misses = &page->report->inlining.misses;

	for (size_t i = 0; i < misses->list.count && i < MAX_MISSES; i++)
		print_miss(page, &misses->list.items[i]);
}

void page_misses_left_out(const struct page *page)
{
	const struct remark_misses *misses = &page->report->inlining.misses;

	html_left_out(page, MAX_MISSES, misses->list.count, "calls, the coldest first",
		      "pgodump remarks --top=0");
	if (!misses->in_system_headers)
		return;
	html(page,
	     "<p class=\"left-out\">Calls to the system's libraries, and calls in its headers that "
	     "are not hot, are left out: %s in all.",
	     SHOW_NUMBER(misses->in_system_headers));
	if (misses->hottest_system_call.hotness.value) {
		html(page, " The hottest of them calls ");
		html_name(page, remark_log_text(page->report->inlining.log,
						misses->hottest_system_call.remark->callee));
		html(page, ", with a count of %s in the profile.",
		     SHOW_NUMBER(misses->hottest_system_call.hotness.value));
	}
	html(page, " <code>pgodump remarks --system-headers</code> lists them.</p>");
}
