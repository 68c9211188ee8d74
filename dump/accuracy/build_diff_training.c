/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares how much two builds were trained, and how much of that their compilers discarded. */
#include "accuracy/build_diff_parts.h"
#include "rules/lost_functions.h"
#include "support/intern.h"

/*
 * The compiler needs only the counts' proportions, so a shorter training can be as good. It is
 * taken to be worse if it is shorter by the first factor and left a hot function cold, or if it is
 * shorter by the second.
 */
enum {
	SHORTER = 10,
	FAR_SHORTER = 100
};

static double weight_lost(const struct scorecard *old, const struct scorecard *new)
{
	struct pgo_names lost_before = { 0 };
	uint64_t weight = 0;

	for (size_t i = 0; i < old->weights.lost.count; i++)
		intern(&lost_before, old->weights.lost.items[i].name);
	for (size_t i = 0; i < new->weights.lost.count; i++) {
		const struct pgo_lost_function *lost = &new->weights.lost.items[i];

		if (pgo_names_find(&lost_before, lost->name, strlen(lost->name)) == PGO_NO_INDEX)
			weight = pgo_add_sat(weight, lost->weight.value);
	}
	pgo_names_deinit(&lost_before);
	return pgo_weight_share(&new->totals, pgo_known(weight));
}

static bool left_hot_function_cold(const struct build_diff *diff)
{
	for (size_t i = 0; i < diff->functions[CHANGE_TURNED_COLD].count; i++) {
		const struct function_change *change =
			&diff->functions[CHANGE_TURNED_COLD].items[i];

		if (change->old->heat == CARD_HOT && change->new->heat == CARD_COLD)
			return true;
	}
	return false;
}

static bool training_collapsed(const struct build_diff *diff)
{
	const struct pgo_totals *old = &diff->old->totals, *new = &diff->new->totals;
	/* The counts of a function that lost its profile are missing for another reason. */
	uint64_t executions = pgo_add_sat(new->executions.value, new->discarded_weight);

	/* Samples are no measure of executions. */
	if (!old->executions.known || !new->executions.known || diff->hot_functions_lost ||
	    (old->profile_kind == PGO_KIND_SAMPLE) != (new->profile_kind == PGO_KIND_SAMPLE))
		return false;
	return executions <
	       old->executions.value / (left_hot_function_cold(diff) ? SHORTER : FAR_SHORTER);
}

void build_diff_training(struct build_diff *diff)
{
	diff->weight_lost = weight_lost(diff->old, diff->new);
	diff->is_staler = diff->weight_lost * 100 >= PGO_STALE_WEIGHT_PERCENT;
	diff->training_collapsed = training_collapsed(diff);
}
