/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/bisection_print.h"

#include "output/table.h"

static void print_culprit(struct doc *doc, const struct bisection *bisection)
{
	static const struct column columns[] = {
		{ "pass" }, { "on" }, { "number" }, { "before" }, { "after" },
	};
	const struct pass_run *run = &bisection->culprit;
	struct table table;

	TABLE_BEGIN(&table, doc, "culprits", columns);
	if (run->pass) {
		doc_line(doc, "%s on %s (pass %u) took %s from %.3f to %.3f.", run->pass,
			 doc_name(doc, run->subject), run->number,
			 metric_infos[bisection->metric].name, bisection->before.score,
			 bisection->after.score);
		if (doc->format == FORMAT_JSON)
			TABLE_ROW(&table, cell_text(run->pass), cell_symbol(run->subject),
				  cell_id(run->number), cell_real(bisection->before.score),
				  cell_real(bisection->after.score));
	}
	table_end(&table);
}

void bisection_print(struct doc *doc, const struct bisection *bisection)
{
	static const struct column columns[] = { { "limit" }, { "score" } };
	const char *metric = metric_infos[bisection->metric].name;
	bool found = bisection->culprit.pass;
	struct table table;

	doc_field(doc, "metric", NULL, cell_text(metric));
	print_culprit(doc, bisection);
	doc_line(doc, "%s %s is %.3f after pass %u and %.3f after pass %u.",
		 found ? "In all," : "No pass is to blame:", metric, bisection->start.score,
		 bisection->start.limit, bisection->end.score, bisection->end.limit);
	if (found && bisection_loses(bisection, bisection->start, bisection->before))
		doc_line(doc, "Earlier passes also lower the score; find them with --last=%u.",
			 bisection->before.limit);
	if (found && bisection_loses(bisection, bisection->after, bisection->end))
		doc_line(doc, "Later passes also lower the score; find them with --first=%u.",
			 bisection->after.limit);
	TABLE_BEGIN(&table, doc, "builds", columns);
	for (size_t i = 0; doc->format == FORMAT_JSON && i < bisection->points.count; i++)
		TABLE_ROW(&table, cell_id(bisection->points.items[i].limit),
			  cell_real(bisection->points.items[i].score));
	table_end(&table);
}
