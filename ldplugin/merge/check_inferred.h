/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges the inputs that no unit record describes. */
#ifndef PGOMETA_MERGE_CHECK_INFERRED_H
#define PGOMETA_MERGE_CHECK_INFERRED_H

#include "merge/inference.h"

/*
 * Gives each of them its status. `has_profile` says whether any code of the link has one. Only then
 * is anything reported, and the link's status may become "stale". False if memory ran out.
 */
bool merge_check_inferred(const struct merge_inference *inference, bool has_profile,
			  struct pgo_inventory *inventory);

#endif
