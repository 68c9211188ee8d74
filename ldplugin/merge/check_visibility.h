/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Says what a link kept from our sight. False means that memory ran out. */
#ifndef PGOMETA_MERGE_CHECK_VISIBILITY_H
#define PGOMETA_MERGE_CHECK_VISIBILITY_H

#include "merge/units.h"

/* Warns if LTO was not given the flags for a block map. *ret says whether it did. */
bool merge_check_lto_map(const struct merge_link *link, const struct merge_units *units,
			 struct pgo_inventory *inventory, bool *ret);

/* For a link with a profile: warns if code came from inputs that we did not see. */
bool merge_check_hidden_inputs(const struct merge_link *link, struct pgo_inventory *inventory);

#endif
