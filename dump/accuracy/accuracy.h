/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder scores a binary's profile against what really ran, for the commands accuracy, diff
 * and bisect. Start with accuracy_inputs.c, which loads the inputs and calls accuracy_measure. Two
 * builds are compared through their scorecards, in build_diff_compare.c.
 *
 * A struct accuracy holds the scores. Estimates for blocks and edges are in the struct cfg, and
 * their true counts at the same indexes in the struct observed_counts. A number that is undefined
 * is NaN.
 */
#ifndef PGOMETA_ACCURACY_ACCURACY_H
#define PGOMETA_ACCURACY_ACCURACY_H

#include "accuracy/metrics.h"
#include "binary/source_map.h"
#include "trace/observed_counts.h"

/* The least loss that is worth explaining. */
#define NOTABLE_LOSS 0.05
/* Below this, an estimate rounds to 0. */
#define LEAST_ESTIMATE 0.5

enum loss_cause {
	CAUSE_NONE,	  /* nothing of its own: any loss comes from the counts of others */
	CAUSE_NO_PROFILE, /* it ran, and its entry count is 0 */
	CAUSE_NEVER_RAN,  /* the reverse */
	CAUSE_SCALE,	  /* its counts are too large or too small for the rest of the program */
	CAUSE_SHAPE,	  /* they are wrong in relation to each other */
	CAUSE_SCALE_AND_SHAPE
};

/* Such as "wrong-scale"; NULL for CAUSE_NONE. */
const char *accuracy_cause_name(enum loss_cause cause);

struct function_score {
	bool scored;		 /* it is selected, and some of its counts are known */
	double estimate, actual; /* sums over those blocks */
	double loss;		 /* its part of accuracy.loss */
	double local_overlap;
	double scale; /* estimate / actual, where 1 is what is usual in this program */
	double branch_executions, misplaced; /* sums over its branches */
	enum loss_cause cause;
};

/* A block that ran and has two or more successors. */
struct branch_score {
	uint32_t block;
	uint32_t edge;		  /* the one that is furthest off */
	double predicted, actual; /* its probabilities */
	uint32_t likeliest_edge;
	double executions;
	double misplaced;		 /* executions that the probabilities send the wrong way */
	const struct source_row *source; /* or NULL */
};

#define MAX_CULPRITS 3

/* The first few of the worst functions, if at least half of the loss goes with them. */
struct concentration {
	size_t count; /* 0 if there are none such */
	uint32_t functions[MAX_CULPRITS];
	double overlap_without;
};

struct explanation {
	uint32_t function; /* in the cfg, or PGO_NO_INDEX */
	struct pgo_finding finding;
};

struct accuracy {
	const struct cfg *cfg;
	const struct observed_counts *observed;
	struct source_map *source; /* or NULL */

	double metrics[METRIC_COUNT];
	/* What a perfect profile would score against so few samples; NaN for exact counts. */
	double noise_floor[METRIC_COUNT];
	/* 1 - block_overlap; without a profile, 1 - block_overlap_local. */
	double loss;
	double estimate, actual, branch_executions, misplaced; /* sums over the functions */
	double usual_ratio; /* of estimate to truth: the median over the functions */
	size_t selected_functions, scored_functions;

	struct function_score *functions;      /* parallel to the cfg's */
	PGO_VEC(uint32_t) worst_functions;     /* those with a loss, the largest first */
	PGO_VEC(struct branch_score) branches; /* the most misplaced first */
	size_t wrong_branches;		       /* the first so many are off by more than rounding */
	struct concentration concentration;

	PGO_VEC(struct explanation) explanations; /* the most telling first */
	struct pgo_arena arena;
};

void accuracy_deinit(struct accuracy *accuracy);

/* Whether the block takes part in the metrics. */
static inline bool accuracy_scores_block(const struct accuracy *accuracy, size_t index)
{
	const struct cfg_block *block = &accuracy->cfg->blocks.items[index];

	return block->size && accuracy->observed->flow.blocks[index].known &&
	       accuracy->functions[block->function].scored;
}

#endif
