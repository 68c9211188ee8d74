/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the part of a large graph that is worth drawing. */
#ifndef PGOMETA_BINARY_HOT_PART_H
#define PGOMETA_BINARY_HOT_PART_H

#include "base/vec.h"
#include "rules/graph.h"

struct weighted {
	uint64_t weight;
	size_t index;
};

typedef PGO_VEC(struct weighted) weighted_list;

/*
 * Sorts the items, heaviest first, and keeps the first `top`. If that is not known, it keeps as
 * many as make a readable picture. Returns their share of the weight.
 */
double hot_part_keep(weighted_list *items, struct pgo_count top);

/*
 * For each block, whether it is hot, or on the busiest path from the entry to one that is.
 * To be freed. The record must have blocks.
 */
bool *hot_part_blocks(const struct pgo_graph *graph, struct pgo_count top);

/* The same by other weights than frequencies. `blocks` has an item for each, and is consumed. */
bool *hot_part_heavy_blocks(const struct pgo_graph *graph, weighted_list *blocks,
			    struct pgo_count top);

#endif
