/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The inside of a merge, and the steps of merge_judge in their order. A step without an error
 * parameter returns false only for lack of memory.
 */
#ifndef PGOMETA_MERGE_STATE_H
#define PGOMETA_MERGE_STATE_H

#include "base/map.h"
#include "merge/archives.h"
#include "merge/queue.h"

struct merge_placement {
	uint64_t address, size;
	uint64_t section_label;
	struct merge_input *input;
};

/* What is known of a function of the output, beyond the inventory. */
struct merge_function {
	uint64_t fingerprint;
	uint32_t section;
	uint32_t copy; /* in the function's input, or PGO_NO_INDEX */
	bool unseen;   /* no input has a copy like it: LTO made it out of our sight */
};

struct merge {
	bool failed;
	struct pgo_error err;

	/* Gathered during the link. */
	struct merge_queue queue;
	struct merge_archives archives;
	struct pgo_names paths;
	struct pgo_map offered; /* (path, offset) -> place in the queue */
	uint64_t offers;
	PGO_VEC(struct merge_placement) placements;
	const char *lto_flags; /* or NULL */

	/* From the output. */
	struct pgo_object *output;
	struct pgo_inventory inventory;
	struct pgo_evidence evidence;
	PGO_VEC(struct merge_function) functions; /* one for each of the inventory's */
	struct pgo_map entries; /* address -> the live function that starts there */
	struct pgo_map symbols; /* label -> a defined symbol */
	bool stripped;

	PGO_VEC(struct merge_input *) inputs; /* that took part, as in the inventory */
	struct pgo_map winners;		      /* see merge_winner */
	bool has_unseen;
	struct pgo_map unexplained; /* the fingerprints of live functions whose copy is not known */
	bool lto_lacks_map;
};

/* Surveys the output's own block map. Needs no input, so they can be read meanwhile. */
bool merge_read_output(struct merge *merge, struct pgo_error *err);
/* Lists the inputs that took part. */
bool merge_admit(struct merge *merge);
/* Resolves global symbols as the linker did. */
bool merge_elect(struct merge *merge);
/* Finds each function's input. */
bool merge_attribute(struct merge *merge);
bool merge_calls(struct merge *merge);
/* Each raises findings. */
bool merge_judge_records(struct merge *merge);
bool merge_judge_profiles(struct merge *merge);
bool merge_judge_losses(struct merge *merge);
bool merge_judge_probes(struct merge *merge);

/* The definition that a global name stands for, and its input; NULL if no input has one. */
const struct merge_definition *merge_winner(const struct merge *merge, uint64_t label,
					    struct merge_input **input);
/* Whether the output's symbols show some of the input; false if it is stripped. */
bool merge_symbols_show(const struct merge *merge, const struct merge_input *input);
/* False if the output is known to hold no context-sensitive counters. */
bool merge_may_be_context_sensitive(const struct merge *merge);

static inline const char *merge_name_of(const struct merge *merge, const struct merge_input *input)
{
	return merge->inventory.inputs.items[input->number].name;
}

#endif
