/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the copy in the inputs that each function of the output came from. A linker's map gives
 * its input exactly. Otherwise the candidates are the copies with the same record and the same
 * name, and the function stays unknown unless just one remains.
 */
#ifndef PGOMETA_MERGE_ATTRIBUTION_H
#define PGOMETA_MERGE_ATTRIBUTION_H

#include "merge/resolve_symbols.h"

/* Where a function of the output came from. */
struct merge_origin {
	uint32_t input; /* or PGO_NO_INDEX */
	uint32_t copy;	/* in that input, or PGO_NO_INDEX */
	enum pgo_attribution attribution;
	bool unseen;	 /* no input has a copy like it: LTO made it out of our sight */
	bool needs_name; /* the output's symbols give it none, or that of another function */
};

/* What became of one input's copy of a function. */
struct merge_destination {
	uint32_t function; /* of the output, or PGO_NO_INDEX */
	bool contested;	   /* several functions seem to come from it */
};

struct merge_attribution {
	struct merge_origin *origins; /* for each function of the output */
	struct merge_destination *destinations;
	bool *left_code; /* for each object: some of it is known to be in the output */
	bool has_unseen;
	struct pgo_map unexplained; /* the fingerprints of live functions whose copy is not known */
};

/* False if memory ran out; deinitialise the result even so. */
bool merge_attribute(const struct merge_input_set *set, const struct merge_output *output,
		     const struct merge_resolution *resolution, bool threaded,
		     struct merge_attribution *ret);
void merge_attribution_deinit(struct merge_attribution *attribution);

/* Gives the inventory's functions their inputs, and what only those knew of them. */
void merge_attribution_apply(const struct merge_attribution *attribution,
			     const struct merge_selection *selection,
			     struct pgo_inventory *inventory);

static inline struct merge_destination
merge_destination(const struct merge_attribution *attribution, const struct merge_input *input,
		  uint32_t copy)
{
	return attribution->destinations[input->first_copy + copy];
}

#endif
