/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_print.h"

#include "accuracy/accuracy_print_parts.h"
#include "output/findings.h"
#include "output/table.h"
#include "output/weights.h"
#include "rules/findings.h"
#include "support/memory.h"

static void print_traces(struct doc *doc, const struct observed_counts *observed)
{
	static const struct column columns[] = {
		{ "path" },    { "format" },	   { "sampled" },
		{ "checked" }, { "contradicted" }, { "unbalanced_blocks" },
	};
	struct table table;

	TABLE_BEGIN(&table, doc, "traces", columns);
	for (size_t i = 0; i < observed->sources.count; i++) {
		const struct observed_source *source = &observed->sources.items[i];

		TABLE_ROW(&table, cell_text(source->path), cell_text(source->format),
			  cell_bool(source->sampled), cell_number(source->checked),
			  cell_number(source->contradicted), cell_count(source->unbalanced));
	}
	table_end(&table);
}

static void print_metric_object(struct doc *doc, const char *key, const double *values, bool all)
{
	doc_begin_object(doc, key);
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		if (all || !isnan(values[metric]))
			doc_field(doc, metric_infos[metric].name, NULL, cell_real(values[metric]));
	doc_end_object(doc);
}

static void print_concentration(struct doc *doc, const struct accuracy *accuracy)
{
	const struct concentration *found = &accuracy->concentration;

	if (!found->count) {
		doc_field(doc, "concentration", NULL, cell_none());
		return;
	}
	doc_begin_object(doc, "concentration");
	doc_begin_array(doc, "functions");
	for (size_t i = 0; i < found->count; i++)
		pgo_json_string(&doc->json, NULL,
				accuracy->cfg->functions.items[found->functions[i]].name);
	doc_end_array(doc);
	doc_field(doc, "block_overlap_without", NULL, cell_real(found->overlap_without));
	doc_end_object(doc);
}

/* What diff needs to compare the training of two builds. */
static void print_training(struct doc *doc, const struct pgo_inventory *inventory)
{
	const struct pgo_totals *totals = &inventory->totals;
	struct weights weights = { 0 };

	weights_add(&weights, inventory);
	doc_begin_object(doc, "training");
	doc_field(doc, "executions", NULL, cell_count(totals->executions));
	doc_field(doc, "profile_kind", NULL, weights_kind(totals));
	doc_field(doc, "accepted_weight", NULL,
		  cell_count((struct pgo_count){ totals->accepted_weight, totals->weighed }));
	doc_field(doc, "discarded_weight", NULL,
		  cell_count((struct pgo_count){ totals->discarded_weight, totals->weighed }));
	doc_field(doc, "unverified_weight", NULL,
		  cell_count((struct pgo_count){ totals->unverified_weight, totals->weighed }));
	doc_field(doc, "lacks_weights", NULL, cell_bool(totals->lacks_weights));
	weights_print_lost(doc, totals, &weights, SIZE_MAX);
	doc_end_object(doc);
	weights_deinit(&weights);
}

static void print_json_summary(struct doc *doc, const struct accuracy *accuracy, const char *path)
{
	const char *build_id = accuracy->cfg->binary->file->build_id;

	doc_field(doc, "version", NULL, cell_text(PGOMETA_VERSION));
	doc_field(doc, "path", NULL, cell_text(path));
	doc_field(doc, "build_id", NULL, cell_text(*build_id ? build_id : NULL));
	doc_field(doc, "sampled", NULL, cell_bool(accuracy->observed->sampled));
	print_traces(doc, accuracy->observed);
	doc_begin_object(doc, "totals");
	doc_field(doc, "functions", NULL, cell_number(accuracy->selected_functions));
	doc_field(doc, "covered_functions", NULL, cell_number(accuracy->scored_functions));
	doc_field(doc, "estimate", NULL, cell_real(accuracy->estimate));
	doc_field(doc, "true_count", NULL, cell_rounded(accuracy->actual));
	doc_field(doc, "branch_executions", NULL, cell_rounded(accuracy->branch_executions));
	doc_end_object(doc);
	print_training(doc, cfg_best_inventory(accuracy->cfg));
	print_metric_object(doc, "metrics", accuracy->metrics, true);
	if (accuracy->observed->sampled)
		print_metric_object(doc, "noise_floor", accuracy->noise_floor, false);
	else
		doc_field(doc, "noise_floor", NULL, cell_none());
	print_concentration(doc, accuracy);
	doc_begin_array(doc, "findings");
	for (size_t i = 0; i < accuracy->explanations.count; i++)
		finding_print(doc, path, &accuracy->explanations.items[i].finding);
	doc_end_array(doc);
}

