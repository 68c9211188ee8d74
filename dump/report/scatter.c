/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/scatter.h"

#include <math.h>

#include "accuracy/accuracy.h"
#include "support/memory.h"

enum {
	GRID = 80,
	MAX_DECADES = 20
};

/* The part of an axis that lies between the places of 0 and 1. */
static const double zero_margin = 0.07;

struct thinner {
	const struct accuracy *accuracy;
	const function_ranking *singled_out;
	struct pgo_map places; /* (cell, series) -> mark */
	struct scatter scatter;
};

static uint32_t series_of(const struct thinner *t, uint32_t block)
{
	const struct function_score *score =
		&t->accuracy->functions[t->accuracy->cfg->blocks.items[block].function];

	for (uint32_t i = 0; i < t->singled_out->count && i < MAX_SERIES; i++)
		if (t->singled_out->items[i].score == score)
			return i + 1;
	return 0;
}

static void add_mark(struct thinner *t, struct mark mark)
{
	struct scatter *scatter = &t->scatter;
	uint64_t cell = (uint64_t)(mark.x * GRID) * (GRID + 1) + (uint64_t)(mark.y * GRID);

	mark.series = series_of(t, mark.block);

	uint64_t *index =
		must_have(pgo_map_insert(&t->places, cell, mark.series, scatter->marks.count));

	if (*index == scatter->marks.count)
		vec_push(&scatter->marks, mark);
	else if (mark.weight > scatter->marks.items[*index].weight)
		scatter->marks.items[*index] = mark;
	scatter->points++;
	scatter->top_weight = fmax(scatter->top_weight, mark.weight);
}

/* The crowd lies under the series, and large marks under small ones. */
static int in_drawing_order(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	if (!a->series != !b->series)
		return PGO_COMPARE(a->series, b->series);
	if (a->weight != b->weight)
		return PGO_COMPARE(b->weight, a->weight);
	return a->block != b->block ? PGO_COMPARE(a->block, b->block)
				    : PGO_COMPARE(a->edge, b->edge);
}

static struct scatter finish(struct thinner *t)
{
	pgo_map_deinit(&t->places);
	pgo_vec_sort(&t->scatter.marks, in_drawing_order);
	return t->scatter;
}

double scatter_count_position(unsigned decades, double count)
{
	if (count < LEAST_ESTIMATE)
		return 0;
	return zero_margin + (1 - zero_margin) * fmin(log10(fmax(count, 1)) / decades, 1);
}

static struct mark count_mark(unsigned decades, double actual, double estimate)
{
	return (struct mark){ scatter_count_position(decades, actual),
			      scatter_count_position(decades, estimate),
			      actual,
			      estimate,
			      fmax(actual, estimate),
			      .edge = PGO_NO_INDEX };
}

static unsigned count_decades(const struct accuracy *accuracy)
{
	double most = 10;

	for (size_t i = 0; i < accuracy->cfg->blocks.count; i++)
		if (accuracy_scores_block(accuracy, i))
			most = fmax(most, fmax(accuracy->cfg->blocks.items[i].estimate,
					       (double)accuracy->observed->flow.blocks[i].value));
	return (unsigned)fmin(ceil(log10(most)), MAX_DECADES);
}

struct count_scatter scatter_counts(const struct accuracy *accuracy,
				    const function_ranking *singled_out)
{
	struct thinner t = { accuracy, singled_out };
	unsigned decades = count_decades(accuracy);
	double ratio = accuracy->usual_ratio, top = pow(10, decades);
	double least = fmax(1, 1 / ratio), most = fmin(top, top / ratio);

	for (uint32_t i = 0; i < accuracy->cfg->blocks.count; i++) {
		double actual = (double)accuracy->observed->flow.blocks[i].value;
		double estimate = accuracy->cfg->blocks.items[i].estimate;

		if (accuracy_scores_block(accuracy, i) &&
		    (actual > 0 || estimate >= LEAST_ESTIMATE)) {
			struct mark mark = count_mark(decades, actual, estimate);

			mark.block = i;
			add_mark(&t, mark);
		}
	}
	return (struct count_scatter){ finish(&t),
				       decades,
				       { count_mark(decades, least, least * ratio),
					 count_mark(decades, most, most * ratio) },
				       isfinite(ratio) && least < most };
}

static void add_to_bin(struct calibration *calibration, const struct mark *mark, double executions)
{
	struct mark *bin = &calibration->bins[lround(mark->x * (CALIBRATION_BINS - 1))];

	bin->weight += executions;
	bin->x += (mark->x - bin->x) * executions / bin->weight;
	bin->y += (mark->y - bin->y) * executions / bin->weight;
}

struct calibration scatter_calibrate(const struct accuracy *accuracy,
				     const function_ranking *singled_out)
{
	const struct cfg *cfg = accuracy->cfg;
	struct thinner t = { accuracy, singled_out };
	struct calibration calibration = { 0 };

	for (size_t i = 0; i < accuracy->branches.count; i++) {
		const struct branch_score *branch = &accuracy->branches.items[i];
		const struct cfg_block *block = &cfg->blocks.items[branch->block];

		for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count;
		     e++) {
			double actual = (double)accuracy->observed->flow.edges[e].value /
					branch->executions;
			double estimate = cfg->edges.items[e].probability;
			struct mark mark = { .x = fmin(estimate, 1),
					     .y = fmin(actual, 1),
					     .actual = actual,
					     .estimate = estimate,
					     .weight = branch->executions * fmax(actual, estimate),
					     .block = branch->block,
					     .edge = e };

			add_mark(&t, mark);
			add_to_bin(&calibration, &mark, branch->executions);
		}
	}
	calibration.scatter = finish(&t);
	return calibration;
}
