/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rules for a .profdata file that the user gives: given-profile and wrong-profile. */
#ifndef PGOMETA_RULES_PROFILE_FIT_H
#define PGOMETA_RULES_PROFILE_FIT_H

#include "producers/given_profile.h"

/*
 * Says in one finding whether the file can have been built with the profile. If so, weighs the code
 * that has no unit record, and raises stale-profile anew. The inventory must have its names.
 */
bool pgo_profile_fit_check(const struct pgo_profile_index *index, struct pgo_object *obj,
			   struct pgo_inventory *inventory, struct pgo_error *err);

/* The same for a profile that serves only this file. The message names the profile. */
bool pgo_profile_fit_check_path(const char *path, struct pgo_object *obj,
				struct pgo_inventory *inventory, struct pgo_error *err);

/* That finding, or NULL. */
const struct pgo_finding *pgo_profile_fit_finding(const struct pgo_inventory *inventory);

#endif
