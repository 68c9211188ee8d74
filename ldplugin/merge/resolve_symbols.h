/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Which definition of a name the linker keeps: the first strong one, or else the first. Of the
 * copies in COMDAT groups it discards all but the first.
 */
#ifndef PGOMETA_MERGE_RESOLVE_SYMBOLS_H
#define PGOMETA_MERGE_RESOLVE_SYMBOLS_H

#include "merge/select_inputs.h"

/* What resolution did to one input's copy of a function. */
struct merge_copy_state {
	bool discarded;	 /* with its COMDAT group */
	bool overridden; /* its name went to another definition */
};

struct merge_resolution {
	const struct merge_selection *selection; /* borrowed */
	struct pgo_map names;
	struct merge_copy_state *copies;
};

/* False if memory ran out; deinitialise the result even so. */
bool merge_resolve_symbols(const struct merge_input_set *set,
			   const struct merge_selection *selection, struct merge_resolution *ret);
void merge_resolution_deinit(struct merge_resolution *resolution);

/* The definition that a global name stands for, and its input; NULL if no input has one. */
const struct merge_definition *merge_prevailing(const struct merge_resolution *resolution,
						uint64_t name_hash,
						const struct merge_input **input);

static inline struct merge_copy_state merge_copy_state(const struct merge_resolution *resolution,
						       const struct merge_input *input,
						       uint32_t copy)
{
	return resolution->copies[input->first_copy + copy];
}

#endif
