/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every file that the linker has named so far, opened once and queued for reading. */
#ifndef PGOMETA_MERGE_INPUT_SET_H
#define PGOMETA_MERGE_INPUT_SET_H

#include "merge/archives.h"
#include "merge/queue.h"

struct merge_placement {
	uint64_t address, size;
	uint64_t section_hash;
	const struct merge_input *input;
};

struct merge_input_set {
	bool failed;
	struct pgo_error err; /* the first failure */

	struct merge_queue queue;
	struct merge_archives archives;
	struct pgo_names paths;
	const char *last_path; /* of those, the one that was last opened */
	bool last_is_runtime;
	struct pgo_map places; /* (path, offset) -> place in the queue */
	uint64_t arrivals;
	PGO_VEC(struct merge_placement) placements;
	bool order_unknown;	 /* see merge_note_unknown_order */
	bool claims_fat_objects; /* see merge_note_fat_lto_objects */
};

void merge_input_set_init(struct merge_input_set *set, bool threaded);
void merge_input_set_deinit(struct merge_input_set *set);

/* See merge_add_input and merge_place. */
uint32_t merge_input_set_add(struct merge_input_set *set, const struct merge_source *source);
void merge_input_set_place(struct merge_input_set *set, uint32_t input, const char *section,
			   uint64_t address, uint64_t size);

/* Waits until every input is read. False if memory ran out. */
bool merge_input_set_finish(struct merge_input_set *set);
/* After that: the section that the linker's map has at an address, or NULL. */
const struct merge_placement *merge_input_set_placement_at(const struct merge_input_set *set,
							   uint64_t address);

#endif
