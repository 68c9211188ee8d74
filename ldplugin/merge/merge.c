/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/fail.h"
#include "merge/state.h"

struct merge *merge_create(bool threaded)
{
	struct merge *merge = calloc(1, sizeof(*merge));

	if (merge)
		merge_queue_init(&merge->queue, threaded);
	return merge;
}

void merge_destroy(struct merge *merge)
{
	if (!merge)
		return;
	merge_queue_deinit(&merge->queue);
	merge_archives_free(&merge->archives);
	pgo_names_free(&merge->paths);
	pgo_map_free(&merge->offered);
	pgo_vec_free(&merge->placements);
	pgo_inventory_clear(&merge->inventory);
	pgo_vec_free(&merge->functions);
	pgo_map_free(&merge->entries);
	pgo_map_free(&merge->symbols);
	pgo_vec_free(&merge->inputs);
	pgo_map_free(&merge->winners);
	pgo_map_free(&merge->unexplained);
	free(merge);
}

static bool finish_reading(struct merge *merge)
{
	merge_queue_drain(&merge->queue);
	for (size_t i = 0; i < merge->queue.inputs.count; i++)
		if (merge->queue.inputs.items[i]->failed)
			return false;
	return true;
}

struct pgo_inventory *merge_judge(struct merge *merge, struct pgo_object *output,
				  struct pgo_error *err)
{
	if (merge->failed) {
		*err = merge->err;
		return NULL;
	}
	merge->output = output;
	if (!merge_read_output(merge, err))
		return NULL;
	if (!finish_reading(merge) || !merge_admit(merge) || !merge_elect(merge) ||
	    !merge_attribute(merge) || !merge_calls(merge) || !merge_judge_records(merge) ||
	    !merge_judge_profiles(merge) || !merge_judge_losses(merge) ||
	    !merge_judge_probes(merge)) {
		pgo_fail_nomem(err);
		return NULL;
	}
	pgo_inventory_tally(&merge->inventory);
	return &merge->inventory;
}
