/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives the merge the inputs that our plugin reports from inside the linker. */
#ifndef PGOMETA_LAUNCHER_PLUGIN_EVENTS_H
#define PGOMETA_LAUNCHER_PLUGIN_EVENTS_H

#include "base/map.h"
#include "base/names.h"
#include "merge/merge.h"

/* Set the first two members and zero the rest. */
struct plugin_events {
	struct merge *merge;
	bool is_gold;

	size_t count;
	size_t generated; /* objects that the LTO plugin added */
	bool failed;	  /* for lack of memory */

	struct pgo_names paths; /* of claimed files */
	struct pgo_names generated_paths;
	struct pgo_map claimed_paths, claimed_offsets; /* by handle */
};

/* Takes the whole events at the start of `bytes`, and returns their size. */
size_t plugin_events_take(struct plugin_events *events, struct pgo_bytes bytes);
void plugin_events_deinit(struct plugin_events *events);

#endif
