/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gathers what the rules for records found in the inputs, and applies them to what no input had. */
#include "merge/link.h"
#include "rules/checker.h"
#include "rules/record_check.h"

/* The notes on counts need the whole program's, so they come from the output. */
static bool name_inputs(const struct merge_link *link, struct pgo_inventory *inventory)
{
	bool any_damaged = false;

	for (size_t i = 0; i < link->selection->objects.count; i++)
		any_damaged |= link->selection->objects.items[i]->inventory.damaged;
	/* An input's damage shows in the output too, where it would be said again, less clearly. */
	if (any_damaged)
		pgo_findings_remove(inventory, pgo_finding_is_damage);
	inventory->damaged |= any_damaged;

	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		for (size_t f = 0; f < input->inventory.findings.count; f++) {
			struct pgo_finding finding = input->inventory.findings.items[f];

			finding.input = merge_input_name(link, input);
			if (!pgo_vec_push(&inventory->findings, finding))
				return false;
		}
	}
	return true;
}

static bool check_unseen(const struct merge_link *link, struct pgo_inventory *inventory)
{
	struct pgo_checker checker = { link->output->obj, inventory };
	struct pgo_error err;
	struct pgo_reader *reader = pgo_reader_create(link->output->obj, &err);
	bool ok = reader;

	for (size_t i = 0; ok && i < link->output->records.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (!link->attribution->origins[i].unseen || !pgo_function_is_live(function))
			continue;

		const struct pgo_record *record =
			pgo_reader_at(reader, function->map, function->offset, &err);

		ok = record && pgo_record_check(&checker, record);
	}
	pgo_reader_destroy(reader);
	return pgo_checker_finish(&checker) && ok;
}

bool merge_check_records(const struct merge_link *link, struct pgo_inventory *inventory)
{
	return name_inputs(link, inventory) &&
	       (!link->attribution->has_unseen || inventory->damaged ||
		check_unseen(link, inventory));
}
