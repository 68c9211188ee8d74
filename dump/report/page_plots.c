/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's plots of estimates against the truth. */
#include <stdio.h>

#include "accuracy/accuracy_print.h"
#include "report/page_parts.h"
#include "report/scatter.h"

/* In the units of a plot's view box. */
enum {
	SIDE = 400,
	LEFT = 66,
	TOP = 14,
	RIGHT = 22,
	BOTTOM = 52,
	LABEL_GAP = 12,
	MAX_TICKS = 10
};

static const double plain_radius = 2.2, least_radius = 1.2, most_radius = 8;

static double plot_x(double place)
{
	return LEFT + SIDE * place;
}

static double plot_y(double place)
{
	return TOP + SIDE * (1 - place);
}

static void begin_plot(const struct page *page, const char *across, const char *up)
{
	html(page,
	     "<svg class=\"plot\" viewBox=\"0 0 %d %d\" role=\"group\" aria-label=\"%s against "
	     "%s\">",
	     LEFT + SIDE + RIGHT, TOP + SIDE + BOTTOM, up, across);
	html(page, "<text class=\"axis\" x=\"%d\" y=\"%d\">%s</text>", LEFT + SIDE / 2,
	     TOP + SIDE + BOTTOM - LABEL_GAP, across);
	html(page, "<text class=\"axis\" transform=\"translate(%d %d) rotate(-90)\">%s</text>\n",
	     LABEL_GAP, TOP + SIDE / 2, up);
}

/* Both axes have the same scale. */
static void draw_tick(const struct page *page, double place, const char *label)
{
	double x = plot_x(place), y = plot_y(place);

	html(page, "<path class=\"grid\" d=\"M%.1f %dv%dM%d %.1fh%d\"/>", x, TOP, SIDE, LEFT, y,
	     SIDE);
	html(page, "<text x=\"%.1f\" y=\"%d\">%s</text>", x, TOP + SIDE + LABEL_GAP + 4, label);
	html(page, "<text class=\"up\" x=\"%d\" y=\"%.1f\">%s</text>\n", LEFT - LABEL_GAP, y,
	     label);
}

static void draw_decade(const struct page *page, unsigned decades, unsigned decade)
{
	static const char *const suffixes[] = { "", "k", "M", "G", "T", "P", "E" };
	char label[8];

	snprintf(label, sizeof(label), "%.*s%s", (int)(decade % 3) + 1, "100",
		 suffixes[decade / 3]);
	draw_tick(page, scatter_count_position(decades, pow(10, decade)), label);
}

static void draw_line(const struct page *page, const struct mark *from, const struct mark *to)
{
	html(page, "<path class=\"ideal\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", plot_x(from->x),
	     plot_y(from->y), plot_x(to->x), plot_y(to->y));
}

/* Series differ in shape as well as in colour. Returns the element's name. */
static const char *begin_shape(const struct page *page, uint32_t series, double x, double y,
			       double r)
{
	if (!series) {
		html(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"", x, y, r);
		return "circle";
	}
	r *= 1.3;
	html(page, "<path class=\"series%u\" d=\"", series);
	if (series == 1)
		html(page, "M%.1f %.1fl%.1f %.1f %.1f %.1f %.1f %.1fz\"", x, y - r, r, r, -r, r, -r,
		     -r);
	else if (series == 2)
		html(page, "M%.1f %.1fl%.1f %.1fh%.1fz\"", x, y - r, r, 1.7 * r, -2 * r);
	else
		html(page, "M%.1f %.1fh%.1fv%.1fh%.1fz\"", x - 0.7 * r, y - 0.7 * r, 1.4 * r,
		     1.4 * r, -1.4 * r);
	return "path";
}

static void describe_mark(const struct page *page, const struct mark *mark)
{
	const struct cfg *cfg = page->report->accuracy->cfg;

	html_brief_symbol(page, cfg_function_of(cfg, mark->block)->name);
	html(page, "\nBB%u", cfg->blocks.items[mark->block].id);
	if (mark->edge == PGO_NO_INDEX) {
		html(page, ": estimated %s, in the trace %s",
		     SHOW_CELL(cell_rounded(mark->estimate)),
		     SHOW_CELL(cell_rounded(mark->actual)));
		return;
	}
	html(page, " to BB%u: predicted ", cfg_successor_id(cfg, mark->edge));
	html_text(page, SHOW_SHARE(mark->estimate));
	html(page, ", really ");
	html_text(page, SHOW_SHARE(mark->actual));
	html(page, " of %s",
	     SHOW_CELL(cell_count(flow_out_of(&page->report->accuracy->observed->flow,
					      &cfg->blocks.items[mark->block]))));
}

/* Weights span many decades, so areas in proportion would leave only a few marks to see. */
static double weighted_radius(double weight)
{
	return fmax(most_radius * cbrt(weight), least_radius);
}

