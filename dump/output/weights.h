/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much of its profile's weight a file was given, as every command shows it. */
#ifndef PGOMETA_OUTPUT_WEIGHTS_H
#define PGOMETA_OUTPUT_WEIGHTS_H

#include "base/map.h"
#include "codec/inventory.h"
#include "output/doc.h"

/* What is shown besides an inventory's totals. Zeroed, it is empty. */
struct weights {
	PGO_VEC(uint64_t) profile_ids;
	PGO_VEC(struct pgo_lost_function) lost;
	/* Whether the profile that the user gave can be the one that was used. */
	struct cell profile_fits;

	struct pgo_map known_ids;
	struct pgo_arena arena;
};

/* Copies from a file's inventory, or from each member's if the file is an archive. */
void weights_add(struct weights *weights, const struct pgo_inventory *inventory);
void weights_deinit(struct weights *weights);

/* Over all the weight, verified or not. NaN if the file was not weighed. */
double weights_unverified_share(const struct pgo_totals *totals);

/* "97.5% of the profile's weight was applied", to be freed. NULL if the share is not known. */
char *weights_describe_share(const struct pgo_totals *totals);
/* The kind and the identities, to be freed. NULL if no profile is known. */
char *weights_describe_profiles(const struct pgo_totals *totals, const struct weights *weights);

struct cell weights_kind(const struct pgo_totals *totals);

/* For JSON only: the members profile_ids and given_profile_fits. */
void weights_print_profiles(struct doc *doc, const struct weights *weights);
/* For JSON only: those, the kind, the shares and the lost functions. */
void weights_print_json(struct doc *doc, const struct pgo_totals *totals,
			const struct weights *weights);
/* The table lost_functions. People see at most `limit` rows. */
void weights_print_lost(struct doc *doc, const struct pgo_totals *totals,
			const struct weights *weights, size_t limit);

#endif
