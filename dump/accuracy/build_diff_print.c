/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/build_diff_print.h"

#include <stdio.h>

#include "output/table.h"

/* Below these, a comparison says more about the traces than about the builds. */
static const double same_workload = 0.7, enough_samples = 0.95;

static const struct {
	const char *key, *heading;
} lists[CHANGE_KIND_COUNT] = {
	[CHANGE_LOST_PROFILE] = { "lost_profile",
				  "Lost their profile (stale, missing, or no longer trained)" },
	[CHANGE_GAINED_PROFILE] = { "gained_profile", "Gained a profile" },
	[CHANGE_TURNED_HOT] = { "turned_hot", "Turned hot" },
	[CHANGE_TURNED_COLD] = { "turned_cold", "Turned colder" },
	[CHANGE_REMOVED] = { "removed", "Gone (deleted, or inlined everywhere)" },
	[CHANGE_ADDED] = { "added", "New" },
	[CHANGE_MOVED_METRIC] = { "moved_functions", "Functions that moved a metric" },
};

/* People are shown the sign. */
static struct cell cell_change(const struct doc *doc, double change, struct cell_buffer *buffer)
{
	if (!doc_is_for_people(doc) || !isfinite(change))
		return cell_real(change);
	snprintf(buffer->text, sizeof(buffer->text), fabs(change) < 0.0005 ? "0" : "%+.3f", change);
	return cell_text(buffer->text);
}

#define CHANGE(doc, change) cell_change(doc, change, &(struct cell_buffer){ { 0 } })

static void print_side(struct doc *doc, const char *key, const struct scorecard *card,
		       double unmatched)
{
	doc_begin_object(doc, key);
	doc_field(doc, "path", NULL, cell_text(card->path));
	doc_field(doc, "version", NULL, cell_text(card->version));
	doc_field(doc, "build_id", NULL, cell_text(card->build_id));
	doc_field(doc, "functions", NULL, cell_number(card->functions.count));
	doc_field(doc, "true_count", NULL, cell_rounded(card->actual));
	doc_field(doc, "unmatched_share", NULL, cell_share(unmatched));
	doc_field(doc, "executions", NULL, cell_count(card->totals.executions));
	weights_print_json(doc, &card->totals, &card->weights);
	doc_end_object(doc);
}

static void print_training(struct doc *doc, const struct build_diff *diff)
{
	const struct pgo_totals *old = &diff->old->totals, *new = &diff->new->totals;
	double old_share = pgo_matched_share(old), new_share = pgo_matched_share(new);

	if (!isnan(old_share) || !isnan(new_share))
		doc_line(doc,
			 "The share of the profile's weight that was applied went from %s to %s.",
			 SHOW_SHARE(old_share), SHOW_SHARE(new_share));
	if (diff->training_collapsed)
		doc_line(doc, "Training ran far less: %s blocks, down from %s.",
			 SHOW_NUMBER(new->executions.value), SHOW_NUMBER(old->executions.value));
	doc_field(doc, "training_collapsed", NULL, cell_bool(diff->training_collapsed));
}

static void print_headline(struct doc *doc, const struct build_diff *diff)
{
	doc_heading(doc, "From %s to %s", diff->old->path, diff->new->path);
	print_training(doc, diff);
	if (build_diff_is_scored(diff))
		doc_line(doc, "Block overlap went from %s to %s.",
			 SHOW_CELL(cell_real(diff->old->metrics[METRIC_BLOCK_OVERLAP])),
			 SHOW_CELL(cell_real(diff->new->metrics[METRIC_BLOCK_OVERLAP])));
	doc_line(doc, "Of %s functions, %s lost their profile, %s turned hot and %s turned colder.",
		 SHOW_NUMBER(diff->new->functions.count),
		 SHOW_NUMBER(diff->functions[CHANGE_LOST_PROFILE].count),
		 SHOW_NUMBER(diff->functions[CHANGE_TURNED_HOT].count),
		 SHOW_NUMBER(diff->functions[CHANGE_TURNED_COLD].count));
	if (!build_diff_is_scored(diff))
		doc_line(doc, "To compare accuracy too, give --old-trace and --new-trace, or two "
			      "stored reports.");
}

