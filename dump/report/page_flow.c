/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's control-flow graphs: a column of blocks, with a row of a table beside each. */
#include <stdio.h>

#include "accuracy/accuracy_print.h"
#include "report/cfg_excerpt_layout.h"
#include "report/page_parts.h"

/* In pixels. The style sheet gives the table's rows the same height. */
enum {
	ROW_HEIGHT = 32,
	BOX_HEIGHT = 20,
	BOX_WIDTH = 60,
	BOX_MARGIN = (ROW_HEIGHT - BOX_HEIGHT) / 2,
	/* Edges arrive this far above the middle of a box, and leave as far below it. */
	PORT_OFFSET = 4,
	FIRST_LANE = 14,
	LANE_WIDTH = 7,
	ARROW_LENGTH = 6,
	MAX_EXTRA_STROKE = 3
};

enum {
	NAMED_SUCCESSORS = 2
};

/* A branch's true probability is shown if it differs by this much. */
static const double notable_difference = 0.05;
/* Less than this is not worth a word. */
static const double least_probability = 0.0005;
/* A lighter edge is drawn faintly. */
static const double rare_weight = 0.01;

struct drawing {
	const struct page *page;
	struct cfg_excerpt excerpt;
	struct excerpt_layout layout;
	bool by_error, suspect;
	unsigned left; /* of the boxes */
};

static unsigned lane_distance(uint32_t lane)
{
	return FIRST_LANE + lane * LANE_WIDTH;
}

static void print_share(const struct page *page, const char *before, double share,
			const char *after)
{
	html(page, "%s", before);
	html_text(page, SHOW_SHARE(share));
	html(page, "%s", after);
}

/* How many times larger or smaller. */
static const char *display_factor(double ratio, struct cell_buffer *buffer)
{
	double factor = fmax(ratio, 1 / ratio);

	if (factor < 10)
		snprintf(buffer->text, sizeof(buffer->text), "%.1f&times;", factor);
	else
		snprintf(buffer->text, sizeof(buffer->text), "%.30s&times;",
			 SHOW_CELL(cell_rounded(factor)));
	return buffer->text;
}

#define SHOW_FACTOR(ratio) display_factor(ratio, &(struct cell_buffer){ { 0 } })

static void draw_edge(const struct drawing *d, size_t index)
{
	const struct page *page = d->page;
	const struct excerpt_edge *edge = &d->excerpt.edges.items[index];
	unsigned from = edge->source * ROW_HEIGHT + ROW_HEIGHT / 2;
	unsigned to = edge->target * ROW_HEIGHT + ROW_HEIGHT / 2;
	const char *style = edge->weight < rare_weight ? " rare" : "";

	if (edge->detour)
		style = " detour";
	html(page, "<g class=\"edge%s\"><path stroke-width=\"%.1f\" d=\"", style,
	     1 + MAX_EXTRA_STROKE * sqrt(edge->weight));
	if (route_of(edge) == ROUTE_STRAIGHT) {
		unsigned x = d->left + BOX_WIDTH / 2, tip = to - BOX_HEIGHT / 2;

		html(page, "M%u %uV%u\"/><path class=\"arrow\" d=\"M%u %ul-4 -6h8z\"/>", x,
		     from + BOX_HEIGHT / 2, tip - ARROW_LENGTH + 1, x, tip);
	} else {
		int side = route_of(edge) == ROUTE_UP ? -1 : 1;
		int x = (int)d->left + (side > 0 ? BOX_WIDTH : 0);

		html(page, "M%d %uh%dV%uH%d\"/><path class=\"arrow\" d=\"M%d %ul%d -4v8z\"/>", x,
		     from + PORT_OFFSET, side * (int)lane_distance(d->layout.lanes[index]),
		     to - PORT_OFFSET, x + side * (ARROW_LENGTH - 1), x, to - PORT_OFFSET,
		     side * ARROW_LENGTH);
	}
	html(page, "<title>BB%u to BB%u: ", d->excerpt.blocks.items[edge->source].id,
	     d->excerpt.blocks.items[edge->target].id);
	if (edge->detour)
		html(page, "through blocks that are left out");
	else
		print_share(page, "", edge->probability, "");
	if (!isnan(edge->true_probability))
		print_share(page, ", really ", edge->true_probability, "");
	html(page, "</title></g>");
}

