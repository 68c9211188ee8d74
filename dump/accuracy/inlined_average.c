/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/inlined_average.h"

#include <math.h>

#include "support/memory.h"

/* Copies count as carrying the same probability within this. */
static const double same_probability = 0.005;

struct copy {
	const struct branch_score *branch;
	double predicted, actual; /* of the likeliest way, as a copy may be inverted */
};

static int compare_positions(const struct copy *x, const struct copy *y)
{
	const struct source_position *a = &x->branch->source->position;
	const struct source_position *b = &y->branch->source->position;

	if (a->file != b->file)
		return strcmp(a->file, b->file);
	return a->line != b->line ? PGO_COMPARE(a->line, b->line)
				  : PGO_COMPARE(a->column, b->column);
}

static int by_position(const void *left, const void *right)
{
	const struct copy *a = left, *b = right;
	int order = compare_positions(a, b);

	if (order)
		return order;
	return a->predicted != b->predicted ? PGO_COMPARE(a->predicted, b->predicted)
					    : PGO_COMPARE(a->branch, b->branch);
}

/* The sign of an average: the copies are wrong one by one, and much less so when pooled. */
static bool is_average(const struct copy *copies, size_t count, struct inlined_average *ret)
{
	double separate = 0, pooled = 0;
	bool several_callers = false;

	*ret = (struct inlined_average){ copies->branch, count, copies->predicted, 1, 0 };
	for (const struct copy *copy = copies; copy < copies + count; copy++) {
		double excess = (copy->actual - copy->predicted) * copy->branch->executions;

		separate += fabs(excess);
		pooled += excess;
		several_callers |= copy->branch->source->scope != copies->branch->source->scope;
		ret->least = PGO_MIN(ret->least, copy->actual);
		ret->most = PGO_MAX(ret->most, copy->actual);
		if (copy->branch->misplaced > ret->worst->misplaced)
			ret->worst = copy->branch;
	}
	ret->misplaced = separate - fabs(pooled);
	return several_callers && ret->misplaced > separate / 2;
}

static int by_cost(const void *left, const void *right)
{
	const struct inlined_average *a = left, *b = right;

	return a->misplaced != b->misplaced ? PGO_COMPARE(b->misplaced, a->misplaced)
					    : PGO_COMPARE(a->worst, b->worst);
}

inlined_averages inlined_average_find(const struct accuracy *accuracy)
{
	const struct cfg *cfg = accuracy->cfg;
	PGO_VEC(struct copy) copies = { 0 };
	inlined_averages found = { 0 };

	for (size_t i = 0; i < accuracy->branches.count; i++) {
		const struct branch_score *branch = &accuracy->branches.items[i];
		uint32_t edge = branch->likeliest_edge;

		if (branch->source && branch->source->position.file &&
		    branch->source->position.line && cfg->blocks.items[branch->block].estimate > 0)
			vec_push(&copies,
				 (struct copy){ branch, cfg->edges.items[edge].probability,
						(double)accuracy->observed->flow.edges[edge].value /
							branch->executions });
	}
	pgo_vec_sort(&copies, by_position);
	for (size_t first = 0, end; first < copies.count; first = end) {
		const struct copy *group = &copies.items[first];
		struct inlined_average average;

		for (end = first + 1;
		     end < copies.count && !compare_positions(group, &copies.items[end]) &&
		     copies.items[end].predicted - group->predicted < same_probability;)
			end++;
		if (is_average(group, end - first, &average))
			vec_push(&found, average);
	}
	pgo_vec_deinit(&copies);
	pgo_vec_sort(&found, by_cost);
	return found;
}
