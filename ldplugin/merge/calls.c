/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Joins the inputs' call graphs. Every object with a copy of an inline function carries its edges
 * at full weight, so only those of the copy that won are taken.
 */
#include "merge/label.h"
#include "merge/state.h"

/* The function of the output that a global name stands for, or PGO_NO_INDEX. */
static uint32_t function_named(const struct merge *merge, const char *name)
{
	uint64_t label = merge_label(name);
	struct merge_input *input;
	const struct merge_definition *winner = merge_winner(merge, label, &input);

	if (winner && winner->function != PGO_NO_INDEX &&
	    input->copies.items[winner->function].twin != PGO_NO_INDEX)
		return input->copies.items[winner->function].twin;

	const uint64_t *symbol = pgo_map_find(&merge->symbols, label, 0);

	if (!symbol || (!winner && merge->output->symbols.items[*symbol].binding == STB_LOCAL))
		return PGO_NO_INDEX;

	const uint64_t *function =
		pgo_map_find(&merge->entries, merge->output->symbols.items[*symbol].value, 0);

	return function ? (uint32_t)*function : PGO_NO_INDEX;
}

static uint32_t resolve(const struct merge *merge, const struct merge_input *input, uint32_t copy,
			const char *name)
{
	if (copy != PGO_NO_INDEX && input->copies.items[copy].local)
		return input->copies.items[copy].twin;
	return name ? function_named(merge, name) : PGO_NO_INDEX;
}

static bool caller_is_kept(const struct merge *merge, const struct merge_input *input,
			   const struct pgo_call *call)
{
	uint64_t label = merge_label(call->caller);
	const struct merge_definition *definition = merge_input_definition(input, label);
	const struct merge_copy *copy = call->caller_function == PGO_NO_INDEX
						? NULL
						: &input->copies.items[call->caller_function];
	struct merge_input *winner;

	if (copy && copy->twin != PGO_NO_INDEX && (copy->discarded || !copy->overridden))
		return !(merge->inventory.functions.items[copy->twin].flags & PGO_FUNCTION_DEAD);
	if (definition && merge_winner(merge, label, &winner) && winner != input)
		return false;
	if (copy && pgo_map_find(&merge->unexplained, copy->fingerprint, 0))
		return true;
	/* A static function's name may be another's too, so only its record shows that it lives. */
	if (copy && copy->local)
		return false;
	return pgo_map_find(&merge->symbols, label, 0) || (merge->stripped && !copy);
}

static bool add_calls(struct merge *merge, const struct merge_input *input)
{
	for (size_t i = 0; i < input->inventory.calls.count; i++) {
		struct pgo_call call = input->inventory.calls.items[i];

		if (!call.caller || !call.callee || !caller_is_kept(merge, input, &call))
			continue;
		call.caller_function = resolve(merge, input, call.caller_function, call.caller);
		call.callee_function = resolve(merge, input, call.callee_function, call.callee);
		if (!pgo_vec_push(&merge->inventory.calls, call))
			return false;
	}
	return true;
}

bool merge_calls(struct merge *merge)
{
	merge->inventory.calls.count = 0;
	for (size_t i = 0; i < merge->inputs.count; i++)
		if (!add_calls(merge, merge->inputs.items[i]))
			return false;
	return true;
}
