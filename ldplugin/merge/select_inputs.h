/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which of the files that the linker named took part in the link. */
#ifndef PGOMETA_MERGE_SELECT_INPUTS_H
#define PGOMETA_MERGE_SELECT_INPUTS_H

#include "merge/input_set.h"
#include "merge/output.h"

typedef PGO_VEC(struct merge_input *) merge_input_list;

/* Each list is in the order of loading. The inputs are borrowed. */
struct merge_selection {
	merge_input_list objects; /* whose machine code was linked */
	merge_input_list ir;	  /* that link-time optimisation compiled */
	size_t copy_count;	  /* of all the objects */
};

/* Numbers the inputs that it selects. False if memory ran out; deinitialise the result even so. */
bool merge_select_inputs(const struct merge_input_set *set, const struct merge_output *output,
			 struct merge_selection *ret);
void merge_selection_deinit(struct merge_selection *selection);

/* Adds a row for each object to the inventory. False if memory ran out. */
bool merge_list_inputs(const struct merge_selection *selection, struct pgo_inventory *inventory);

#endif
