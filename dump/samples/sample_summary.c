/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_summary.h"

#include "rules/histogram.h"
#include "samples/sample_reshape.h"
#include "support/memory.h"

static void add_lines(struct pgo_histogram *histogram, const struct sample_body *body)
{
	for (size_t i = 0; i < body->count; i++)
		if (body->entries[i].kind == ENTRY_LINE)
			must(pgo_histogram_add(histogram, body->entries[i].count, 1));
}

/* In a tree without contexts, every node has a record. */
static struct sample_summary summarize(const struct sample_tree *tree)
{
	struct sample_summary summary = { .cutoff_count = PGO_CUTOFF_COUNT };
	struct pgo_histogram histogram = { 0 };

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct sample_record *record = sample_tree_record(tree, walk.node);

		if (!sample_tree_node(tree, walk.node)->frame.inlined) {
			summary.functions++;
			summary.max_function_count =
				PGO_MAX(summary.max_function_count, record->head);
		} else if (record->attributes & SAMPLE_ALSO_IN_BASE) {
			context_walk_skip(&walk);
			continue;
		}
		add_lines(&histogram, &record->body);
	}
	must(pgo_histogram_summarize(&histogram, &summary.lines));
	pgo_histogram_deinit(&histogram);
	return summary;
}

struct sample_summary sample_summary_compute(const struct sample_profile *profile)
{
	if (!profile->traits.context_sensitive)
		return summarize(&profile->tree);

	struct sample_tree merged = sample_tree_by_function(profile);
	struct sample_summary summary = summarize(&merged);

	sample_tree_deinit(&merged);
	return summary;
}

struct sample_summary sample_summary_in_force(const struct sample_profile *profile)
{
	return profile->has_stored_summary ? profile->stored_summary
					   : sample_summary_compute(profile);
}

bool sample_summary_equal(const struct sample_summary *a, const struct sample_summary *b)
{
	if (a->functions != b->functions || a->max_function_count != b->max_function_count ||
	    a->lines.total != b->lines.total || a->lines.max_count != b->lines.max_count ||
	    a->lines.counts != b->lines.counts || a->cutoff_count != b->cutoff_count)
		return false;
	for (size_t i = 0; i < a->cutoff_count; i++) {
		struct pgo_cutoff x = a->lines.cutoffs[i], y = b->lines.cutoffs[i];

		if (x.cutoff != y.cutoff || x.min_count != y.min_count || x.counts != y.counts)
			return false;
	}
	return true;
}
