/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The metrics that compare counts. */
#include <math.h>

#include "accuracy/accuracy_parts.h"

/* Sum of min(x / total x, y / total y): add every pair to the totals, then every pair again. */
struct overlap {
	double total_x, total_y, sum;
};

static void overlap_total(struct overlap *overlap, double x, double y)
{
	overlap->total_x += x;
	overlap->total_y += y;
}

static void overlap_add(struct overlap *overlap, double x, double y)
{
	overlap->sum += PGO_MIN(x * overlap->total_y, y * overlap->total_x);
}

/* NaN if either total is 0. */
static double overlap_result(const struct overlap *overlap)
{
	double result = overlap->sum / (overlap->total_x * overlap->total_y);

	return result > 1 ? 1 : result;
}

enum {
	BLOCKS,
	REPAIRED,
	BYTES,
	EDGES,
	ENTRIES,
	OVERLAP_COUNT
};

typedef void overlap_step(struct overlap *overlap, double x, double y);

static void step_through_block(const struct accuracy *accuracy, size_t index,
			       struct overlap *overlaps, overlap_step *step)
{
	const struct cfg_block *block = &accuracy->cfg->blocks.items[index];
	const struct flow *flow = &accuracy->observed->flow;
	double actual = (double)flow->blocks[index].value;

	step(&overlaps[BLOCKS], block->estimate, actual);
	if (accuracy->cfg->functions.items[block->function].count_quality != PGO_QUALITY_SUSPECT)
		step(&overlaps[REPAIRED], block->repaired, actual);
	step(&overlaps[BYTES], block->estimate * block->size, actual * block->size);
	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++)
		if (flow->edges[e].known)
			step(&overlaps[EDGES],
			     block->estimate * accuracy->cfg->edges.items[e].probability,
			     (double)flow->edges[e].value);
}

static void step_through(const struct accuracy *accuracy, struct overlap *overlaps,
			 overlap_step *step)
{
	const struct cfg *cfg = accuracy->cfg;

	for (size_t i = 0; i < cfg->blocks.count; i++)
		if (accuracy_scores_block(accuracy, i))
			step_through_block(accuracy, i, overlaps, step);
	for (size_t i = 0; i < cfg->functions.count; i++)
		if (accuracy->functions[i].scored && accuracy->observed->flow.entries[i].known)
			step(&overlaps[ENTRIES], (double)cfg->functions.items[i].entry_count,
			     (double)accuracy->observed->flow.entries[i].value);
}

static void score_overlaps(struct accuracy *accuracy)
{
	struct overlap overlaps[OVERLAP_COUNT] = { 0 };

	step_through(accuracy, overlaps, overlap_total);
	step_through(accuracy, overlaps, overlap_add);
	accuracy->estimate = overlaps[BLOCKS].total_x;
	accuracy->actual = overlaps[BLOCKS].total_y;
	accuracy->metrics[METRIC_BLOCK_OVERLAP] = overlap_result(&overlaps[BLOCKS]);
	accuracy->metrics[METRIC_BLOCK_OVERLAP_REPAIRED] = overlap_result(&overlaps[REPAIRED]);
	accuracy->metrics[METRIC_BLOCK_OVERLAP_BYTES] = overlap_result(&overlaps[BYTES]);
	accuracy->metrics[METRIC_EDGE_OVERLAP] = overlap_result(&overlaps[EDGES]);
	accuracy->metrics[METRIC_ENTRY_OVERLAP] = overlap_result(&overlaps[ENTRIES]);
}

static void step_through_function(const struct accuracy *accuracy,
				  const struct cfg_function *function, struct overlap *overlap,
				  overlap_step *step)
{
	for (uint32_t i = function->first_block; i < function->first_block + function->block_count;
	     i++)
		if (accuracy_scores_block(accuracy, i))
			step(overlap, accuracy->cfg->blocks.items[i].frequency,
			     (double)accuracy->observed->flow.blocks[i].value);
}

static void score_functions(struct accuracy *accuracy)
{
	double local_sum = 0;

	for (size_t i = 0; i < accuracy->cfg->functions.count; i++) {
		const struct cfg_function *function = &accuracy->cfg->functions.items[i];
		struct function_score *score = &accuracy->functions[i];
		struct overlap local = { 0 };

		step_through_function(accuracy, function, &local, overlap_total);
		step_through_function(accuracy, function, &local, overlap_add);
		score->estimate = local.total_x * (double)function->entry_count;
		score->actual = local.total_y;
		score->local_overlap = overlap_result(&local);
		if (isfinite(score->local_overlap))
			local_sum += score->local_overlap * score->actual;
	}
	accuracy->metrics[METRIC_BLOCK_OVERLAP_LOCAL] = local_sum / accuracy->actual;
}

static void score_placement(struct accuracy *accuracy)
{
	const struct cfg *cfg = accuracy->cfg;
	double zero_entry = 0, cold = 0, hot = 0, never_ran = 0, noise = 0;

	for (size_t i = 0; i < cfg->blocks.count; i++) {
		const struct cfg_block *block = &cfg->blocks.items[i];
		double actual = (double)accuracy->observed->flow.blocks[i].value;

		if (!accuracy_scores_block(accuracy, i))
			continue;
		zero_entry += cfg->functions.items[block->function].entry_count ? 0 : actual;
		cold += block->estimate < LEAST_ESTIMATE ? actual : 0;
		hot += cfg_is_hot(cfg, block->estimate) ? actual : 0;
		never_ran += actual ? 0 : block->estimate;
		noise += mean_sampling_error(actual, actual / accuracy->actual);
	}
	accuracy->metrics[METRIC_RUN_IN_ZERO_ENTRY] = zero_entry / accuracy->actual;
	accuracy->metrics[METRIC_RUN_IN_COLD_BLOCKS] = cold / accuracy->actual;
	accuracy->metrics[METRIC_RUN_IN_HOT_SET] =
		cfg->believed.hot_threshold.known ? hot / accuracy->actual : NAN;
	/* That no sample hit a block does not show that it never ran. */
	accuracy->metrics[METRIC_ESTIMATE_NEVER_RAN] =
		accuracy->observed->sampled ? NAN : never_ran / accuracy->estimate;
	if (accuracy->observed->sampled)
		accuracy->noise_floor[METRIC_BLOCK_OVERLAP] = 1 - noise / 2 / accuracy->actual;
}

void accuracy_score_counts(struct accuracy *accuracy)
{
	score_overlaps(accuracy);
	score_functions(accuracy);
	score_placement(accuracy);
}