static void draw_graph(const struct drawing *d)
{
	static const char *const deviations[] = {
		[DEVIATION_UNKNOWN] = "unknown", [DEVIATION_FAR_UNDER] = "far-under",
		[DEVIATION_UNDER] = "under",	 [DEVIATION_NONE] = "right",
		[DEVIATION_OVER] = "over",	 [DEVIATION_FAR_OVER] = "far-over",
	};
	const struct page *page = d->page;

	html(page, "<svg width=\"%u\" height=\"%zu\" role=\"img\" aria-label=\"Control flow\">",
	     d->left + BOX_WIDTH + lane_distance(d->layout.lane_counts[ROUTE_DOWN]),
	     d->excerpt.blocks.count * ROW_HEIGHT);
	for (size_t i = 0; i < d->excerpt.edges.count; i++)
		draw_edge(d, i);
	for (unsigned i = 0; i < d->excerpt.blocks.count; i++) {
		const struct excerpt_block *block = &d->excerpt.blocks.items[i];

		html(page,
		     "<g class=\"block %s\"><rect x=\"%u\" y=\"%u\" width=\"%d\" height=\"%d\" "
		     "rx=\"4\"/><text x=\"%u\" y=\"%u\">BB%u</text></g>",
		     d->by_error ? deviations[block->deviation] : html_heat_class(block->heat),
		     d->left, i * ROW_HEIGHT + BOX_MARGIN, BOX_WIDTH, BOX_HEIGHT,
		     d->left + BOX_WIDTH / 2, i * ROW_HEIGHT + ROW_HEIGHT / 2, block->id);
	}
	html(page, "</svg>\n");
}

static void print_deviation(const struct page *page, const struct excerpt_block *block)
{
	double ratio = block->expected / (double)block->true_count.value;

	if (block->deviation == DEVIATION_NONE || block->deviation == DEVIATION_UNKNOWN)
		html(page, "<td></td>");
	else if (!block->true_count.value)
		html(page, "<td>%s</td>",
		     page->report->accuracy->observed->sampled ? "no samples" : "never ran");
	else if (!block->count.value)
		html(page, "<td>unforeseen</td>");
	else
		html(page, "<td>%s too %s</td>", SHOW_FACTOR(ratio), ratio > 1 ? "high" : "low");
}

static void print_successors(const struct drawing *d, const struct excerpt_block *block)
{
	const struct page *page = d->page;
	uint32_t others = block->hidden_edges;
	double rest = block->hidden_probability;

	html(page, "<td class=\"successors\">");
	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct excerpt_edge *edge = &d->excerpt.edges.items[block->first_edge + i];

		if (i >= NAMED_SUCCESSORS) {
			others++;
			rest += edge->probability;
			continue;
		}
		html(page, "<span>BB%u", d->excerpt.blocks.items[edge->target].id);
		if (block->edge_count + block->hidden_edges > 1)
			print_share(page, " <b>", edge->probability, "</b>");
		if (!i && fabs(edge->probability - edge->true_probability) >= notable_difference)
			print_share(page, " <mark>really ", edge->true_probability, "</mark>");
		html(page, "</span> ");
	}
	if (others && (rest >= least_probability || !block->edge_count))
		print_share(page, "<span class=\"faint\">elsewhere ", rest, "</span> ");
	if (block->flags & PGO_BLOCK_RETURN)
		html(page, "<span class=\"faint\">returns</span>");
	else if (!block->edge_count && !others)
		html(page, "<span class=\"faint\">does not return</span>");
	html(page, "</td>");
}

static void print_inlinee(const struct page *page, const struct source_scope *scope)
{
	html(page, "<span class=\"faint\">inlined from</span> ");
	html_brief_symbol(page, scope->function);
}

static void print_source(const struct page *page, const struct source_row *row)
{
	const struct page_options *options = page->options;

	html(page, "<td class=\"name\">");
	if (row) {
		const char *line = options->read_line
					   ? options->read_line(options->user, row->position.file,
								row->position.line)
					   : NULL;

		html_position(page, &row->position);
		html(page, " ");
		if (line)
			html_source_line(page, line);
		else if (row->scope && row->scope->caller)
			print_inlinee(page, row->scope);
	}
	html(page, "</td>");
}

/* Whether the run's length differs so much from the training's that errors need explaining. */
static bool needs_scaling(const struct page *page)
{
	return fabs(log(page->report->accuracy->usual_ratio)) > log(1 + notable_difference);
}

