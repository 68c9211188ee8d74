/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/inference.h"

#include "merge/hashes.h"

bool merge_inference_init(struct merge_inference *inference, const struct merge_link *link,
			  const struct merge_units *units)
{
	*inference = (struct merge_inference){ link, units };
	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (input->generated && input->facts.tally.instrumentation)
			inference->unseen_ran += input->facts.tally.ran;
		if (input->runtime || input->facts.tally.instrumentation)
			continue;
		inference->any_counted |= input->facts.tally.counted != 0;
		/* Without a record, GCC's objects show nothing of their profile. */
		if (input->producer && !pgo_starts_with(input->producer, "GCC") &&
		    (input->facts.tally.counted || input->facts.tally.has_call_graph) &&
		    !pgo_map_insert(&inference->producers, merge_name_hash(input->producer), 0, 0))
			return false;
		if (units->covered[i])
			continue;
		pgo_status_tally_add(&inference->all, &input->facts.tally);
		if (input->facts.tally.ran)
			pgo_status_tally_add(&inference->ran, &input->facts.tally);
	}
	for (size_t i = 0; !units->lto_covered && i < link->output->records.count; i++) {
		struct pgo_count count = link->output->inventory->functions.items[i].entry_count;

		if (link->attribution->origins[i].unseen) {
			inference->all.counted += count.known;
			inference->unseen_ran += count.value != 0;
		}
	}
	if (!units->lto_covered)
		inference->all.ran += inference->unseen_ran;
	return true;
}

void merge_inference_deinit(struct merge_inference *inference)
{
	pgo_map_deinit(&inference->producers);
}

enum pgo_status merge_inferred_status(const struct merge_inference *inference)
{
	/* The compiler writes a call graph only if it has a profile, with or without a block map.
	 */
	return inference->all.has_call_graph ? PGO_STATUS_PROFILED : pgo_status_of(&inference->all);
}

bool merge_inference_is_unmapped(const struct merge_inference *inference,
				 const struct merge_input *input)
{
	return merge_inference_judges(inference, input) && input->code_bytes &&
	       input->first_function && !input->facts.tally.counted && !input->inventory.damaged &&
	       (input->facts.tally.has_call_graph ||
		(input->producer &&
		 pgo_map_find(&inference->producers, merge_name_hash(input->producer), 0)));
}
