/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Shares the loss out among the functions, and finds out why each has its part. */
#include <math.h>

#include "accuracy/accuracy_parts.h"
#include "support/memory.h"

/* A function's scale is wrong from this factor on, and its shape below this local overlap. */
static const double wrong_scale = 1.5, wrong_shape = 0.9;
/* Less than this is the map's rounding. */
static const double no_loss = 1e-7;

static int by_value(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return PGO_COMPARE(*a, *b);
}

/*
 * A run need not be as long as the training, so no one ratio of estimate to truth is right. The
 * median over functions is taken, which one runaway function cannot move; nearer 1 on a tie.
 */
static double usual_ratio(const struct accuracy *accuracy)
{
	PGO_VEC(double) ratios = { 0 };
	double median = NAN;

	for (size_t i = 0; i < accuracy->cfg->functions.count; i++) {
		const struct function_score *score = &accuracy->functions[i];

		if (score->estimate > 0 && score->actual > 0)
			vec_push(&ratios, score->estimate / score->actual);
	}
	pgo_vec_sort(&ratios, by_value);
	if (ratios.count) {
		double low = ratios.items[(ratios.count - 1) / 2];
		double high = ratios.items[ratios.count / 2];

		median = fabs(log(low)) < fabs(log(high)) ? low : high;
	}
	pgo_vec_deinit(&ratios);
	return median;
}

static enum loss_cause find_cause(const struct function_score *score, bool sampled)
{
	if (!score->actual)
		return score->estimate > 0 && !sampled ? CAUSE_NEVER_RAN : CAUSE_NONE;
	if (!score->estimate)
		return CAUSE_NO_PROFILE;

	bool scale = score->scale > wrong_scale || score->scale < 1 / wrong_scale;

	if (score->local_overlap < wrong_shape)
		return scale ? CAUSE_SCALE_AND_SHAPE : CAUSE_SHAPE;
	return scale ? CAUSE_SCALE : CAUSE_NONE;
}

/*
 * Fills `losses` for a program without the `dropped` functions and returns their sum, which is
 * 1 - block overlap.
 */
static double share_loss(const struct accuracy *accuracy, const struct concentration *dropped,
			 double *losses)
{
	const struct cfg *cfg = accuracy->cfg;
	double estimate = 0, actual = 0, sum = 0;

	memset(losses, 0, cfg->functions.count * sizeof(*losses));
	for (size_t i = 0; i < dropped->count; i++)
		losses[dropped->functions[i]] = NAN;
	for (size_t i = 0; i < cfg->functions.count; i++) {
		estimate += isnan(losses[i]) ? 0 : accuracy->functions[i].estimate;
		actual += isnan(losses[i]) ? 0 : accuracy->functions[i].actual;
	}
	for (size_t i = 0; i < cfg->blocks.count; i++) {
		const struct cfg_block *block = &cfg->blocks.items[i];

		if (!accuracy_scores_block(accuracy, i) || isnan(losses[block->function]))
			continue;

		double off = fabs(block->estimate / estimate -
				  (double)accuracy->observed->flow.blocks[i].value / actual);

		losses[block->function] += off / 2;
		sum += off / 2;
	}
	return estimate > 0 && actual > 0 ? sum : NAN;
}

/*
 * One function of the wrong scale shifts everybody's share, so its own loss understates the harm.
 * What counts is how much of the loss goes away with it.
 */
static void find_concentration(struct accuracy *accuracy)
{
	double *losses = memory_array(accuracy->cfg->functions.count, sizeof(*losses));
	struct concentration found = { 0 };

	while (accuracy->loss >= NOTABLE_LOSS && found.count < MAX_CULPRITS &&
	       2 * (found.count + 1) < accuracy->worst_functions.count) {
		found.functions[found.count] = accuracy->worst_functions.items[found.count];
		found.count++;

		double rest = share_loss(accuracy, &found, losses);

		if (rest <= accuracy->loss / 2) {
			found.overlap_without = 1 - rest;
			accuracy->concentration = found;
			break;
		}
	}
	free(losses);
}

static int by_loss(const void *left, const void *right, void *user)
{
	const struct function_score *scores = user;
	const uint32_t *a = left, *b = right;

	return scores[*a].loss != scores[*b].loss ? PGO_COMPARE(scores[*b].loss, scores[*a].loss)
						  : PGO_COMPARE(*a, *b);
}

void accuracy_rank_functions(struct accuracy *accuracy)
{
	size_t count = accuracy->cfg->functions.count;
	double *losses = memory_array(count, sizeof(*losses)), usual = usual_ratio(accuracy);
	bool has_profile = isfinite(share_loss(accuracy, &accuracy->concentration, losses));

	accuracy->loss =
		1 -
		accuracy->metrics[has_profile ? METRIC_BLOCK_OVERLAP : METRIC_BLOCK_OVERLAP_LOCAL];
	vec_reserve(&accuracy->worst_functions, count);
	for (uint32_t i = 0; i < count; i++) {
		struct function_score *score = &accuracy->functions[i];

		if (has_profile)
			score->loss = losses[i];
		else if (isfinite(score->local_overlap))
			score->loss = (1 - score->local_overlap) * score->actual / accuracy->actual;
		score->scale = score->estimate > 0 ? score->estimate / score->actual / usual : NAN;
		score->cause = find_cause(score, accuracy->observed->sampled);
		if (score->loss > no_loss)
			vec_push(&accuracy->worst_functions, i);
	}
	qsort_r(accuracy->worst_functions.items, accuracy->worst_functions.count, sizeof(uint32_t),
		by_loss, accuracy->functions);
	if (has_profile)
		find_concentration(accuracy);
	accuracy->usual_ratio = usual;
	free(losses);
}
