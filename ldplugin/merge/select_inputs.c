/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Linkers show a plugin some objects that they then leave out. Such an object defines things that
 * no other input does, and that the output lacks.
 */
#include "merge/select_inputs.h"

#include <limits.h>
#include <unistd.h>

#include "merge/input_names.h"

enum mark_kind {
	SYMBOL,
	RECORD
};

/* The value of a mark is the input that alone has it, or this. */
#define SHARED UINT64_MAX

struct owners {
	const struct merge_queue *queue;
	const struct merge_output *output;
	struct pgo_map marks;	/* (kind, hash) -> its input */
	struct pgo_map records; /* the output's fingerprints */
};

static bool add_mark(struct owners *owners, enum mark_kind kind, uint64_t hash, size_t input)
{
	uint64_t *owner = pgo_map_insert(&owners->marks, kind, hash, input);

	if (owner && *owner != input)
		*owner = SHARED;
	return owner;
}

static bool add_marks(struct owners *owners, size_t number)
{
	const struct merge_input *input = owners->queue->inputs.items[number];

	for (size_t i = 0; i < input->definitions.count; i++)
		if (!add_mark(owners, SYMBOL, input->definitions.items[i].name_hash, number))
			return false;
	for (size_t i = 0; i < input->copies.count; i++)
		if (!add_mark(owners, RECORD, input->copies.items[i].fingerprint, number))
			return false;
	return true;
}

static bool index_owners(struct owners *owners)
{
	const struct merge_output *output = owners->output;

	for (size_t i = 0; i < owners->queue->inputs.count; i++)
		if (owners->queue->inputs.items[i]->role != MERGE_PREFETCHED &&
		    !add_marks(owners, i))
			return false;
	for (size_t i = 0; i < output->records.count; i++)
		if (!pgo_map_insert(&owners->records, output->records.items[i].fingerprint, 0, 0))
			return false;
	return true;
}

static bool is_own(const struct owners *owners, enum mark_kind kind, uint64_t hash)
{
	return *pgo_map_find(&owners->marks, kind, hash) != SHARED;
}

static bool is_left_out(const struct owners *owners, const struct merge_input *input)
{
	const struct merge_output *output = owners->output;
	bool missed = false;

	for (size_t i = 0; i < input->definitions.count; i++) {
		uint64_t name_hash = input->definitions.items[i].name_hash;

		if (!pgo_map_find(&output->symbols, name_hash, 0))
			missed |= !output->stripped;
		else if (is_own(owners, SYMBOL, name_hash))
			return false;
	}
	for (size_t i = 0; i < input->copies.count; i++) {
		const struct merge_copy *copy = &input->copies.items[i];

		if (!pgo_map_find(&owners->records, copy->fingerprint, 0))
			missed |= !copy->weak && !output->inventory->damaged;
		else if (is_own(owners, RECORD, copy->fingerprint))
			return false;
	}
	return missed;
}

static bool is_doubtful(const struct merge_input *input, bool any_common)
{
	return input->role == MERGE_UNLESS_LAZY ||
	       (input->role == MERGE_UNLESS_SEARCHED && any_common);
}

static bool choose_inputs(struct owners *owners, struct merge_selection *selection)
{
	const struct merge_queue *queue = owners->queue;
	bool any_common = false, any_generated = false, indexed = false;

	for (size_t i = 0; i < queue->inputs.count; i++) {
		any_common |= queue->inputs.items[i]->has_common &&
			      queue->inputs.items[i]->contents != MERGE_IR;
		any_generated |= queue->inputs.items[i]->generated;
	}
	for (size_t i = 0; i < queue->inputs.count; i++) {
		struct merge_input *input = queue->inputs.items[i];
		bool is_ir = input->claimed || input->contents == MERGE_IR ||
			     (input->contents == MERGE_FAT_GCC_LTO && any_generated);
		merge_input_list *list = is_ir ? &selection->ir : &selection->objects;

		if (input->role == MERGE_PREFETCHED)
			continue;
		if (!is_ir && is_doubtful(input, any_common) && !input->runtime) {
			if (!indexed && !index_owners(owners))
				return false;
			indexed = true;
			if (is_left_out(owners, input))
				continue;
		}
		if (!pgo_vec_push(list, input))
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

bool merge_select_inputs(const struct merge_input_set *set, const struct merge_output *output,
			 struct merge_selection *ret)
{
	struct owners owners = { &set->queue, output };

	*ret = (struct merge_selection){ 0 };

	bool ok = choose_inputs(&owners, ret);

	pgo_map_deinit(&owners.marks);
	pgo_map_deinit(&owners.records);
	pgo_vec_sort(&ret->objects, by_arrival);
	pgo_vec_sort(&ret->ir, by_arrival);
	for (uint32_t i = 0; i < ret->objects.count; i++) {
		ret->objects.items[i]->number = i;
		ret->objects.items[i]->first_copy = ret->copy_count;
		ret->copy_count += ret->objects.items[i]->copies.count;
	}
	return ok;
}

void merge_selection_deinit(struct merge_selection *selection)
{
	pgo_vec_deinit(&selection->objects);
	pgo_vec_deinit(&selection->ir);
}

bool merge_list_inputs(const struct merge_selection *selection, struct pgo_inventory *inventory)
{
	char buffer[PATH_MAX];
	const char *directory = getcwd(buffer, sizeof(buffer));

	for (size_t i = 0; i < selection->objects.count; i++) {
		const struct merge_input *input = selection->objects.items[i];
		struct pgo_input row = {
			.name = merge_stored_name(input, directory, &inventory->arena),
			.producer = input->producer,
			.code_bytes = input->code_bytes,
			.coverage = input->inventory.totals.coverage,
		};

		if (!row.name || !pgo_vec_push(&inventory->inputs, row))
			return false;
	}
	return true;
}
