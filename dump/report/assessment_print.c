/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/assessment_print.h"

#include "output/table.h"
#include "output/weights.h"
#include "support/memory.h"

enum {
	SHOWN_LOST_FUNCTIONS = 5
};

static void print_fixes(struct doc *doc, const struct assessment *assessment)
{
	static const struct column columns[] = {
		{ "tag" }, { "input" }, { "function" }, { "message" }, { "cure" },
	};
	struct table table;

	if (assessment->fixes.list.count)
		doc_heading(doc, "Most worth fixing:");
	TABLE_BEGIN(&table, doc, "fixes", columns);
	for (size_t i = 0; i < assessment->fixes.list.count; i++) {
		const struct fix *fix = &assessment->fixes.list.items[i];
		const struct pgo_finding *finding = &fix->finding;
		char *problem = doc_message(doc, finding->problem);
		char *message = memory_printf("%s%s%s", finding->input ? finding->input : "",
					      finding->input ? ": " : "", problem);

		doc_line(doc, "  %zu. %s: %s", i + 1, finding->tag, message);
		doc_line(doc, "     %s", fix->cure);
		if (!doc_is_for_people(doc))
			TABLE_ROW(&table, cell_text(finding->tag), cell_text(finding->input),
				  cell_symbol(finding->function), cell_text(message),
				  cell_text(fix->cure));
		free(message);
		free(problem);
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
	const struct pgo_totals *totals = &binary->inventory->totals;
	struct pgo_share profiled = assessment->profiled;
	char *applied = weights_describe_share(totals);
	struct weights weights = { 0 };

	doc_field(doc, "path", NULL, cell_text(binary->path));
	doc_field(doc, "page", NULL, cell_text(page));
	doc_field(doc, "verdict", NULL, cell_text(pgo_verdict_name(assessment->verdict)));
	doc_field(doc, "headline", NULL, cell_text(assessment->headline));
	doc_field(doc, "confirmed", NULL, cell_bool(assessment->confirmed));
	doc_field(doc, "next_step", NULL, cell_text(assessment->next_step));
	doc_field(doc, "status", NULL, cell_text(pgo_status_name(totals->status)));
	doc_field(doc, "profiled_share", NULL, cell_share(profiled.least));
	doc_field(doc, "profiled_share_max", NULL, cell_share(profiled.most));
	doc_heading(doc, "%s: %s.", binary->path, assessment->headline);
	if (applied)
		doc_line(doc, "  %s.", applied);
	free(applied);
	if (!isnan(profiled.least))
		doc_line(doc, "  %s%s of the code has a profile.",
			 profiled.most > profiled.least ? "At least " : "",
			 SHOW_SHARE(profiled.least));
	print_accuracy(doc, report->accuracy);
	if (assessment->next_step)
		doc_line(doc, "  %s", assessment->next_step);
	weights_add(&weights, binary->inventory);
	if (doc_is_for_people(doc))
		weights_print_lost(doc, totals, &weights, SHOWN_LOST_FUNCTIONS);
	else
		weights_print_json(doc, totals, &weights);
	weights_deinit(&weights);
	print_fixes(doc, assessment);
	if (page)
		doc_heading(doc, "Wrote %s", page);
}
