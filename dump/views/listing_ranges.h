/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ranges of code that a listing shows, in the order of objdump. */
#ifndef PGOMETA_VIEWS_LISTING_RANGES_H
#define PGOMETA_VIEWS_LISTING_RANGES_H

#include "binary/binary.h"
#include "binary/symbolizer.h"

struct listing_range {
	uint32_t section;
	uint32_t range; /* in the function's record */
	uint64_t start, end;
	const struct pgo_function *function; /* NULL for code that the block map does not cover */
};

typedef PGO_VEC(struct listing_range) listing_ranges;

/*
 * The ranges of the selected functions. Without a selection, also all other code; with one, also
 * the symbols outside the map that it fits. The caller frees the vector.
 */
listing_ranges listing_ranges_find(struct binary *binary, struct symbolizer *symbolizer);

#endif
