/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/assessment_print.h"

#include "output/table.h"

static void print_fixes(struct doc *doc, const struct assessment *assessment)
{
	static const struct column columns[] = {
		{ "tag" }, { "input" }, { "function" }, { "message" }, { "cure" },
	};
	struct table table;

	if (assessment->fixes.count)
		doc_heading(doc, "Most worth fixing:");
	TABLE_BEGIN(&table, doc, "fixes", columns);
	for (size_t i = 0; i < assessment->fixes.count; i++) {
		const struct fix *fix = &assessment->fixes.items[i];

		if (doc_is_for_people(doc)) {
			doc_line(doc, "  %zu. %s: %s", i + 1, fix->tag, fix->problem);
			doc_line(doc, "     %s", fix->cure);
		} else {
			TABLE_ROW(&table, cell_text(fix->tag), cell_text(fix->input),
				  cell_symbol(fix->function), cell_text(fix->problem),
				  cell_text(fix->cure));
		}
	}
	table_end(&table);
}

static void print_accuracy(struct doc *doc, const struct accuracy *accuracy)
{
	if (!accuracy) {
		doc_field(doc, "metrics", NULL, cell_none());
		return;
	}
	doc_begin_object(doc, "metrics");
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		doc_field(doc, metric_infos[metric].name, NULL,
			  cell_real(accuracy->metrics[metric]));
	doc_end_object(doc);
	doc_line(doc, "  Block overlap with the trace is %s, and probability error %s.",
		 SHOW_CELL(cell_real(accuracy->metrics[METRIC_BLOCK_OVERLAP])),
		 SHOW_CELL(cell_real(accuracy->metrics[METRIC_PROBABILITY_ERROR])));
}

void assessment_print(struct doc *doc, const struct report_data *report,
		      const struct assessment *assessment, const char *page)
{
	const struct binary *binary = report->binary;
	struct pgo_share profiled = assessment->profiled;

	doc_field(doc, "path", NULL, cell_text(binary->path));
	doc_field(doc, "page", NULL, cell_text(page));
	doc_field(doc, "verdict", NULL, cell_text(pgo_verdict_name(assessment->verdict)));
	doc_field(doc, "headline", NULL, cell_text(assessment->headline));
	doc_field(doc, "status", NULL,
		  cell_text(pgo_status_name(binary->inventory->totals.status)));
	doc_field(doc, "profiled_share", NULL, cell_share(profiled.least));
	doc_field(doc, "profiled_share_max", NULL, cell_share(profiled.most));
	doc_heading(doc, "%s: %s.", binary->path, assessment->headline);
	if (!isnan(profiled.least))
		doc_line(doc, "  %s%s of the code has a profile.",
			 profiled.most > profiled.least ? "At least " : "",
			 SHOW_SHARE(profiled.least));
	print_accuracy(doc, report->accuracy);
	print_fixes(doc, assessment);
	if (page)
		doc_heading(doc, "Wrote %s", page);
}
