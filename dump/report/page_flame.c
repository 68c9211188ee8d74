/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's flame graph of a sample profile. */
#include "report/flame.h"
#include "report/page_parts.h"

static void print_frame(const struct page *page, const struct flame *flame, size_t index)
{
	const struct sample_profile *profile = page->report->sampling.profile;
	const struct context_row *row = &flame->rows.list.items[index];
	const struct context_node *node = sample_tree_node(&profile->tree, row->node);
	const char *name = sample_profile_function(profile, row->node);
	double total = (double)flame->rows.total, share = (double)row->inclusive / total;

	html(page, "<div class=\"%s\" style=\"--depth:%u;--start:%.8f;--width:%.8f\" title=\"",
	     node->frame.inlined ? "inlined" : "called", node->depth,
	     (double)flame->starts[index] / total, share);
	html_whole_symbol(page, name);
	html(page, "\n%s samples (", SHOW_NUMBER(row->inclusive));
	html_text(page, SHOW_SHARE(share));
	html(page, "), %s its own\">", SHOW_NUMBER(row->self));
	html_brief_symbol(page, name);
	html(page, "</div>\n");
}

void page_flame(const struct page *page)
{
	struct flame flame = flame_lay_out(page->report->sampling.profile);

	html(page, "<div class=\"flame\" style=\"--levels:%u\">", flame.levels + 1);
	html(page,
	     "<div class=\"all\" style=\"--depth:0;--start:0;--width:1\">all %s samples</div>\n",
	     SHOW_NUMBER(flame.rows.total));
	for (size_t i = 0; flame.rows.total && i < flame.rows.list.count; i++)
		print_frame(page, &flame, i);
	html(page, "</div>");
	if (flame.rows.pruned)
		html(page,
		     "<p class=\"left-out\">The graph leaves out %s context%s with under %g%% of "
		     "the samples or over %d calls deep. <code>pgodump samples</code> can show "
		     "them.</p>",
		     SHOW_NUMBER(flame.rows.pruned), plural(flame.rows.pruned),
		     100 * LEAST_FLAME_SHARE, MAX_FLAME_LEVELS);
	flame_deinit(&flame);
}
