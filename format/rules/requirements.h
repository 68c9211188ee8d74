/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The requirements that a policy can make of a file. Each adds a finding unless the inventory's
 * totals show that it is met, and returns false only for lack of memory.
 */
#ifndef PGOMETA_RULES_REQUIREMENTS_H
#define PGOMETA_RULES_REQUIREMENTS_H

#include "rules/findings.h"

/* What a file shows of the functions that a glob matches. Of several, the last here counts. */
enum pgo_ran {
	PGO_RAN_UNLISTED, /* the file does not list its functions */
	PGO_RAN_NO_MATCH,
	PGO_RAN_NO_PROFILE,
	PGO_RAN_NEVER,
	PGO_RAN_UNKNOWN,
	PGO_RAN_YES
};

bool pgo_require_profile(struct pgo_inventory *inventory);
bool pgo_require_link_check(struct pgo_inventory *inventory);
bool pgo_require_profiled_share(struct pgo_inventory *inventory, double least);
bool pgo_require_matched_share(struct pgo_inventory *inventory, double least);
bool pgo_require_executions(struct pgo_inventory *inventory, uint64_t least);
bool pgo_require_ran(struct pgo_inventory *inventory, const char *glob, enum pgo_ran ran);

/* What the inventory shows of the functions that the glob matches. */
enum pgo_ran pgo_require_find_ran(const struct pgo_inventory *inventory, const char *glob);

#endif
