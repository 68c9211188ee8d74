/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The loops of a control-flow graph, and how they nest. */
#ifndef PGOMETA_RULES_LOOP_NEST_H
#define PGOMETA_RULES_LOOP_NEST_H

#include "rules/graph.h"

struct pgo_loop_block {
	uint32_t rank; /* in `order`; PGO_NO_INDEX if the block cannot be reached */
	/* The header of the innermost loop around it, its own apart; or PGO_NO_INDEX. */
	uint32_t parent;
	bool is_header;
};

struct pgo_loop_nest {
	struct pgo_loop_block *blocks;
	/* The reachable blocks in reverse postorder, where only a loop's back edges lead back. */
	uint32_t *order;
	uint32_t reached;
	bool irreducible; /* some loop has more than one way in; its header is then one of them */
};

/* Every edge must have a target. False if memory ran out; there is then nothing to release. */
bool pgo_loop_nest_init(struct pgo_loop_nest *nest, const struct pgo_graph *graph);
void pgo_loop_nest_deinit(struct pgo_loop_nest *nest);

/* For an edge from a reachable block. */
static inline bool pgo_loop_nest_leads_back(const struct pgo_loop_nest *nest, uint32_t from,
					    uint32_t to)
{
	return nest->blocks[to].rank <= nest->blocks[from].rank;
}

#endif
