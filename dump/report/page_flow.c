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
		html_share(page, "", edge->probability, "");
	if (!isnan(edge->true_probability))
		html_share(page, ", really ", edge->true_probability, "");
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

	html(page, "<svg width=\"%u\" height=\"%zu\" role=\"group\" aria-label=\"Control flow\">",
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
		html(page, "<td>not in the profile</td>");
	else
		html(page, "<td>%s too %s</td>", SHOW_FACTOR(ratio), ratio > 1 ? "high" : "low");
}

static void print_successors(const struct drawing *d, const struct excerpt_block *block)
{
	const struct page *page = d->page;
	uint32_t others = block->hidden_edges;
	double rest = block->hidden_probability;
	bool marked = false;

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
			html_share(page, " <b>", edge->probability, "</b>");
		if (!marked &&
		    fabs(edge->probability - edge->true_probability) >= notable_difference) {
			html_share(page, " <mark>really ", edge->true_probability, "</mark>");
			marked = true;
		}
		html(page, "</span> ");
	}
	if (others && (rest >= least_probability || !block->edge_count))
		html_share(page, "<span class=\"faint\">elsewhere ", rest, "</span> ");
	if (block->flags & PGO_BLOCK_RETURN)
		html(page, "<span class=\"faint\">returns</span>");
	else if (!block->edge_count && !others)
		html(page, "<span class=\"faint\">does not return</span>");
	html(page, "</td>");
}

static void print_inlinee(const struct page *page, const struct source_scope *scope)
{
	html(page, "<span class=\"faint\">inlined from</span> ");
	html_name(page, scope->function);
}

static void print_source(const struct page *page, const struct source_row *row)
{
	const struct page_options *options = page->options;

	html(page, "<td class=\"source\">");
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
	bool traced = page->report->accuracy, scaled = traced && needs_scaling(page);
	/* All bars share the trace's scale. */
	double ratio = scaled ? page->report->accuracy->usual_ratio : 1, most = 1;

	for (size_t i = 0; i < d->excerpt.blocks.count; i++) {
		most = fmax(most, (double)d->excerpt.blocks.items[i].count.value / ratio);
		most = fmax(most, (double)d->excerpt.blocks.items[i].true_count.value);
	}
	html(page, "<table><thead><tr><th class=\"number\">In the profile</th>");
	if (scaled)
		html(page, "<th class=\"number\">Scaled</th>");
	if (traced)
		html(page, "<th class=\"number\">In the trace</th>");
	html(page, "%s<th>Goes to</th>%s</tr></thead><tbody>\n",
	     d->by_error ? "<th>Error</th>" : "",
	     page->report->source ? "<th class=\"source\">Source</th>" : "");
	for (size_t i = 0; i < d->excerpt.blocks.count; i++) {
		const struct excerpt_block *block = &d->excerpt.blocks.items[i];
		double estimate = block->count.known ? (double)block->count.value / ratio : NAN;

		html(page, d->excerpt.worst_branch && i == d->excerpt.worst_row
				   ? "<tr class=\"worst-branch\">"
				   : "<tr>");
		if (scaled)
			html_number_cell(page, cell_doubted(block->count, d->suspect));
		html_bar_cell(page,
			      scaled ? cell_rounded(estimate)
				     : cell_doubted(block->count, d->suspect),
			      estimate / most);
		if (traced)
			html_bar_cell(page, cell_count(block->true_count),
				      (double)block->true_count.value / most);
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
	if (score->cause == CAUSE_NONE)
		html(page,
		     "Its own counts are about right, but other functions distort its share. ");
	else if (score->cause == CAUSE_NO_PROFILE)
		html(page, "It ran, but its counts are 0. ");
	else if (score->cause == CAUSE_NEVER_RAN)
		html(page, "It has counts, but never ran. ");
	if (score->cause == CAUSE_SCALE || score->cause == CAUSE_SCALE_AND_SHAPE)
		html(page, "Its counts are %s too %s. ", SHOW_FACTOR(score->scale),
		     score->scale > 1 ? "high" : "low");
	if (score->cause == CAUSE_SHAPE || score->cause == CAUSE_SCALE_AND_SHAPE)
		html_share(page, "", 1 - score->local_overlap,
			   " of its counts are on the wrong blocks. ");
	html_share(page, "It causes ", score->loss / page->report->accuracy->loss, " of the loss.");
}

static void print_shares(const struct page *page, const struct ranked_function *ranked)
{
	if (isnan(ranked->true_share)) {
		html_share(page, "", ranked->share, " of the block executions in the profile");
		return;
	}
	html_share(page, "", ranked->true_share, " of the block executions in the trace");
	if (!isnan(ranked->share))
		html_share(page, ", and ", ranked->share, " in the profile");
}

static void print_worst_branch(const struct drawing *d)
{
	const struct page *page = d->page;
	const struct branch_score *branch = d->excerpt.worst_branch;

	if (!branch || fabs(branch->predicted - branch->actual) < notable_difference)
		return;
	html(page, " Its worst branch is BB%u, which goes to BB%u ",
	     d->excerpt.blocks.items[d->excerpt.worst_row].id,
	     cfg_successor_id(page->report->accuracy->cfg, branch->edge));
	html_share(page, "", branch->predicted, " of the time in the profile and ");
	html_share(page, "", branch->actual, " in the trace.");
}

static void print_summary(const struct drawing *d, const struct ranked_function *ranked)
{
	const struct page *page = d->page;

	html(page, "<summary><span class=\"name\">");
	html_function(page, ranked->function, false);
	html(page, "</span> ");
	if (!d->by_error)
		html_count_quality(page, ranked->function);
	html(page, " <span class=\"faint\">");
	if (d->by_error)
		print_cause(page, ranked->score);
	else
		print_shares(page, ranked);
	html(page, "</span></summary>\n<p class=\"note\">");
	html_row_link(page, ranked->function);
	print_worst_branch(d);
	html(page, "</p>");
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
	html(page, "<details class=\"flow\" id=\"%s-%zu\"%s>", by_error ? "worst" : "hottest",
	     page_function_number(page, ranked->function), open ? " open" : "");
	print_summary(&d, ranked);
	html(page, "<div class=\"graph\" tabindex=\"0\">");
	draw_graph(&d);
	print_rows(&d);
	html(page, "</div>");
	if (d.excerpt.blocks.count < blocks) {
		html(page,
		     "<p class=\"left-out\">The graph leaves out %s of the function's %s blocks",
		     SHOW_NUMBER(blocks - d.excerpt.blocks.count), SHOW_NUMBER(blocks));
		html_share(page, ", which have ", 1 - d.excerpt.share, " of its executions.</p>");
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
		     "happens when runs differ in length. The column Scaled divides that out.",
		     SHOW_FACTOR(ratio), ratio > 1 ? "higher" : "lower");
}

void page_worst_flows(const struct page *page)
{
	for (size_t i = 0; i < page->worst.count; i++)
		print_flow(page, &page->worst.items[i], true, i == 0);
}
