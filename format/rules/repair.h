/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A conditional return or tail call is no successor in the map, and LLVM's frequencies take no
 * notice of it: all of its block's flow goes on. A loop that is left only that way seems endless.
 * What the block's probabilities lack of 1 is the chance to leave, so the flow can be solved again.
 */
#ifndef PGOMETA_RULES_REPAIR_H
#define PGOMETA_RULES_REPAIR_H

#include <pgometa/blockmap.h>

/* A function with more loops than this keeps its stored frequencies. */
#define PGO_MAX_REPAIRED_LOOPS 128

/*
 * How far rounding can take the sum of a block's probabilities from 1. The cases of a switch that
 * share a successor were each rounded before they were summed.
 */
static inline uint64_t pgo_repair_rounding(const struct pgo_block *block)
{
	return (uint64_t)block->edge_count + 1024;
}

static inline bool pgo_repair_falls_short(const struct pgo_block *block, uint64_t sum)
{
	return sum + pgo_repair_rounding(block) < PGO_PROBABILITY_ONE;
}

/* Whether the block may hold a way out of its function that the map does not list. */
bool pgo_repair_may_leave(const struct pgo_record *record, const struct pgo_block *block,
			  uint16_t machine);

/* Whether a record of a function that ran has such a way out, and is worth solving. */
bool pgo_repair_is_needed(const struct pgo_record *record, uint16_t machine);
/*
 * Sets the frequencies of `blocks`, which are the record's own or a copy. Those of an inconsistent
 * record are left alone. False if memory ran out.
 */
bool pgo_repair_solve(const struct pgo_record *record, struct pgo_block *blocks);

#endif
