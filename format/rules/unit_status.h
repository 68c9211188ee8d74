/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each unit of a file a status, from its record and from those of the others. */
#ifndef PGOMETA_RULES_UNIT_STATUS_H
#define PGOMETA_RULES_UNIT_STATUS_H

#include "rules/units.h"

/* Sets the results in `units` that need no weights. */
void pgo_units_set_statuses(struct pgo_linked_units *units);

#endif
