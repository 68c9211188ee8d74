/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides from the whole file which counts are suspect. False means that memory ran out. */
#ifndef PGOMETA_RULES_SUSPECT_COUNTS_H
#define PGOMETA_RULES_SUSPECT_COUNTS_H

#include "rules/count_limits.h"
#include "rules/counts.h"

/*
 * Marks the suspect functions and sets the summary. With `report`, the inventory gains the notes on
 * counts. It needs its calls, extents and profiles.
 */
bool pgo_counts_settle(struct pgo_object *obj, struct pgo_inventory *inventory,
		       struct pgo_file_counts *counts, const struct pgo_count_limits *limits,
		       bool report);

/* Measures and settles a finished inventory again, and replaces its notes. Needs the block map. */
bool pgo_counts_redo(struct pgo_object *obj, struct pgo_inventory *inventory,
		     const struct pgo_count_limits *limits);

#endif
