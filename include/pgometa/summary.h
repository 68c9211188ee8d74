/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile's summary: which counts are hot and which are cold, computed as LLVM does. */
#ifndef PGOMETA_SUMMARY_H
#define PGOMETA_SUMMARY_H

#include <pgometa/types.h>

/* Cutoffs are parts per million of the sum of all counts. */
#define PGO_CUTOFF_SCALE 1000000
#define PGO_CUTOFF_HOT 990000
#define PGO_CUTOFF_COLD 999999
#define PGO_CUTOFF_COUNT 16 /* for good */

/* The `counts` largest counts, none below `min_count`, make up `cutoff` of the total. */
struct pgo_cutoff {
	uint32_t cutoff;
	uint64_t min_count;
	uint64_t counts;
};

struct pgo_summary {
	uint64_t total, max_count;
	uint64_t counts; /* how many were summed */
	/* Hot is at or above the one, cold at or below the other. Unknown if `total` is 0. */
	struct pgo_count hot_threshold, cold_threshold;
	struct pgo_cutoff cutoffs[PGO_CUTOFF_COUNT];
};

#endif
