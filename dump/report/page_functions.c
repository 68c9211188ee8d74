/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's table of functions. */
#include "report/page_parts.h"

static void print_name(const struct page *page, const struct pgo_function *function)
{
	html(page, "<td class=\"name\"");
	/* So that a search for the mangled name finds it too. */
	if (function->name && function->name[0] == '_') {
		html(page, " data-symbol=\"");
		html_text(page, function->name);
		html(page, "\"");
	}
	html(page, ">");
	html_function(page, function);
	html(page, "</td>");
}

static void print_row(const struct page *page, const struct ranked_function *ranked)
{
	const struct pgo_function *function = ranked->function;
	const char *input = binary_input_of(page->report->binary, function);

	html(page, "<tr>");
	print_name(page, function);
	html(page, "<td><i class=\"%s\"></i>%s</td>",
	     html_heat_class(heat_of(&page->inventory->summary,
				     heat_trusted_count(function, function->max_count))),
	     function->count_quality == PGO_QUALITY_REPAIRED ? "ran (repaired)"
							     : pgo_profile_name(function->profile));
	html_share_cell(page, ranked->share);
	if (page->report->accuracy) {
		html_share_cell(page, ranked->true_share);
		html_share_cell(page, ranked->score ? ranked->score->loss : NAN);
	}
	html_number_cell(page, function->profile == PGO_PROFILE_NONE
				       ? cell_unknown()
				       : cell_count(function->entry_count));
	html_number_cell(page,
			 cell_doubted(function->max_count, pgo_function_is_suspect(function)));
	html_number_cell(page, cell_number(function->size));
	if (page->inventory->inputs.count) {
		html(page, "<td class=\"name faint\">");
		html_text(page, input ? input : "?");
		html(page, "</td>");
	}
	html(page, "</tr>\n");
}

void page_function_rows(const struct page *page)
{
	for (size_t i = 0; i < page->functions.count && i < page->options->max_functions; i++)
		print_row(page, &page->functions.items[i]);
}

void page_functions_left_out(const struct page *page)
{
	size_t shown = page->options->max_functions;
	double share = 0;

	if (shown >= page->functions.count)
		return;
	for (size_t i = shown; i < page->functions.count; i++)
		share += fmax(0, page->functions.items[i].share);
	html(page, "<p class=\"left-out\">Left out: the coldest %s of the %s functions",
	     SHOW_NUMBER(page->functions.count - shown), SHOW_NUMBER(page->functions.count));
	if (page->inventory->summary.total) {
		html(page, ", with ");
		html_text(page, SHOW_SHARE(fmin(share, 1)));
		html(page, " of the executions");
	}
	html(page, ". <code>--top=0</code> keeps them all, and <code>pgodump -t</code> lists "
		   "them.</p>");
}