static void describe_run(struct doc *doc, const struct accuracy *accuracy)
{
	const struct observed_counts *observed = accuracy->observed;
	size_t ran = 0;

	for (size_t i = 0; i < accuracy->cfg->functions.count; i++)
		ran += accuracy->functions[i].actual > 0;
	for (size_t i = 0; i < observed->sources.count; i++) {
		const struct observed_source *source = &observed->sources.items[i];

		doc_line(doc, "Trace: %s (%s, %s)", source->path ? source->path : "in the binary",
			 source->format, source->sampled ? "sampled" : "exact");
	}
	doc_line(doc, "%s block %s in %s of %s functions; the profile estimates %s executions.",
		 SHOW_CELL(cell_rounded(accuracy->actual)),
		 observed->sampled ? "samples" : "executions", SHOW_NUMBER(ran),
		 SHOW_NUMBER(accuracy->selected_functions),
		 SHOW_CELL(cell_rounded(accuracy->estimate)));
	if (observed->sampled)
		doc_line(doc,
			 "Noise floor: against so few samples, a perfect profile would score at "
			 "best block overlap %s and probability error %s.",
			 SHOW_CELL(cell_real(accuracy->noise_floor[METRIC_BLOCK_OVERLAP])),
			 SHOW_CELL(cell_real(accuracy->noise_floor[METRIC_PROBABILITY_ERROR])));
}

static void print_metric_table(struct doc *doc, const struct accuracy *accuracy)
{
	static const struct column columns[] = {
		{ NULL, "METRIC", ALIGN_LEFT },
		{ NULL, "VALUE" },
		{ NULL, "BEST" },
		{ NULL, "MEANING", ALIGN_LEFT },
	};
	struct table table;

	doc_blank_line(doc);
	TABLE_BEGIN(&table, doc, NULL, columns);
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		const struct metric_info *info = &metric_infos[metric];

		TABLE_ROW(&table, cell_text(info->name), cell_real(accuracy->metrics[metric]),
			  info->better ? cell_id(info->better == BETTER_HIGHER) : cell_none(),
			  cell_text(info->meaning));
	}
	table_end(&table);
}

static void print_summary(struct doc *doc, const struct accuracy *accuracy, const char *path)
{
	doc_heading(doc, "%s: block overlap %s, probability error %s", path,
		    SHOW_CELL(cell_real(accuracy->metrics[METRIC_BLOCK_OVERLAP])),
		    SHOW_CELL(cell_real(accuracy->metrics[METRIC_PROBABILITY_ERROR])));
	describe_run(doc, accuracy);
	print_metric_table(doc, accuracy);
	if (accuracy->explanations.count)
		doc_heading(doc, "Why:");
	for (size_t i = 0; i < accuracy->explanations.count; i++) {
		const struct pgo_finding *finding = &accuracy->explanations.items[i].finding;
		char *message = doc_message(doc, finding->message);

		doc_line(doc, "  %s: %s", finding->tag, message);
		free(message);
	}
}

void accuracy_print(struct doc *doc, const struct accuracy *accuracy,
		    const struct accuracy_view *view)
{
	if (doc->format == FORMAT_CSV) {
		accuracy_print_counts(doc, accuracy, view->selected);
		return;
	}
	if (doc->format == FORMAT_JSON)
		print_json_summary(doc, accuracy, view->path);
	else
		print_summary(doc, accuracy, view->path);
	accuracy_print_worst_functions(doc, accuracy, view->top);
	accuracy_print_worst_branches(doc, accuracy, view->top);
	if (doc->format == FORMAT_JSON)
		accuracy_print_scores(doc, accuracy, view->selected);
	if (doc->format == FORMAT_JSON && view->with_blocks)
		accuracy_print_counts(doc, accuracy, view->selected);
}

void accuracy_print_gates(struct doc *doc, const gate_list *gates)
{
	static const struct column columns[] = {
		{ NULL, "RESULT", ALIGN_LEFT },
		{ "metric", "METRIC", ALIGN_LEFT },
		{ "value", "VALUE" },
		{ "gate", "GATE", ALIGN_LEFT },
		{ "limit", "LIMIT" },
		{ "baseline", "BASELINE" },
		{ "passed" },
	};
	struct table table;

	if (gates->count)
		doc_heading(doc, "Gates: %s", gates_passed(gates) ? "passed" : "FAILED");
	TABLE_BEGIN(&table, doc, "gates", columns);
	for (const struct gate *gate = gates->items; table.rows < gates->count; gate++)
		TABLE_ROW(&table, cell_text(gate->passed ? "pass" : "FAIL"),
			  cell_text(metric_infos[gate->metric].name), cell_real(gate->value),
			  cell_text(gates_kind_name(gate->kind)), cell_real(gate->limit),
			  gate->kind == GATE_MAX_DROP ? cell_real(gate->baseline) : cell_none(),
			  cell_bool(gate->passed));
	table_end(&table);
}