static void draw_marks(const struct page *page, const struct scatter *scatter, bool by_weight)
{
	const struct cfg *cfg = page->report->accuracy->cfg;

	html(page, "<g class=\"marks\">");
	for (size_t i = 0; i < scatter->marks.count; i++) {
		const struct mark *mark = &scatter->marks.items[i];
		double radius = by_weight ? weighted_radius(mark->weight / scatter->top_weight)
					  : plain_radius;
		const char *element =
			begin_shape(page, mark->series, plot_x(mark->x), plot_y(mark->y), radius);

		html(page, " data-function=\"%u\"><title>",
		     cfg->blocks.items[mark->block].function);
		describe_mark(page, mark);
		html(page, "</title></%s>\n", element);
	}
	html(page, "</g>");
}

/* Takes over the marks. */
static void end_plot(const struct page *page, struct scatter *scatter, const char *things)
{
	html(page, "</svg>");
	if (scatter->marks.count < scatter->points)
		html(page,
		     "<p class=\"left-out\">%s marks stand for %s %s. Where marks overlap, only "
		     "the heaviest is drawn.</p>",
		     SHOW_NUMBER(scatter->marks.count), SHOW_NUMBER(scatter->points), things);
	pgo_vec_deinit(&scatter->marks);
}

void page_count_plot(const struct page *page)
{
	const struct accuracy *accuracy = page->report->accuracy;
	struct count_scatter counts = scatter_counts(accuracy, &page->worst);

	begin_plot(page,
		   accuracy->observed->sampled ? "Samples in the trace" : "Count in the trace",
		   "Count in the profile");
	draw_tick(page, 0, "0");
	for (unsigned i = 0; i <= counts.decades; i += 1 + counts.decades / MAX_TICKS)
		draw_decade(page, counts.decades, i);
	draw_marks(page, &counts.scatter, false);
	if (counts.has_line)
		draw_line(page, &counts.line[0], &counts.line[1]);
	end_plot(page, &counts.scatter, "blocks");
}

void page_calibration_plot(const struct page *page)
{
	static const char *const ticks[] = { "0%", "25%", "50%", "75%", "100%" };
	struct calibration calibration = scatter_calibrate(page->report->accuracy, &page->worst);

	begin_plot(page, "Probability in the profile", "Share taken in the trace");
	for (size_t i = 0; i < PGO_LENGTH(ticks); i++)
		draw_tick(page, 0.25 * (double)i, ticks[i]);
	draw_marks(page, &calibration.scatter, true);
	draw_line(page, &(struct mark){ 0, 0 }, &(struct mark){ 1, 1 });
	html(page, "<polyline class=\"mean\" points=\"");
	for (size_t i = 0; i < CALIBRATION_BINS; i++)
		if (calibration.bins[i].weight > 0)
			html(page, "%.1f,%.1f ", plot_x(calibration.bins[i].x),
			     plot_y(calibration.bins[i].y));
	html(page, "\"/>");
	end_plot(page, &calibration.scatter, "edges");
}

void page_series(const struct page *page)
{
	for (uint32_t i = 0; i < page->worst.count && i < MAX_SERIES; i++) {
		html(page, "<li><svg viewBox=\"-6 -6 12 12\">");
		begin_shape(page, i + 1, 0, 0, 4);
		html(page, "/></svg>");
		html_function(page, page->worst.items[i].function, true);
		html(page, "</li>");
	}
}

static bool is_a_fix(const struct assessment *assessment, const struct pgo_finding *finding)
{
	for (size_t i = 0; i < assessment->fixes.list.count; i++)
		if (assessment->fixes.list.items[i].finding.tag == finding->tag &&
		    assessment->fixes.list.items[i].finding.function == finding->function)
			return true;
	return false;
}

void page_explanations(const struct page *page)
{
	const struct accuracy *accuracy = page->report->accuracy;

	for (size_t i = 0; i < accuracy->explanations.count; i++) {
		if (is_a_fix(page->assessment, &accuracy->explanations.items[i].finding))
			continue;
		html(page, "<li><span class=\"tag\">");
		html_text(page, accuracy->explanations.items[i].finding.tag);
		html(page, "</span> ");
		html_message(page, accuracy->explanations.items[i].finding.message,
			     accuracy->explanations.items[i].finding.function);
		html(page, "</li>\n");
	}
}

void page_metric_rows(const struct page *page)
{
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		const struct metric_info *info = &metric_infos[metric];

		html(page, "<tr><td><code>%s</code></td>", info->name);
		html_number_cell(page, cell_real(page->report->accuracy->metrics[metric]));
		html_number_cell(page, info->better ? cell_id(info->better == BETTER_HIGHER)
						    : cell_none());
		html(page, "<td class=\"prose\">%s</td></tr>\n", info->meaning);
	}
}
