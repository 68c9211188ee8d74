/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Bounds the weight that a profile has for a file, and that no function's record accounts for. */
#ifndef PGOMETA_RULES_UNKNOWN_WEIGHT_H
#define PGOMETA_RULES_UNKNOWN_WEIGHT_H

#include "rules/units.h"

/*
 * Some code has a weight in the profile that no record gives, as it was compiled without the
 * profile, under another name, or without a record. All that the records leave unclaimed then
 * counts as unverified. `unrecorded` says whether the file has code that nothing weighs.
 * `new_function` is NULL, or one that a trained unit has and the profile lacks. It may be the
 * owner of that weight under a new name, and then gets a note. False if memory ran out.
 */
bool pgo_units_bound_unknown_weight(const struct pgo_linked_units *units, bool unrecorded,
				    const struct pgo_function *new_function,
				    struct pgo_inventory *inventory);

#endif
