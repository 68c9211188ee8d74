/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What changed from one build to another. The result points into the two cards. */
#ifndef PGOMETA_ACCURACY_BUILD_DIFF_H
#define PGOMETA_ACCURACY_BUILD_DIFF_H

#include "accuracy/scorecard.h"

enum change_kind {
	CHANGE_LOST_PROFILE, /* its entry count became 0 */
	CHANGE_GAINED_PROFILE,
	CHANGE_TURNED_HOT,
	CHANGE_TURNED_COLD,
	CHANGE_REMOVED,
	CHANGE_ADDED,
	CHANGE_MOVED_METRIC,
	CHANGE_KIND_COUNT
};

struct function_change {
	const struct card_function *old, *new; /* one may be NULL */
	/* Its parts of the rise in 1 - block_overlap, and in probability_error. */
	double loss, error;
};

static inline const struct card_function *changed_function(const struct function_change *change)
{
	return change->new ? change->new : change->old;
}

/* Branches at one source position, many to many. Errors are summed, never probabilities. */
struct branch_change {
	const struct card_branch *example;
	enum branch_key matched_by;
	double old_error, new_error; /* parts of probability_error */
};

struct build_diff {
	const struct scorecard *old, *new;
	/* Each list has the weightiest first. */
	PGO_VEC(struct function_change) functions[CHANGE_KIND_COUNT];
	PGO_VEC(struct branch_change) branches;
	/* Shares of branch executions that have no counterpart; NaN without both traces. */
	double old_unmatched, new_unmatched;
	/* How alike the two runs are, from 0 to 1, judged by where they branched; else NaN. */
	double workload_overlap;
	size_t hot_functions_lost; /* among CHANGE_LOST_PROFILE */
	/* Among CHANGE_TURNED_COLD: no longer called, so nothing shows if they kept their profile.
	 */
	size_t hot_functions_unverified;
	/* The share of the weight that only the new build lost, inlined functions included. */
	double weight_lost;
	bool is_staler; /* that is enough for a warning */
	/* The new training ran so much less that the profile cannot be as good. */
	bool training_collapsed;
};

/* Whether both builds were scored against a trace. */
static inline bool build_diff_is_scored(const struct build_diff *diff)
{
	return diff->old->scored && diff->new->scored;
}

static inline bool build_diff_passed(const struct build_diff *diff)
{
	return !diff->hot_functions_lost && !diff->is_staler && !diff->training_collapsed;
}

static inline void build_diff_deinit(struct build_diff *diff)
{
	for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		pgo_vec_deinit(&diff->functions[kind]);
	pgo_vec_deinit(&diff->branches);
}

/* A part of a metric that moves by less is not listed. */
#define NOTABLE_CHANGE 0.001

#endif
