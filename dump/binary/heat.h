/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How hot a count is among those of its program. */
#ifndef PGOMETA_BINARY_HEAT_H
#define PGOMETA_BINARY_HEAT_H

#include <pgometa/summary.h>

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

#endif
