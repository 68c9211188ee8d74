/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Any number of a table's entries can share one long name. This bounds the time to read them all.
 */
#ifndef PGOMETA_BASE_NAME_BUDGET_H
#define PGOMETA_BASE_NAME_BUDGET_H

#include "base/fail.h"

/* The names may add up to this many times the size of what holds them. */
#define PGO_MAX_NAME_REPEATS 64

struct pgo_name_budget {
	uint64_t left;
};

static inline struct pgo_name_budget pgo_name_budget_for(size_t size)
{
	return (struct pgo_name_budget){ (uint64_t)size * PGO_MAX_NAME_REPEATS };
}

static inline bool pgo_name_budget_spend(struct pgo_name_budget *budget, size_t length,
					 struct pgo_error *err)
{
	if (length > budget->left)
		return pgo_fail(
			err, PGO_E_LIMIT,
			"the names of its functions add up past the limit of %d times its size",
			PGO_MAX_NAME_REPEATS);
	budget->left -= length;
	return true;
}

#endif
