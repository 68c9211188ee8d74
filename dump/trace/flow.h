/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Counts on a program's graph, and filling in the unknown ones by conservation of flow. */
#ifndef PGOMETA_TRACE_FLOW_H
#define PGOMETA_TRACE_FLOW_H

#include "binary/cfg.h"

/* Each array runs parallel to the cfg's. */
struct flow {
	struct pgo_count *blocks;
	struct pgo_count *edges;
	struct pgo_count *entries; /* of functions; they follow `edges` in one array */
};

/* All counts unknown. */
void flow_init(struct flow *flow, const struct cfg *cfg);
void flow_deinit(struct flow *flow);

/* Makes the count known if it was not. */
static inline void count_add(struct pgo_count *count, uint64_t amount)
{
	*count = pgo_known(pgo_add_sat(count->value, amount));
}

/*
 * Works out every count of an edge, an entry or a block with code that follows from the known ones.
 * `exits` says how often each block was left by a conditional tail call.
 */
void flow_solve(struct flow *flow, const struct cfg *cfg, const uint64_t *exits);

/* Counts the blocks without code from the edges that pass through them. */
void flow_count_empty_blocks(struct flow *flow, const struct cfg *cfg);

/* The sum of a block's edges, known if they all are. */
struct pgo_count flow_out_of(const struct flow *flow, const struct cfg_block *block);
/* For each block, the sum of its edges and entries inwards; an array to be freed. */
struct pgo_count *flow_into_blocks(const struct flow *flow, const struct cfg *cfg);

#endif
