/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The unit records of a link. A source that the linker sees only as part of something else, after
 * LTO or "ld -r", gets a row of its own among the inventory's inputs.
 */
#ifndef PGOMETA_MERGE_UNITS_H
#define PGOMETA_MERGE_UNITS_H

#include "merge/link.h"
#include "rules/units.h"

struct merge_units {
	struct pgo_linked_units list;
	PGO_VEC(uint32_t) rows; /* of each unit, in the inventory's inputs */
	bool *covered;		/* for each object: records speak for all of its code */
	bool lto_covered;	/* they do for all that LTO compiled */
};

/*
 * Also gives the functions that LTO made their outcomes. False if memory ran out; deinitialise the
 * result even so.
 */
bool merge_list_units(const struct merge_link *link, struct pgo_inventory *inventory,
		      struct merge_units *ret);
void merge_units_deinit(struct merge_units *units);

#endif
