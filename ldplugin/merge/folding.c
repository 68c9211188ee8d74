/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/folding.h"

static bool add_names(struct merge_folds *folds, struct merge_candidates *candidates,
		      uint64_t address)
{
	const struct pgo_object *obj = candidates->output->obj;
	uint32_t first = pgo_symbol_at(obj, 0, address);

	for (uint32_t i = first == PGO_NO_INDEX ? 0 : first; i;
	     i = obj->symbols.items[i].next_alias) {
		struct merge_span span =
			merge_candidates_named(candidates, &obj->symbols.items[i], NULL);

		if (span.count != 1)
			continue;

		struct merge_candidate name = *span.first;

		/* The linker keeps the first input's copy, whatever its section is called. */
		name.key = address;
		name.order[0] = name.input;
		if (!pgo_vec_push(&folds->names, name) ||
		    !pgo_map_insert(&folds->taken, address, name.fingerprint, 0))
			return false;
	}
	return true;
}

bool merge_folds_find(struct merge_folds *folds, struct merge_candidates *candidates)
{
	const struct pgo_inventory *inventory = candidates->output->inventory;

	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (!(function->flags & PGO_FUNCTION_FOLDED) ||
		    merge_folds_include(folds, function))
			continue;
		if (!pgo_map_insert(&folds->addresses, function->address, 0, 0) ||
		    !add_names(folds, candidates, function->address))
			return false;
	}
	pgo_vec_sort(&folds->names, merge_compare_keys);
	return true;
}

bool merge_folds_include(const struct merge_folds *folds, const struct pgo_function *function)
{
	return function->size && !(function->flags & PGO_FUNCTION_DEAD) &&
	       pgo_map_find(&folds->addresses, function->address, 0);
}

struct merge_span merge_folds_take(struct merge_folds *folds, uint64_t address,
				   uint64_t fingerprint)
{
	struct merge_span all = merge_span_of(&folds->names, address, &fingerprint);
	uint64_t *taken = pgo_map_find(&folds->taken, address, fingerprint);

	if (!taken || *taken == all.count)
		return (struct merge_span){ 0 };
	return (struct merge_span){ all.first + (*taken)++, 1 };
}

void merge_folds_deinit(struct merge_folds *folds)
{
	pgo_map_deinit(&folds->addresses);
	pgo_map_deinit(&folds->taken);
	pgo_vec_deinit(&folds->names);
}
