/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges the inputs that no unit record describes. False means that memory ran out. */
#ifndef PGOMETA_MERGE_CHECK_INFERRED_H
#define PGOMETA_MERGE_CHECK_INFERRED_H

#include "merge/units.h"

/* What those inputs say together. */
struct merge_inference {
	const struct merge_link *link;
	const struct merge_units *units;
	struct pgo_status_tally all; /* of the code that is neither instrumented nor a runtime */
	struct pgo_status_tally ran; /* of the inputs among those with a function that ran */
	uint64_t unseen_ran;	     /* functions that ran, from inputs that LTO hides */
	struct pgo_map producers;    /* of all the inputs that have entry counts */
	bool sampled;
};

/* Deinitialise it after a failure too. */
bool merge_inference_init(struct merge_inference *inference, const struct merge_link *link,
			  const struct merge_units *units);
void merge_inference_deinit(struct merge_inference *inference);

/* Of those inputs together, apart from any that are instrumented. */
enum pgo_status merge_inferred_status(const struct merge_inference *inference);

/*
 * Gives each of them its status. `has_profile` says whether any code of the link has one, and only
 * then are those without one reported.
 */
bool merge_check_inferred(const struct merge_inference *inference, bool has_profile,
			  struct pgo_inventory *inventory);

#endif
