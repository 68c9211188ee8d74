/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's view of optimisation remarks. */
#include "remarks/remark_print.h"
#include "report/page_parts.h"

enum {
	MAX_PHASES = 50,
	MAX_MISSES = 100
};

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

	html_left_out(page, PGO_MIN(misses->list.count, (size_t)MAX_MISSES),
		      misses->list.count + misses->in_system_headers,
		      "calls, the coldest and those in system headers",
		      "pgodump remarks --top=0 --system-headers");
}
