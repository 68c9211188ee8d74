/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/failed_link.h"

#include <limits.h>
#include <unistd.h>

#include "merge/input_names.h"
#include "rules/units.h"

/* Archives are not noted, as LLVM refuses a library's own profile too. */
static bool add_units(const struct merge_input *input, const char *directory,
		      struct pgo_linked_units *units, struct pgo_arena *arena)
{
	for (size_t i = 0; i < input->facts.units.count; i++) {
		struct pgo_linked_unit linked = { &input->facts.units.items[i],
						  merge_stored_name(input, directory, arena) };

		if (!linked.name || !pgo_vec_push(units, linked))
			return false;
	}
	return true;
}

bool merge_check_failed_link(struct merge_input_set *inputs, struct pgo_inventory *inventory)
{
	char buffer[PATH_MAX];
	const char *directory = getcwd(buffer, sizeof(buffer));
	struct pgo_linked_units units = { 0 };
	bool ok = !inputs->failed && merge_input_set_finish(inputs);

	for (size_t i = 0; ok && i < inputs->queue.inputs.count; i++) {
		const struct merge_input *input = inputs->queue.inputs.items[i];

		if (input->contents == MERGE_IR && input->role != MERGE_PREFETCHED)
			ok = add_units(input, directory, &units, &inventory->arena);
	}
	ok = ok && pgo_units_weigh(&units, inventory) && pgo_units_check_mixture(&units, inventory);
	pgo_vec_deinit(&units);
	return ok;
}
