/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The stages of accuracy_measure, in their order. */
#ifndef PGOMETA_ANALYSIS_ACCURACY_PARTS_H
#define PGOMETA_ANALYSIS_ACCURACY_PARTS_H

#include <math.h>

#include "analysis/accuracy.h"

/* The least loss that is worth explaining. */
#define NOTABLE_LOSS 0.05

/* How far off a count is on average, if it is that share of some independent samples. */
static inline double mean_sampling_error(double count, double share)
{
	return sqrt(M_2_PI * count * (1 - share));
}

/* Sum of min(x / total x, y / total y): add every pair to the totals, then every pair again. */
struct overlap {
	double total_x, total_y, sum;
};

static inline void overlap_total(struct overlap *overlap, double x, double y)
{
	overlap->total_x += x;
	overlap->total_y += y;
}

static inline void overlap_add(struct overlap *overlap, double x, double y)
{
	overlap->sum += PGO_MIN(x * overlap->total_y, y * overlap->total_x);
}

/* NaN if either total is 0. */
static inline double overlap_result(const struct overlap *overlap)
{
	double result = overlap->sum / (overlap->total_x * overlap->total_y);

	return result > 1 ? 1 : result;
}

/* Whether the block takes part in the metrics. */
static inline bool accuracy_scores_block(const struct accuracy *accuracy, size_t index)
{
	const struct program_block *block = &accuracy->program->blocks.items[index];

	return block->size && accuracy->truth->flow.blocks[index].known &&
	       accuracy->functions[block->function].scored;
}

void accuracy_score_counts(struct accuracy *accuracy);
void accuracy_score_branches(struct accuracy *accuracy);
void accuracy_rank_functions(struct accuracy *accuracy);
void accuracy_explain(struct accuracy *accuracy);

#endif
