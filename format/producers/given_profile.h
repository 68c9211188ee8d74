/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The producer for code without a unit record, when the user gives its .profdata file. An entry
 * count above 0 shows that the compiler accepted a function's counters. A function that ran in
 * training and has no profile in the file was discarded. Nothing shows what became of a function
 * that was inlined into all its callers, so its weight stays unverified.
 */
#ifndef PGOMETA_PRODUCERS_GIVEN_PROFILE_H
#define PGOMETA_PRODUCERS_GIVEN_PROFILE_H

#include "codec/inventory.h"
#include "elf/object.h"
#include "profile/profile_index.h"

/* A function that is entered less often has the same count in many trainings. */
#define PGO_TELLING_ENTRY_COUNT 10

struct pgo_discarded_function {
	uint32_t function; /* in the inventory */
	uint64_t weight;
};

/* Of the functions that no unit record covers. */
struct pgo_profile_comparison {
	/* Those with an entry count above 0, and how many of them the profile has. */
	uint64_t ran, found;
	/* Those of them that were entered more often than the profile allows, and the hottest. */
	uint64_t contradicted;
	const struct pgo_function *contradiction;
	/* Those with a telling entry count, and how many of these counts are in the profile. */
	uint64_t telling, equal;

	uint64_t accepted_weight;
	PGO_VEC(struct pgo_discarded_function) discarded;
	/* The heaviest that is neither accepted nor discarded, or NULL. */
	const struct pgo_indexed_function *unverified;
};

/* Changes nothing in the inventory. Release *ret after a failure too. */
bool pgo_profile_comparison_init(struct pgo_profile_comparison *ret,
				 const struct pgo_profile_index *index, struct pgo_object *obj,
				 const struct pgo_inventory *inventory, struct pgo_error *err);
void pgo_profile_comparison_deinit(struct pgo_profile_comparison *comparison);

/* The part of the profile that the totals have neither as accepted nor as discarded. */
static inline uint64_t pgo_unverified_weight(const struct pgo_profile_index *index,
					     const struct pgo_totals *totals)
{
	uint64_t verified = pgo_add_sat(totals->accepted_weight, totals->discarded_weight);

	return index->weight - PGO_MIN(verified, index->weight);
}

#endif
