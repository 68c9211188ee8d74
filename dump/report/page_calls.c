/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's list of hot calls that were not inlined. */
#include "report/page_parts.h"

enum {
	MAX_CALLS = 100
};

void page_match(const struct page *page)
{
	struct match_ratio samples = page->report->sampling.match->samples;

	if (!samples.total)
		return;
	html_text(page, SHOW_SHARE((double)samples.matched / (double)samples.total));
	html(page, " of its samples are in functions that match this binary.");
}

void page_calls_failure(const struct page *page)
{
	html_message(page, page->report->sampling.failure, NULL);
}

void page_call_rows(const struct page *page)
{
	const call_list *calls = &page->hot_calls;

	for (size_t i = 0; i < calls->count && i < MAX_CALLS; i++) {
		const struct call_site *site = calls->items[i];

		html(page, "<tr>");
		html_number_cell(page, cell_count(site->count));
		html_call_cells(page, site->caller,
				site->kind == CALL_INDIRECT ? "(through a pointer)" : site->callee,
				site->row ? &site->row->position : NULL);
		html(page, "<td>%s%s", call_kind_name(site->kind), site->tail ? " tail call" : "");
		if (site->copies > 1)
			html(page, ", count shared by %u", site->copies);
		html(page, "</td></tr>\n");
	}
}

void page_calls_left_out(const struct page *page)
{
	html_left_out(page, MAX_CALLS, page->hot_calls.count, "hot calls, the coldest first",
		      "pgodump callsites");
}
