/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Joins the inputs' call graphs. Every object with a copy of an inline function carries its edges
 * at full weight, so only those of the copy that prevails are taken.
 */
#include "merge/hashes.h"
#include "merge/link.h"

/* The function of the output that a global name stands for, or PGO_NO_INDEX. */
static uint32_t function_named(const struct merge_link *link, const char *name)
{
	uint64_t name_hash = merge_name_hash(name);
	const struct merge_input *input;
	const struct merge_definition *prevailing =
		merge_prevailing(link->resolution, name_hash, &input);

	if (prevailing && prevailing->function != PGO_NO_INDEX &&
	    merge_destination(link->attribution, input, prevailing->function).function !=
		    PGO_NO_INDEX)
		return merge_destination(link->attribution, input, prevailing->function).function;

	const uint64_t *symbol = pgo_map_find(&link->output->symbols, name_hash, 0);

	if (!symbol ||
	    (!prevailing && link->output->obj->symbols.items[*symbol].binding == STB_LOCAL))
		return PGO_NO_INDEX;
	return merge_output_function_at(link->output, (uint32_t)*symbol);
}

static uint32_t resolve(const struct merge_link *link, const struct merge_input *input,
			uint32_t copy, const char *name)
{
	if (copy != PGO_NO_INDEX && input->copies.items[copy].local)
		return merge_destination(link->attribution, input, copy).function;
	return name ? function_named(link, name) : PGO_NO_INDEX;
}

static bool caller_is_kept(const struct merge_link *link, const struct merge_input *input,
			   const struct pgo_call *call)
{
	uint64_t name_hash = merge_name_hash(call->caller);
	const struct merge_definition *definition = merge_input_definition(input, name_hash);
	const struct merge_copy *copy = call->caller_function == PGO_NO_INDEX
						? NULL
						: &input->copies.items[call->caller_function];
	const struct merge_input *prevailing;

	if (copy) {
		uint32_t function =
			merge_destination(link->attribution, input, call->caller_function).function;
		struct merge_copy_state state =
			merge_copy_state(link->resolution, input, call->caller_function);

		if (function != PGO_NO_INDEX && (state.discarded || !state.overridden))
			return !(link->output->inventory->functions.items[function].flags &
				 PGO_FUNCTION_DEAD);
	}
	if (definition && merge_prevailing(link->resolution, name_hash, &prevailing) &&
	    prevailing != input)
		return false;
	if (copy && pgo_map_find(&link->attribution->unexplained, copy->fingerprint, 0))
		return true;
	/* A static function's name may be another's too, so only its record shows that it lives. */
	if (copy && copy->local)
		return false;
	return pgo_map_find(&link->output->symbols, name_hash, 0) ||
	       (link->output->stripped && !copy);
}

static bool add_calls(const struct merge_link *link, const struct merge_input *input,
		      struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < input->inventory.calls.count; i++) {
		struct pgo_call call = input->inventory.calls.items[i];

		if (!call.caller || !call.callee || !caller_is_kept(link, input, &call))
			continue;
		call.caller_function = resolve(link, input, call.caller_function, call.caller);
		call.callee_function = resolve(link, input, call.callee_function, call.callee);
		if (!pgo_vec_push(&inventory->calls, call))
			return false;
	}
	return true;
}

bool merge_calls(const struct merge_link *link, struct pgo_inventory *inventory)
{
	inventory->calls.count = 0;
	for (size_t i = 0; i < link->selection->objects.count; i++)
		if (!add_calls(link, link->selection->objects.items[i], inventory))
			return false;
	return true;
}
