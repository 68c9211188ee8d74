/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/resolve_symbols.h"

enum key_kind {
	PREVAILING, /* -> the input's number and the definition's, 32 bits each */
	FIRST_GROUP
};

static const struct merge_definition *unpack(const struct merge_resolution *resolution,
					     uint64_t value, const struct merge_input **input)
{
	*input = resolution->selection->objects.items[value >> 32];
	return &(*input)->definitions.items[(uint32_t)value];
}

const struct merge_definition *merge_prevailing(const struct merge_resolution *resolution,
						uint64_t name_hash,
						const struct merge_input **input)
{
	const uint64_t *found = pgo_map_find(&resolution->names, name_hash, PREVAILING);

	return found ? unpack(resolution, *found, input) : NULL;
}

/* NULL if the definition is data, has no record, or is an alias that the copy does not go by. */
static struct merge_copy_state *state_of(const struct merge_resolution *resolution,
					 const struct merge_input *input,
					 const struct merge_definition *definition)
{
	if (definition->function == PGO_NO_INDEX ||
	    input->copies.items[definition->function].name_hash != definition->name_hash)
		return NULL;
	return &resolution->copies[input->first_copy + definition->function];
}

static bool define(struct merge_resolution *resolution, const struct merge_input *input,
		   uint32_t index)
{
	const struct merge_definition *definition = &input->definitions.items[index];
	struct merge_copy_state *copy = state_of(resolution, input, definition);
	uint64_t value = (uint64_t)input->number << 32 | index;

	if (definition->grouped) {
		uint64_t *first = pgo_map_insert(&resolution->names, definition->name_hash,
						 FIRST_GROUP, value);

		if (!first)
			return false;
		if (copy)
			copy->discarded = *first >> 32 != input->number;
	}

	uint64_t *prevailing =
		pgo_map_insert(&resolution->names, definition->name_hash, PREVAILING, value);

	if (!prevailing)
		return false;

	const struct merge_input *holder;
	const struct merge_definition *held = unpack(resolution, *prevailing, &holder);

	if (holder == input)
		return true;
	if (held->weak && !definition->weak) {
		*prevailing = value;
		copy = state_of(resolution, holder, held);
	}
	if (copy)
		copy->overridden = true;
	return true;
}

static bool define_all(struct merge_resolution *resolution, bool generated)
{
	for (size_t i = 0; i < resolution->selection->objects.count; i++) {
		const struct merge_input *input = resolution->selection->objects.items[i];

		for (uint32_t d = 0; input->generated == generated && d < input->definitions.count;
		     d++)
			if (!define(resolution, input, d))
				return false;
	}
	return true;
}

/* A linker map does not give the order of loading, but it shows which copy of a group was kept. */
static bool define_placed(struct merge_resolution *resolution, const struct merge_input_set *set)
{
	struct pgo_map placed = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < set->placements.count; i++)
		ok = pgo_map_insert(&placed, set->placements.items[i].input->number,
				    set->placements.items[i].section_hash, 0);
	for (size_t i = 0; ok && placed.count && i < resolution->selection->objects.count; i++) {
		const struct merge_input *input = resolution->selection->objects.items[i];

		for (uint32_t d = 0; ok && d < input->definitions.count; d++) {
			const struct merge_definition *definition = &input->definitions.items[d];

			if (definition->grouped && definition->function != PGO_NO_INDEX &&
			    pgo_map_find(&placed, input->number,
					 input->copies.items[definition->function].section_hash))
				ok = define(resolution, input, d);
		}
	}
	pgo_map_deinit(&placed);
	return ok;
}

/* LTO's objects come last, but hold only those definitions that have already won. */
bool merge_resolve_symbols(const struct merge_input_set *set,
			   const struct merge_selection *selection, struct merge_resolution *ret)
{
	*ret = (struct merge_resolution){ selection };
	ret->copies = calloc(selection->copy_count + 1, sizeof(*ret->copies));
	return ret->copies && define_all(ret, true) && define_placed(ret, set) &&
	       define_all(ret, false);
}

void merge_resolution_deinit(struct merge_resolution *resolution)
{
	pgo_map_deinit(&resolution->names);
	free(resolution->copies);
}
