/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Which definition of a name the linker keeps: the first strong one, or else the first. Of the
 * copies in COMDAT groups it discards all but the first.
 */
#include "merge/state.h"

enum key_kind {
	WINNER, /* -> the input's number and the definition's, 32 bits each */
	FIRST_GROUP
};

static const struct merge_definition *unpack(const struct merge *merge, uint64_t value,
					     struct merge_input **input)
{
	*input = merge->inputs.items[value >> 32];
	return &(*input)->definitions.items[(uint32_t)value];
}

const struct merge_definition *merge_winner(const struct merge *merge, uint64_t label,
					    struct merge_input **input)
{
	const uint64_t *found = pgo_map_find(&merge->winners, label, WINNER);

	return found ? unpack(merge, *found, input) : NULL;
}

/* NULL if the definition is data, has no record, or is an alias that the copy does not go by. */
static struct merge_copy *copy_of(const struct merge_input *input,
				  const struct merge_definition *definition)
{
	if (definition->function == PGO_NO_INDEX)
		return NULL;

	struct merge_copy *copy = &input->copies.items[definition->function];

	return copy->label == definition->label ? copy : NULL;
}

static bool propose(struct merge *merge, struct merge_input *input, uint32_t index)
{
	const struct merge_definition *definition = &input->definitions.items[index];
	struct merge_copy *copy = copy_of(input, definition);
	uint64_t value = (uint64_t)input->number << 32 | index;

	if (definition->grouped) {
		uint64_t *first =
			pgo_map_insert(&merge->winners, definition->label, FIRST_GROUP, value);

		if (!first)
			return false;
		if (copy)
			copy->discarded = *first >> 32 != input->number;
	}

	uint64_t *winner = pgo_map_insert(&merge->winners, definition->label, WINNER, value);

	if (!winner)
		return false;

	struct merge_input *holder;
	const struct merge_definition *held = unpack(merge, *winner, &holder);

	if (holder == input)
		return true;
	if (held->weak && !definition->weak) {
		*winner = value;
		copy = copy_of(holder, held);
	}
	if (copy)
		copy->overridden = true;
	return true;
}

static bool propose_all(struct merge *merge, bool generated)
{
	for (size_t i = 0; i < merge->inputs.count; i++) {
		struct merge_input *input = merge->inputs.items[i];

		for (uint32_t d = 0; input->generated == generated && d < input->definitions.count;
		     d++)
			if (!propose(merge, input, d))
				return false;
	}
	return true;
}

/* A linker map does not give the order of loading, but it shows which copy of a group was kept. */
static bool propose_placed(struct merge *merge)
{
	struct pgo_map placed = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < merge->placements.count; i++)
		ok = pgo_map_insert(&placed, merge->placements.items[i].input->number,
				    merge->placements.items[i].section_label, 0);
	for (size_t i = 0; ok && placed.count && i < merge->inputs.count; i++) {
		struct merge_input *input = merge->inputs.items[i];

		for (uint32_t d = 0; ok && d < input->definitions.count; d++) {
			const struct merge_definition *definition = &input->definitions.items[d];

			if (definition->grouped && definition->function != PGO_NO_INDEX &&
			    pgo_map_find(&placed, input->number,
					 input->copies.items[definition->function].section_label))
				ok = propose(merge, input, d);
		}
	}
	pgo_map_free(&placed);
	return ok;
}

/* LTO's objects come last, but hold only those definitions that have already won. */
bool merge_elect(struct merge *merge)
{
	return propose_all(merge, true) && propose_placed(merge) && propose_all(merge, false);
}
