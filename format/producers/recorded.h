/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The producer for code that has a unit record: looks a function's outcome up by its name. */
#ifndef PGOMETA_PRODUCERS_RECORDED_H
#define PGOMETA_PRODUCERS_RECORDED_H

#include "base/map.h"
#include "codec/inventory.h"
#include "codec/unit.h"

/* Whether the compiler was told to use a profile, whatever came of it. */
static inline bool pgo_unit_has_profile(const struct pgo_unit *unit)
{
	return unit->profile.kind != PGO_KIND_NONE;
}

/* Whether unit records gave the inventory its weights. */
static inline bool pgo_weights_are_recorded(const struct pgo_inventory *inventory)
{
	return inventory->profile_ids.count || inventory->totals.profile_kind == PGO_KIND_GCOV;
}

/* Whether a unit record covers the function, as far as the inventory shows. */
static inline bool pgo_function_is_recorded(const struct pgo_inventory *inventory,
					    const struct pgo_function *function)
{
	if (function->input >= inventory->inputs.count)
		return pgo_weights_are_recorded(inventory);
	return inventory->inputs.items[function->input].profile_kind != PGO_KIND_UNKNOWN;
}

/* The functions of several units. A zeroed index is empty. */
struct pgo_unit_index {
	PGO_VEC(const struct pgo_unit *) units; /* borrowed */
	struct pgo_map names;
	size_t complete, unprofiled; /* how many of the units are so */
};

/* The unit gets the next number, from 0. False if memory ran out. */
bool pgo_unit_index_add(struct pgo_unit_index *index, const struct pgo_unit *unit);
void pgo_unit_index_deinit(struct pgo_unit_index *index);

struct pgo_unit_match {
	enum pgo_outcome outcome;
	uint32_t unit; /* the only one that lists it, or PGO_NO_INDEX */
};

/*
 * A clone, or a name that LTO changed, is found under the function that it came from. `covered`
 * says that the function comes from one of the units even if none lists it. Where the records say
 * nothing, the outcome is the one that the function has.
 */
struct pgo_unit_match pgo_unit_index_find(const struct pgo_unit_index *index,
					  const struct pgo_function *function, bool covered);

/* Of the name without its last suffix, such as ".isra.0" or ".llvm.123"; 0 if it has none. */
size_t pgo_name_stem_length(const char *name, size_t length);

#endif
