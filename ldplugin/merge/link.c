/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/link.h"

/* Whether the output's symbols show some of the input; false if it is stripped. */
static bool symbols_show(const struct merge_link *link, const struct merge_input *input)
{
	for (size_t i = 0; i < input->definitions.count; i++) {
		const struct merge_definition *definition = &input->definitions.items[i];
		const struct merge_input *owner;

		if (pgo_map_find(&link->output->symbols, definition->name_hash, 0) &&
		    merge_prevailing(link->resolution, definition->name_hash, &owner) == definition)
			return true;
	}
	return false;
}

bool merge_is_collected(const struct merge_link *link, const struct merge_input *input)
{
	if (link->attribution->left_code[input->number] || symbols_show(link, input))
		return false;
	for (size_t i = 0; i < input->copies.count; i++)
		if (pgo_map_find(&link->attribution->unexplained,
				 input->copies.items[i].fingerprint, 0))
			return false;
	return input->copies.count || link->has_linker_map ||
	       (input->definitions.count && !link->output->stripped);
}
