/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions that the user asked about, with --function or --address. */
#ifndef PGOMETA_BINARY_SELECTION_H
#define PGOMETA_BINARY_SELECTION_H

#include <pgometa/blockmap.h>

#include "base/util.h"

/* A function must meet each kind of condition that is given. Zeroed, it selects all. */
struct selection {
	/* Names or globs. One must fit the symbol, or its demangled name with or without
	 * parameters. */
	const char *const *patterns;
	size_t pattern_count;
	struct pgo_count address; /* it holds this address */
};

static inline bool selection_is_all(const struct selection *selection)
{
	return !selection->pattern_count && !selection->address.known;
}

/* Whether it is an address or one symbol, which the indexes of .pgometa can look up. */
bool selection_is_exact(const struct selection *selection);
bool selection_fits_name(const struct selection *selection, const char *name);
/* Whether the record holds the address, if one is given. */
bool selection_fits_record(const struct selection *selection, const struct pgo_record *record);
/* The error of every command whose --function matches nothing. Yields false. */
bool selection_fail_unmatched(const struct selection *selection, const char *where,
			      struct pgo_error *err);

#endif
