/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the steps of a merge in their order. */
#include "base/fail.h"
#include "base/task.h"
#include "elf/stored.h"
#include "merge/failed_link.h"
#include "merge/link.h"

/* Below this size of the output, a thread costs more than it saves. */
#define LEAST_THREADED_BYTES ((size_t)1 << 20)

struct identifying {
	struct pgo_object *obj;
	struct pgo_identity identity;
	bool ok;
	struct pgo_error err;
};

struct merge {
	struct merge_input_set inputs;
	const char *lto_flags, *hidden_cure;
	struct pgo_inventory inventory;
	struct pgo_file_counts counts;
	bool threaded;
	struct identifying identifying;
};

struct merge *merge_create(bool threaded)
{
	struct merge *merge = calloc(1, sizeof(*merge));

	if (!merge)
		return NULL;
	merge->threaded = threaded;
	merge_input_set_init(&merge->inputs, threaded);
	return merge;
}

void merge_destroy(struct merge *merge)
{
	if (!merge)
		return;
	merge_input_set_deinit(&merge->inputs);
	pgo_inventory_deinit(&merge->inventory);
	pgo_file_counts_deinit(&merge->counts);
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

static bool match_and_check(struct merge *merge, const struct merge_output *output, bool threaded)
{
	struct merge_selection selection = { 0 };
	struct merge_resolution resolution = { 0 };
	struct merge_attribution attribution = { 0 };
	const struct merge_link link = {
		.output = output,
		.selection = &selection,
		.resolution = &resolution,
		.attribution = &attribution,
		.counts = &merge->counts,
		.has_linker_map = merge->inputs.placements.count != 0,
		.lto_flags = merge->lto_flags,
		.hidden_cure = merge->hidden_cure,
	};
	bool ok = merge_select_inputs(&merge->inputs, output, &selection) &&
		  merge_resolve_symbols(&merge->inputs, &selection, &resolution) &&
		  merge_attribute(&merge->inputs, output, &resolution, threaded, &attribution) &&
		  check_link(&link, &merge->inventory);

	merge_attribution_deinit(&attribution);
	merge_resolution_deinit(&resolution);
	merge_selection_deinit(&selection);
	return ok;
}

static bool hash_output(void *user)
{
	struct identifying *i = user;

	i->ok = i->ok && pgo_identity_of(i->obj, true, &i->identity, &i->err);
	return i->ok;
}

static bool index_symbols(void *output)
{
	return merge_output_index_symbols(output);
}

static bool read_output(struct merge *merge, struct merge_output *output, bool threaded,
			struct pgo_error *err)
{
	struct pgo_task indexing = { index_symbols, output };
	bool ok = true;

	pgo_task_start(&indexing, threaded);
	if (!merge_input_set_finish(&merge->inputs))
		ok = pgo_fail_nomem(err);
	ok = ok &&
	     merge_output_read_map(output, &merge->inputs, &merge->inventory, &merge->counts, err);
	if (!pgo_task_finish(&indexing))
		return pgo_fail_nomem(err);
	return ok;
}

struct pgo_inventory *merge_check(struct merge *merge, struct pgo_object *obj,
				  struct pgo_error *err)
{
	if (merge->inputs.failed) {
		*err = merge->inputs.err;
		return NULL;
	}

	bool threaded = merge->threaded && obj->image.size >= LEAST_THREADED_BYTES;
	struct identifying *identifying = &merge->identifying;
	struct pgo_task hashing = { hash_output, identifying };
	struct merge_output output;

	obj->drops_pages = true;
	/* This decompresses what is compressed, so that the hashing only reads. */
	identifying->obj = obj;
	identifying->ok = pgo_identity_of(obj, false, &identifying->identity, &identifying->err);
	pgo_task_start(&hashing, threaded);

	bool ok =
		merge_output_init(&output, obj, err) && read_output(merge, &output, threaded, err);

	if (ok && !match_and_check(merge, &output, threaded))
		ok = pgo_fail_nomem(err);
	pgo_task_finish(&hashing);
	merge_output_deinit(&output);
	if (!ok)
		return NULL;
	pgo_inventory_tally(&merge->inventory);
	return &merge->inventory;
}

const struct pgo_inventory *merge_check_failure(struct merge *merge)
{
	return merge_check_failed_link(&merge->inputs, &merge->inventory) ? &merge->inventory
									  : NULL;
}

bool merge_identity(const struct merge *merge, struct pgo_identity *ret, struct pgo_error *err)
{
	*ret = merge->identifying.identity;
	if (!merge->identifying.ok)
		*err = merge->identifying.err;
	return merge->identifying.ok;
}
