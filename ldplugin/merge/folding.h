/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * After identical code folding, gold and mold leave several records and several names at one
 * address. Those with equal records are alike in every way, so they are paired off in order.
 */
#ifndef PGOMETA_MERGE_FOLDING_H
#define PGOMETA_MERGE_FOLDING_H

#include "base/map.h"
#include "merge/candidates.h"

/* A zeroed set is empty. */
struct merge_folds {
	struct pgo_map addresses;   /* (address, 0) for each that functions share */
	struct pgo_map taken;	    /* (address, fingerprint) -> how many names are given out */
	merge_candidate_list names; /* under their addresses */
};

/* False if memory ran out. */
bool merge_folds_find(struct merge_folds *folds, struct merge_candidates *candidates);
bool merge_folds_include(const struct merge_folds *folds, const struct pgo_function *function);
/* The next candidate for a function that they include, if any is left. */
struct merge_span merge_folds_take(struct merge_folds *folds, uint64_t address,
				   uint64_t fingerprint);
void merge_folds_deinit(struct merge_folds *folds);

#endif