static void print_rows(const struct drawing *d)
{
	const struct page *page = d->page;
	bool traced = page->report->accuracy, scaled = d->by_error && needs_scaling(page);
	double most = 1, most_true = 1;

	for (size_t i = 0; i < d->excerpt.blocks.count; i++) {
		most = fmax(most, (double)d->excerpt.blocks.items[i].count.value);
		most_true = fmax(most_true, (double)d->excerpt.blocks.items[i].true_count.value);
	}
	html(page, "<table><thead><tr><th class=\"number\">In the profile</th>");
	if (scaled)
		html(page, "<th class=\"number\">Scaled</th>");
	if (traced)
		html(page, "<th class=\"number\">In the trace</th>");
	html(page, "%s<th>Goes to</th>%s</tr></thead><tbody>\n",
	     d->by_error ? "<th>Error</th>" : "",
	     page->report->source ? "<th class=\"name\">Source</th>" : "");
	for (size_t i = 0; i < d->excerpt.blocks.count; i++) {
		const struct excerpt_block *block = &d->excerpt.blocks.items[i];

		html(page, "<tr>");
		html_bar_cell(page, cell_doubted(block->count, d->suspect),
			      (double)block->count.value / most);
		if (scaled)
			html_number_cell(page, cell_rounded(block->expected));
		if (traced)
			html_bar_cell(page, cell_count(block->true_count),
				      (double)block->true_count.value / most_true);
		if (d->by_error)
			print_deviation(page, block);
		print_successors(d, block);
		if (page->report->source)
			print_source(page, block->source);
		html(page, "</tr>\n");
	}
	html(page, "</tbody></table>");
}

static void print_cause(const struct page *page, const struct function_score *score)
{
	if (score->cause == CAUSE_NO_PROFILE)
		html(page, "ran, but its counts are 0");
	else if (score->cause == CAUSE_NEVER_RAN)
		html(page, "has counts, but never ran");
	if (score->cause == CAUSE_SCALE || score->cause == CAUSE_SCALE_AND_SHAPE)
		html(page, "counts %s too %s%s", SHOW_FACTOR(score->scale),
		     score->scale > 1 ? "high" : "low", score->cause == CAUSE_SCALE ? "" : ", ");
	if (score->cause == CAUSE_SHAPE || score->cause == CAUSE_SCALE_AND_SHAPE)
		print_share(page, "", 1 - score->local_overlap, " on the wrong blocks");
	print_share(page, " &middot; ", score->loss, " of overlap lost");
}

static void print_flow(const struct page *page, const struct ranked_function *ranked, bool by_error,
		       bool open)
{
	struct drawing d = { page, cfg_excerpt_of_function(page->report, ranked, by_error),
			     .by_error = by_error,
			     .suspect = pgo_function_is_suspect(ranked->function) };
	uint32_t blocks = ranked->function->block_count;

	d.layout = cfg_excerpt_lay_out(&d.excerpt);
	d.left = lane_distance(d.layout.lane_counts[ROUTE_UP]);
	html(page, "<details class=\"flow\"%s><summary><span class=\"name\">", open ? " open" : "");
	html_function(page, ranked->function);
	html(page, "</span> <span class=\"faint\">");
	if (by_error)
		print_cause(page, ranked->score);
	else
		print_share(page, "", ranked->share, " of all block executions");
	html(page, "</span></summary>\n<div class=\"graph\">");
	draw_graph(&d);
	print_rows(&d);
	html(page, "</div>");
	if (d.excerpt.blocks.count < blocks) {
		html(page, "<p class=\"left-out\">Left out: %s of its %s blocks",
		     SHOW_NUMBER(blocks - d.excerpt.blocks.count), SHOW_NUMBER(blocks));
		print_share(page, ", with ", 1 - d.excerpt.share, " of its executions.</p>");
	}
	html(page, "</details>\n");
	free(d.layout.lanes);
	cfg_excerpt_deinit(&d.excerpt);
}

void page_hottest_flows(const struct page *page)
{
	for (size_t i = 0; i < page->hottest.count; i++)
		print_flow(page, &page->hottest.items[i], false, i == 0);
}

void page_scaling(const struct page *page)
{
	double ratio = page->report->accuracy->usual_ratio;

	if (needs_scaling(page))
		html(page,
		     "In a typical function, the profile's counts are %s %s than the trace's, as "
		     "when runs differ in length. They are scaled by that before they are judged.",
		     SHOW_FACTOR(ratio), ratio > 1 ? "higher" : "lower");
}

void page_worst_flows(const struct page *page)
{
	for (size_t i = 0; i < page->worst.count; i++)
		print_flow(page, &page->worst.items[i], true, i == 0);
}
