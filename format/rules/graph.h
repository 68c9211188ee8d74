/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A record's control-flow graph, with block IDs resolved to indexes. Reuse one for many records. */
#ifndef PGOMETA_RULES_GRAPH_H
#define PGOMETA_RULES_GRAPH_H

#include <pgometa/blockmap.h>

#include "base/map.h"
#include "base/vec.h"

/* A zeroed graph is empty. */
struct pgo_graph {
	const struct pgo_record *record;
	/* For each of the record's edges, the successor's index, or PGO_NO_INDEX if it has none. */
	PGO_VEC(uint32_t) targets;
	uint32_t duplicate; /* a block whose ID an earlier one has, or PGO_NO_INDEX */

	/* IDs are nearly always small enough to index a table. */
	PGO_VEC(uint32_t) dense;
	struct pgo_map sparse;
};

/* False if memory ran out. The graph is valid as long as the record is. */
bool pgo_graph_build(struct pgo_graph *graph, const struct pgo_record *record);
void pgo_graph_deinit(struct pgo_graph *graph);

/* Whether every edge has a target. */
bool pgo_graph_is_closed(const struct pgo_graph *graph);

#endif
