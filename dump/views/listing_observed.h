/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a listing adds when it has a trace: the true counts, beside the profile's. */
#ifndef PGOMETA_VIEWS_LISTING_OBSERVED_H
#define PGOMETA_VIEWS_LISTING_OBSERVED_H

#include "base/map.h"
#include "base/out.h"
#include "trace/observed_counts.h"

/* Set the first two members and zero the rest. */
struct listing_observed {
	const struct cfg *cfg;
	const struct observed_counts *observed;

	const struct pgo_record *record;
	uint32_t first_block; /* the record's, in the cfg; or PGO_NO_INDEX */
	struct pgo_map edges; /* (the cfg's block, successor's ID) -> index in `shares` */
	PGO_VEC(double) shares;
};

/* Each of these accepts a NULL listing, and then does nothing. */

/* The blocks given to the others are this record's, until the next call. */
void listing_observed_enter(struct listing_observed *listing, const struct pgo_record *record);
void listing_observed_deinit(struct listing_observed *listing);

/* " (true 1,200)". */
void listing_observed_write_entries(struct pgo_out *out, const struct listing_observed *listing);
void listing_observed_write_count(struct pgo_out *out, const struct listing_observed *listing,
				  const struct pgo_block *block);
/* " (true 12.5%)", for a branch that ran. */
void listing_observed_write_probability(struct pgo_out *out, const struct listing_observed *listing,
					const struct pgo_block *block, uint32_t successor);

#endif