static void warn(struct doc *doc, const char *text)
{
	doc_line(doc, "Warning: %s.", text);
	if (doc->format == FORMAT_JSON)
		pgo_json_string(&doc->json, NULL, text);
}

static void print_warnings(struct doc *doc, const struct build_diff *diff)
{
	doc_begin_array(doc, "warnings");
	if (diff->workload_overlap < same_workload)
		warn(doc, "the two runs branched in different places, so their workloads seem to "
			  "differ");
	if (diff->old->noise_floor < enough_samples || diff->new->noise_floor < enough_samples)
		warn(doc, "a trace has too few samples for small changes to mean anything");
	if (diff->hot_functions_unverified)
		warn(doc, "the calls to a hot function are now inlined or cold, so the binary does "
			  "not show whether it kept its profile; compile with pgometa-cc");
	doc_end_array(doc);
}

static void print_metrics(struct doc *doc, const struct build_diff *diff)
{
	static const struct column columns[] = {
		{ "metric", "METRIC", ALIGN_LEFT },
		{ "old", "OLD" },
		{ "new", "NEW" },
		{ "change", "CHANGE" },
		{ NULL, "", ALIGN_LEFT },
	};
	struct table table;

	if (build_diff_is_scored(diff) && doc->format == FORMAT_TEXT)
		doc_blank_line(doc);
	TABLE_BEGIN(&table, doc, "metrics", columns);
	for (enum metric metric = 0; build_diff_is_scored(diff) && metric < METRIC_COUNT;
	     metric++) {
		double old = diff->old->metrics[metric], new = diff->new->metrics[metric];
		double drop = metric_drop(metric, old, new);
		const char *verdict = drop > 0 ? "worse" : "better";

		TABLE_ROW(&table, cell_text(metric_infos[metric].name), cell_real(old),
			  cell_real(new), CHANGE(doc, new - old),
			  cell_text(fabs(drop) >= NOTABLE_CHANGE ? verdict : ""));
	}
	table_end(&table);
}

/* Begins a list, and gives the number of its rows to show. */
static size_t print_heading(struct doc *doc, const char *heading, size_t count, size_t top)
{
	if (count > top)
		doc_heading(doc, "%s, the first %zu of %s:", heading, top, SHOW_NUMBER(count));
	else if (count)
		doc_heading(doc, "%s:", heading);
	return PGO_MIN(count, top);
}

static const struct column profile_columns[] = {
	{ "old_entry_count", "OLD ENTRIES" },
	{ "new_entry_count", "NEW ENTRIES" },
	{ "old_max_count", "OLD HOTTEST" },
	{ "new_max_count", "NEW HOTTEST" },
	{ "old_heat", "WAS", ALIGN_LEFT },
	{ "new_heat", "IS", ALIGN_LEFT },
	{ "name", "FUNCTION", ALIGN_NAME },
	{ NULL, "FILE", ALIGN_LEFT },
	{ "file" },
	{ "old_count_quality" },
	{ "new_count_quality" },
};

static struct cell hottest_cell(const struct card_function *function)
{
	if (!function)
		return cell_none();
	return cell_doubted(scorecard_max_count(function),
			    function->count_quality == PGO_QUALITY_SUSPECT);
}

static struct cell quality_cell(const struct card_function *function)
{
	return function ? cell_text(pgo_count_quality_name(function->count_quality)) : cell_none();
}

