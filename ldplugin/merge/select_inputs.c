/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Linkers show some objects that they then leave out, and mold shows every member of an archive.
 * The output decides: an object was used if the output has something that only it defines.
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
	struct pgo_map defined; /* the strong symbols of the inputs that are known to be used */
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

/* A local symbol may be a hidden global, or a static function that happens to have its name. */
static bool is_in_output(const struct merge_output *output,
			 const struct merge_definition *definition)
{
	const uint64_t *index = pgo_map_find(&output->symbols, definition->name_hash, 0);
	const struct pgo_symbol *symbol = index ? &output->obj->symbols.items[*index] : NULL;

	return symbol &&
	       (symbol->binding != STB_LOCAL || (uint32_t)symbol->size == definition->size);
}

struct traces {
	bool own;	/* the output has something that no other input has */
	bool strong;	/* it has one of the input's strong symbols */
	bool duplicate; /* a used input has one of them, so both together would be an error */
	bool missed;	/* it lacks something of the input's */
};

static struct traces traces_of(const struct owners *owners, const struct merge_input *input)
{
	const struct merge_output *output = owners->output;
	struct traces traces = { 0 };

	for (size_t i = 0; i < input->definitions.count && !traces.own; i++) {
		const struct merge_definition *definition = &input->definitions.items[i];
		bool present = is_in_output(output, definition);

		traces.own = present && is_own(owners, SYMBOL, definition->name_hash);
		traces.strong |= present && !definition->weak;
		traces.duplicate |= !definition->weak &&
				    pgo_map_find(&owners->defined, definition->name_hash, 0);
		traces.missed |= !present && !output->stripped;
	}
	for (size_t i = 0; i < input->copies.count && !traces.own; i++) {
		const struct merge_copy *copy = &input->copies.items[i];

		if (pgo_map_find(&owners->records, copy->fingerprint, 0))
			traces.own = is_own(owners, RECORD, copy->fingerprint);
		else
			traces.missed |= !copy->weak && !output->inventory->damaged;
	}
	return traces;
}

static bool note_definitions(struct owners *owners, const struct merge_input *input)
{
	for (size_t i = 0; i < input->definitions.count; i++)
		if (!input->definitions.items[i].weak &&
		    !pgo_map_insert(&owners->defined, input->definitions.items[i].name_hash, 0, 0))
			return false;
	return true;
}

/* Of several objects that define the same things, a linker takes the first. */
static bool choose_doubtful(struct owners *owners, const merge_input_list *doubtful,
			    merge_input_list *used)
{
	merge_input_list rest = { 0 };
	bool ok = index_owners(owners);

	for (size_t i = 0; ok && i < doubtful->count; i++) {
		struct merge_input *input = doubtful->items[i];
		merge_input_list *list = traces_of(owners, input).own ? used : &rest;

		ok = pgo_vec_push(list, input);
	}
	for (size_t i = 0; ok && rest.count && i < used->count; i++)
		ok = note_definitions(owners, used->items[i]);
	for (size_t i = 0; ok && i < rest.count; i++) {
		struct traces traces = traces_of(owners, rest.items[i]);

		if (!traces.duplicate && (traces.strong || !traces.missed))
			ok = pgo_vec_push(used, rest.items[i]) &&
			     note_definitions(owners, rest.items[i]);
	}
	pgo_vec_deinit(&rest);
	return ok;
}

static bool is_doubtful(const struct merge_input *input, bool any_common)
{
	return !input->runtime && (input->role == MERGE_UNLESS_LAZY ||
				   (input->role == MERGE_UNLESS_SEARCHED && any_common));
}

/* GCC's LTO passes each source's debug information on in an object of its own. */
static bool is_gcc_debug_object(const struct merge_input *input)
{
	return input->generated && !input->code_bytes && !input->facts.units.count &&
	       input->producer && pgo_starts_with(input->producer, "GCC:");
}

static bool choose_inputs(struct owners *owners, bool claims_fat_objects,
			  struct merge_selection *selection)
{
	const struct merge_queue *queue = owners->queue;
	merge_input_list doubtful = { 0 };
	bool any_common = false, any_generated = false, ok = true;

	for (size_t i = 0; i < queue->inputs.count; i++) {
		any_common |= queue->inputs.items[i]->has_common &&
			      queue->inputs.items[i]->contents != MERGE_IR;
		any_generated |= queue->inputs.items[i]->generated;
	}
	for (size_t i = 0; ok && i < queue->inputs.count; i++) {
		struct merge_input *input = queue->inputs.items[i];
		merge_input_list *list = &selection->objects;

		/* Whoever knows that a file was claimed also learns whether it is used. */
		if (input->role == MERGE_PREFETCHED ||
		    (input->claimed && input->role != MERGE_LINKED))
			continue;
		if (is_gcc_debug_object(input))
			continue;
		if (input->claimed || input->contents == MERGE_IR ||
		    (input->contents == MERGE_FAT_GCC_LTO && any_generated) ||
		    (input->contents == MERGE_FAT_LLVM_LTO && claims_fat_objects))
			list = &selection->ir;
		else if (is_doubtful(input, any_common))
			list = &doubtful;
		ok = pgo_vec_push(list, input);
	}
	ok = ok && (!doubtful.count || choose_doubtful(owners, &doubtful, &selection->objects));
	pgo_vec_deinit(&doubtful);
	return ok;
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

	bool ok = choose_inputs(&owners, set->claims_fat_objects, ret);

	pgo_map_deinit(&owners.marks);
	pgo_map_deinit(&owners.records);
	pgo_map_deinit(&owners.defined);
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
