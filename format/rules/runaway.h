/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Signs, in the loops around a function's hottest block, that its count has run away. A loop may
 * truly run any number of times for each entry, so every sign is more than a large ratio.
 */
#ifndef PGOMETA_RULES_RUNAWAY_H
#define PGOMETA_RULES_RUNAWAY_H

#include "rules/count_limits.h"
#include "rules/graph.h"

/* Fewer rounds than this for each entry are no runaway. */
#define PGO_RUNAWAY_ROUNDS 64

/*
 * Sets *ret to a clause that says why the count cannot be believed, or to NULL. The graph's record
 * has counts. `most_entries` is the largest entry count in the file. False if memory ran out.
 */
bool pgo_runaway_find(const struct pgo_graph *graph, const struct pgo_count_limits *limits,
		      uint64_t most_entries, const char **ret);
/* Sets *ret to whether that finds a reason with any profile and file. */
bool pgo_runaway_is_possible(const struct pgo_graph *graph, bool *ret);

#endif
