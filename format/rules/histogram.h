/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gathers counts and turns them into a summary. A zeroed histogram is empty. */
#ifndef PGOMETA_RULES_HISTOGRAM_H
#define PGOMETA_RULES_HISTOGRAM_H

#include <pgometa/summary.h>

#include "base/map.h"

/* Most counts are below this. */
#define PGO_SMALL_COUNTS 512

struct pgo_histogram {
	uint64_t small[PGO_SMALL_COUNTS]; /* how often each occurred */
	struct pgo_map groups;		  /* count -> the same, for the others */
};

/* Records `count`, `times` times over. Both functions return false if memory ran out. */
bool pgo_histogram_add(struct pgo_histogram *histogram, uint64_t count, uint64_t times);
bool pgo_histogram_summarize(const struct pgo_histogram *histogram, struct pgo_summary *ret);
/* Takes back one occurrence of `count`. */
void pgo_histogram_remove(struct pgo_histogram *histogram, uint64_t count);
void pgo_histogram_deinit(struct pgo_histogram *histogram);

#endif
