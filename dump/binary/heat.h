/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How hot a count is among those of its program. */
#ifndef PGOMETA_BINARY_HEAT_H
#define PGOMETA_BINARY_HEAT_H

#include "codec/inventory.h"

enum heat {
	HEAT_UNKNOWN,
	HEAT_COLD, /* as LLVM judges */
	HEAT_MILD,
	HEAT_WARM,    /* among the blocks that make up 99% of all executions: LLVM's "hot" */
	HEAT_HOT,     /* 90% */
	HEAT_HOTTEST, /* 50% */
	HEAT_LEVELS
};

enum heat heat_of(const struct pgo_summary *summary, struct pgo_count count);

/* One of the function's counts, for colouring and ranking: unknown if it is suspect. */
static inline struct pgo_count heat_trusted_count(const struct pgo_function *function,
						  struct pgo_count count)
{
	return pgo_function_is_suspect(function) ? (struct pgo_count){ 0 } : count;
}

#endif
