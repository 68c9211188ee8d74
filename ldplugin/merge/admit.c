/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Linkers offer a plugin some objects that they then leave out. Such an object defines things that
 * no other input does, and that the output lacks.
 */
#include <limits.h>
#include <unistd.h>

#include "merge/naming.h"
#include "merge/state.h"

enum mark_kind {
	SYMBOL,
	RECORD
};

/* The value of a mark is the input that alone has it, or this. */
#define SHARED UINT64_MAX

struct census {
	const struct merge *merge;
	struct pgo_map marks;	/* (kind, hash) -> its input */
	struct pgo_map records; /* the output's fingerprints */
};

static bool add_mark(struct census *census, enum mark_kind kind, uint64_t hash, size_t input)
{
	uint64_t *owner = pgo_map_insert(&census->marks, kind, hash, input);

	if (owner && *owner != input)
		*owner = SHARED;
	return owner;
}

static bool add_marks(struct census *census, size_t number)
{
	const struct merge_input *input = census->merge->queue.inputs.items[number];

	for (size_t i = 0; i < input->definitions.count; i++)
		if (!add_mark(census, SYMBOL, input->definitions.items[i].label, number))
			return false;
	for (size_t i = 0; i < input->copies.count; i++)
		if (!add_mark(census, RECORD, input->copies.items[i].fingerprint, number))
			return false;
	return true;
}

static bool take_census(struct census *census)
{
	const struct merge *merge = census->merge;

	for (size_t i = 0; i < merge->queue.inputs.count; i++)
		if (merge->queue.inputs.items[i]->role != MERGE_FORESEEN && !add_marks(census, i))
			return false;
	for (size_t i = 0; i < merge->functions.count; i++)
		if (!pgo_map_insert(&census->records, merge->functions.items[i].fingerprint, 0, 0))
			return false;
	return true;
}

static bool is_own(const struct census *census, enum mark_kind kind, uint64_t hash)
{
	return *pgo_map_find(&census->marks, kind, hash) != SHARED;
}

static bool is_left_out(const struct census *census, const struct merge_input *input)
{
	const struct merge *merge = census->merge;
	bool missed = false;

	for (size_t i = 0; i < input->definitions.count; i++) {
		uint64_t label = input->definitions.items[i].label;

		if (!pgo_map_find(&merge->symbols, label, 0))
			missed |= !merge->stripped;
		else if (is_own(census, SYMBOL, label))
			return false;
	}
	for (size_t i = 0; i < input->copies.count; i++) {
		const struct merge_copy *copy = &input->copies.items[i];

		if (!pgo_map_find(&census->records, copy->fingerprint, 0))
			missed |= !copy->weak && !merge->inventory.damaged;
		else if (is_own(census, RECORD, copy->fingerprint))
			return false;
	}
	return missed;
}

static bool is_doubtful(const struct merge_input *input, bool any_common)
{
	return input->role == MERGE_UNLESS_LAZY ||
	       (input->role == MERGE_UNLESS_SEARCHED && any_common);
}

static bool choose_inputs(struct merge *merge, struct census *census)
{
	bool any_common = false, counted = false;

	for (size_t i = 0; i < merge->queue.inputs.count; i++)
		any_common |= merge->queue.inputs.items[i]->has_common;
	for (size_t i = 0; i < merge->queue.inputs.count; i++) {
		struct merge_input *input = merge->queue.inputs.items[i];

		if (input->role == MERGE_FORESEEN)
			continue;
		if (is_doubtful(input, any_common) && !input->runtime) {
			if (!counted && !take_census(census))
				return false;
			counted = true;
			if (is_left_out(census, input))
				continue;
		}
		if (!pgo_vec_push(&merge->inputs, input))
			return false;
	}
	return true;
}

static int by_arrival(const void *left, const void *right)
{
	const struct merge_input *const *a = (const struct merge_input *const *)left;
	const struct merge_input *const *b = (const struct merge_input *const *)right;

	return PGO_COMPARE((*a)->arrival, (*b)->arrival);
}

static bool list_inputs(struct merge *merge, const char *directory)
{
	struct pgo_inventory *inventory = &merge->inventory;

	for (uint32_t i = 0; i < merge->inputs.count; i++) {
		struct merge_input *input = merge->inputs.items[i];
		struct pgo_input row = {
			.name = merge_stored_name(input, directory, &inventory->arena),
			.producer = input->producer,
			.code_bytes = input->code_bytes,
			.coverage = input->inventory.totals.coverage,
		};

		input->number = i;
		if (!row.name || !pgo_vec_push(&inventory->inputs, row))
			return false;
	}
	return true;
}

bool merge_admit(struct merge *merge)
{
	struct census census = { merge };
	bool ok = choose_inputs(merge, &census);
	char directory[PATH_MAX];

	pgo_map_free(&census.marks);
	pgo_map_free(&census.records);
	pgo_vec_sort(&merge->inputs, by_arrival);
	return ok && list_inputs(merge, getcwd(directory, sizeof(directory)));
}