static void add_profile_change(struct table *table, const struct function_change *change)
{
	const struct card_function *old = change->old, *new = change->new;
	const char *file = changed_function(change)->file;

	TABLE_ROW(table, old ? cell_number(old->entry_count) : cell_none(),
		  new ? cell_number(new->entry_count) : cell_none(), hottest_cell(old),
		  hottest_cell(new), old ? cell_text(scorecard_heat_name(old)) : cell_none(),
		  new ? cell_text(scorecard_heat_name(new)) : cell_none(),
		  cell_symbol(changed_function(change)->name),
		  cell_text(file ? basename(file) : ""), cell_text(file), quality_cell(old),
		  quality_cell(new));
}

static const struct column score_columns[] = {
	{ "block_overlap_change", "BLOCK OVERLAP" },
	{ "probability_error_change", "PROBABILITY ERROR" },
	{ "old_local_overlap", "OLD SHAPE" },
	{ "new_local_overlap", "NEW SHAPE" },
	{ "name", "FUNCTION", ALIGN_NAME },
	{ "file" },
};

static void add_score_change(struct table *table, const struct function_change *change)
{
	TABLE_ROW(table, CHANGE(table->doc, 0 - change->loss), CHANGE(table->doc, change->error),
		  change->old ? cell_real(change->old->local_overlap) : cell_none(),
		  change->new ? cell_real(change->new->local_overlap) : cell_none(),
		  cell_symbol(changed_function(change)->name),
		  cell_text(changed_function(change)->file));
}

static void print_functions(struct doc *doc, const struct build_diff *diff, enum change_kind kind,
			    size_t top)
{
	size_t count = print_heading(doc, lists[kind].heading, diff->functions[kind].count, top);
	bool scores = kind == CHANGE_MOVED_METRIC;
	struct table table;

	if (scores)
		TABLE_BEGIN(&table, doc, lists[kind].key, score_columns);
	else
		TABLE_BEGIN(&table, doc, lists[kind].key, profile_columns);
	for (size_t i = 0; i < count; i++)
		(scores ? add_score_change : add_profile_change)(&table,
								 &diff->functions[kind].items[i]);
	table_end(&table);
}

static void print_branches(struct doc *doc, const struct build_diff *diff, size_t top)
{
	static const struct column columns[] = {
		{ "probability_error_change", "CHANGE" },
		{ "old_error", "OLD" },
		{ "new_error", "NEW" },
		{ "matched_by", "MATCHED BY", ALIGN_LEFT },
		{ "position", "SOURCE", ALIGN_LEFT },
		{ "function", "FUNCTION", ALIGN_NAME },
	};
	size_t count = print_heading(doc, "Branches that moved the probability error",
				     diff->branches.count, top);
	struct table table;

	TABLE_BEGIN(&table, doc, "moved_branches", columns);
	for (const struct branch_change *change = diff->branches.items; table.rows < count;
	     change++)
		TABLE_ROW(&table, CHANGE(doc, change->new_error - change->old_error),
			  cell_real(change->old_error), cell_real(change->new_error),
			  cell_text(change->matched_by == BY_STACK ? "inline-stack" : "position"),
			  cell_text(change->example->position),
			  cell_symbol(change->example->function));
	table_end(&table);
}

void build_diff_print(struct doc *doc, const struct build_diff *diff, size_t top)
{
	print_side(doc, "old", diff->old, diff->old_unmatched);
	print_side(doc, "new", diff->new, diff->new_unmatched);
	print_headline(doc, diff);
	if (diff->old_unmatched > 0 || diff->new_unmatched > 0)
		doc_line(
			doc,
			"%s of the old and %s of the new branch executions have no match by source "
			"position%s.",
			SHOW_SHARE(diff->old_unmatched), SHOW_SHARE(diff->new_unmatched),
			isnan(diff->workload_overlap) ? "; build with -g" : "");
	doc_field(doc, "workload_overlap", NULL, cell_real(diff->workload_overlap));
	print_warnings(doc, diff);
	if (doc_is_for_people(doc))
		weights_print_lost(doc, &diff->new->totals, &diff->new->weights, top);
	print_metrics(doc, diff);
	for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		print_functions(doc, diff, kind, top);
	print_branches(doc, diff, top);
}
