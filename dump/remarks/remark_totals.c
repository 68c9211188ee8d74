/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_totals.h"

#include "support/memory.h"

static size_t pipeline_position(const char *inliner)
{
	static const char *const order[] = { "sample-profile", "early",	 "always",
					     "cgscc",	       "module", "ml" };
	size_t i = 0;

	while (i < PGO_LENGTH(order) && strcmp(inliner, order[i]) != 0)
		i++;
	return i;
}

static int compare_totals(const void *left, const void *right)
{
	const struct remark_total *a = left, *b = right;
	int order = PGO_COMPARE(pipeline_position(a->inliner), pipeline_position(b->inliner));

	if (a->phase != b->phase)
		return PGO_COMPARE(a->phase, b->phase);
	return order ? order : strcmp(a->inliner, b->inliner);
}

remark_totals remark_totals_count(struct remark_index *index)
{
	const struct remark_log *log = index->log;
	remark_totals totals = { 0 };
	struct pgo_map rows = { 0 };

	vec_reserve(&totals, 1);
	for (size_t i = 0; i < log->remarks.count; i++) {
		const struct remark *remark = &log->remarks.items[i];

		if (remark->outcome == OUTCOME_NOTE || !remark_is_selected(index, remark))
			continue;

		const uint64_t *row = must_have(
			pgo_map_insert(&rows, remark->phase, remark->inliner, totals.count));

		if (*row == totals.count)
			vec_push(&totals, (struct remark_total){ remark->phase,
								 remark_inliner(log, remark) });
		totals.items[*row].inlined += remark->outcome == OUTCOME_INLINED;
		totals.items[*row].missed += remark->outcome == OUTCOME_MISSED;
		totals.items[*row].inferred += remark->phase_inferred || remark->inliner_inferred;
	}
	pgo_map_deinit(&rows);
	pgo_vec_sort(&totals, compare_totals);
	return totals;
}
