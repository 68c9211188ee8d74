/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of a function's control flow that matters, with counts and source positions. */
#ifndef PGOMETA_REPORT_CFG_EXCERPT_H
#define PGOMETA_REPORT_CFG_EXCERPT_H

#include "report/function_ranking.h"

enum {
	MAX_EXCERPT_BLOCKS = 32
};

/* How a block's estimate compares with its true count, at the scale usual in the program. */
enum deviation {
	DEVIATION_UNKNOWN,
	DEVIATION_FAR_UNDER,
	DEVIATION_UNDER,
	DEVIATION_NONE,
	DEVIATION_OVER,
	DEVIATION_FAR_OVER
};

struct excerpt_block {
	uint32_t id;
	uint32_t flags; /* enum pgo_block_flag */
	struct pgo_count count, true_count;
	enum heat heat;
	enum deviation deviation;
	double expected;		 /* the estimate at that scale, or NaN without a trace */
	uint32_t first_edge, edge_count; /* the likeliest first; any detour follows them */
	uint32_t hidden_edges;		 /* to blocks that are left out */
	double hidden_probability;
	const struct source_row *source; /* of its branch, or else of its start; or NULL */
};

struct excerpt_edge {
	uint32_t source, target;	      /* in the excerpt's blocks */
	double probability, true_probability; /* NaN if unknown */
	double weight;			      /* 1 for all the flow of the heaviest block */
	bool detour;			      /* it leads through blocks that are left out */
};

struct cfg_excerpt {
	PGO_VEC(struct excerpt_block) blocks; /* as they lie in memory; none if it is unreadable */
	PGO_VEC(struct excerpt_edge) edges;
	double share; /* of the function's executions, traced if they can be, in these blocks */
	const struct branch_score *worst_branch; /* or NULL */
	uint32_t worst_row;			 /* its block */
};

/*
 * Blocks that ran in the trace matter as much as those that ran in the profile, and the worst
 * branches are always kept. With `as_stored`, the counts are the compiler's, without any repair.
 */
struct cfg_excerpt cfg_excerpt_of_function(const struct report_data *report,
					   const struct ranked_function *ranked, bool as_stored);
void cfg_excerpt_deinit(struct cfg_excerpt *excerpt);

#endif
