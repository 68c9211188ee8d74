/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the block map says of the direct calls to each function, tail calls included. */
#ifndef PGOMETA_ACCURACY_DIRECT_CALLS_H
#define PGOMETA_ACCURACY_DIRECT_CALLS_H

#include "binary/cfg.h"

struct direct_calls {
	double count; /* by the estimates of the callers' blocks */
	bool may_run; /* one of them has a count, or is in a function that may have lost its counts
		       */
};

/* Parallel to the cfg's functions; to be freed. NULL if the map does not say where calls are. */
struct direct_calls *direct_calls_count(const struct cfg *cfg);

#endif
