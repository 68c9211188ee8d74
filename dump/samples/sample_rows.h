/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sample profile's contexts as lists that are ready to show. */
#ifndef PGOMETA_SAMPLES_SAMPLE_ROWS_H
#define PGOMETA_SAMPLES_SAMPLE_ROWS_H

#include "binary/binary.h"
#include "samples/sample_profile.h"

struct context_row {
	uint32_t node;
	uint32_t parent;	  /* the caller's row in a tree; else PGO_NO_INDEX */
	uint64_t self;		  /* samples in the function's own code */
	uint64_t inclusive;	  /* with those of all that it inlined or called in this context */
	uint64_t pruned;	  /* the part of those that belongs to rows which were left out */
	struct pgo_count entries; /* unknown for a context that is only the start of longer ones */
	bool selected;		  /* it is a selected function's, or is below one */
};

struct context_rows {
	PGO_VEC(struct context_row) list; /* free it with pgo_vec_deinit */
	uint64_t total;			  /* the samples of the whole profile */
	size_t pruned;			  /* contexts that were left out for their depth or share */
};

/* Zeroed, it keeps everything. */
struct context_filter {
	struct selection functions;
	uint32_t max_depth; /* 0: no limit */
	double min_share;   /* of `total`, for the inclusive count */
};

/* The tree in preorder, heavier siblings first. A selection only sets `selected`. */
struct context_rows sample_tree_rows(const struct sample_profile *profile,
				     const struct context_filter *filter);
/* The contexts that end in a selected function, heaviest first. */
struct context_rows sample_function_rows(const struct sample_profile *profile,
					 const struct context_filter *filter);

/* For each of the profile's names, whether it is selected. To be freed. */
bool *sample_select_names(const struct sample_profile *profile, const struct selection *selection);

#endif
