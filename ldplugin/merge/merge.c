/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the steps of a merge in their order. */
#include "base/fail.h"
#include "merge/link.h"

struct merge {
	struct merge_input_set inputs;
	const char *lto_flags, *hidden_cure;
	struct pgo_inventory inventory;
	struct pgo_histogram histogram;
};

struct merge *merge_create(bool threaded)
{
	struct merge *merge = calloc(1, sizeof(*merge));

	if (merge)
		merge_input_set_init(&merge->inputs, threaded);
	return merge;
}

void merge_destroy(struct merge *merge)
{
	if (!merge)
		return;
	merge_input_set_deinit(&merge->inputs);
	pgo_inventory_deinit(&merge->inventory);
	pgo_histogram_deinit(&merge->histogram);
	free(merge);
}

uint32_t merge_add_input(struct merge *merge, const struct merge_source *source)
{
	return merge_input_set_add(&merge->inputs, source);
}

void merge_place(struct merge *merge, uint32_t input, const char *section, uint64_t address,
		 uint64_t size)
{
	merge_input_set_place(&merge->inputs, input, section, address, size);
}

void merge_note_unknown_order(struct merge *merge)
{
	merge->inputs.order_unknown = true;
}

void merge_note_fat_lto_objects(struct merge *merge)
{
	merge->inputs.claims_fat_objects = true;
}

void merge_expect_lto(struct merge *merge, const char *flags)
{
	merge->lto_flags = flags;
}

void merge_note_hidden_inputs(struct merge *merge, const char *cure)
{
	merge->hidden_cure = cure;
}

/* Here and below, the only failure is lack of memory. */
static bool check_link(const struct merge_link *link, struct pgo_inventory *inventory)
{
	if (!merge_list_inputs(link->selection, inventory))
		return false;
	merge_attribution_apply(link->attribution, link->selection, inventory);
	return merge_calls(link, inventory) && merge_check_records(link, inventory) &&
	       merge_check_profiles(link, inventory) && merge_check_lost_records(link, inventory) &&
	       merge_check_probes(link, inventory);
}

static bool match_and_check(struct merge *merge, const struct merge_output *output)
{
	struct merge_selection selection = { 0 };
	struct merge_resolution resolution = { 0 };
	struct merge_attribution attribution = { 0 };
	const struct merge_link link = {
		.output = output,
		.selection = &selection,
		.resolution = &resolution,
		.attribution = &attribution,
		.histogram = &merge->histogram,
		.has_linker_map = merge->inputs.placements.count != 0,
		.lto_flags = merge->lto_flags,
		.hidden_cure = merge->hidden_cure,
	};
	bool ok = merge_input_set_finish(&merge->inputs) &&
		  merge_select_inputs(&merge->inputs, output, &selection) &&
		  merge_resolve_symbols(&merge->inputs, &selection, &resolution) &&
		  merge_attribute(&merge->inputs, output, &resolution, &attribution) &&
		  check_link(&link, &merge->inventory);

	merge_attribution_deinit(&attribution);
	merge_resolution_deinit(&resolution);
	merge_selection_deinit(&selection);
	return ok;
}

struct pgo_inventory *merge_check(struct merge *merge, struct pgo_object *obj,
				  struct pgo_error *err)
{
	if (merge->inputs.failed) {
		*err = merge->inputs.err;
		return NULL;
	}

	struct merge_output output;
	bool ok = merge_output_read(obj, &merge->inventory, &merge->histogram, &output, err);

	if (ok && !match_and_check(merge, &output))
		ok = pgo_fail_nomem(err);
	merge_output_deinit(&output);
	if (!ok)
		return NULL;
	pgo_inventory_tally(&merge->inventory);
	return &merge->inventory;
}
