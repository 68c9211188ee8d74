/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/infer_mapped.h"

#include "elf/taken_addresses.h"
#include "merge/hashes.h"
#include "producers/clang_names.h"
#include "rules/lost_functions.h"

enum {
	/* A function is called heavily if it gets this many calls, and this part of all. */
	HEAVY_CALLS = 100,
	HEAVY_PART = 100
};

/* How much it means that a function shows no profile. */
enum certainty {
	MEANINGLESS, /* sound builds are full of such functions */
	DOUBTFUL,
	TELLING
};

struct search {
	const struct merge_inference *inference;
	struct pgo_inventory *inventory;
	struct merge_evidence *evidence;
	uint64_t *calls; /* for each function, those that were surely made */
	uint64_t all_calls;
	bool sparse;
	struct pgo_map uncalled; /* the address of each such function that is not called */
};

/* NULL unless the function's input is known, and is judged here. */
static const struct merge_input *input_of(const struct search *s,
					  const struct pgo_function *function)
{
	const merge_input_list *objects = &s->inference->link->selection->objects;

	if (function->input >= objects->count ||
	    !merge_inference_judges(s->inference, objects->items[function->input]))
		return NULL;
	return objects->items[function->input];
}

static bool is_heavy(const struct search *s, uint64_t calls)
{
	return calls >= HEAVY_CALLS && calls >= s->all_calls / HEAVY_PART;
}

static enum certainty certainty_of(const struct search *s, const struct merge_input *input,
				   const struct pgo_function *function, uint64_t calls)
{
	const struct merge_definition *definition =
		merge_input_definition(input, merge_name_hash(function->name));
	/* Link-time optimisation makes inline functions local. */
	bool may_be_inline = definition ? definition->weak : input->generated;
	bool covers_headers = s->inference->all.covers_headers;

	if (pgo_clang_is_special_member(function->name))
		return is_heavy(s, calls) && (covers_headers || !may_be_inline) ? DOUBTFUL
										: MEANINGLESS;
	if (pgo_clang_is_library_function(function->name) && !covers_headers)
		return MEANINGLESS;
	/* A sample profile rightly lacks what is seldom called. */
	if (input->facts.tally.sampled && (s->sparse || !is_heavy(s, calls)))
		return calls || !s->sparse ? DOUBTFUL : MEANINGLESS;
	if (may_be_inline && (definition || pgo_clang_names_template(function->name)))
		return covers_headers && is_heavy(s, calls) ? TELLING : DOUBTFUL;
	return function->outcome == PGO_OUTCOME_ABSENT && input->facts.tally.missing ? TELLING
										     : DOUBTFUL;
}

static bool lacks_profile(const struct pgo_function *function)
{
	return pgo_function_is_live(function) && function->name && function->entry_count.known &&
	       (function->outcome == PGO_OUTCOME_ABSENT ||
		function->outcome == PGO_OUTCOME_UNKNOWN);
}

static void count_calls(struct search *s)
{
	for (size_t i = 0; i < s->inventory->calls.count; i++) {
		const struct pgo_call *call = &s->inventory->calls.items[i];

		if (!pgo_call_is_suspect(s->inventory, call))
			s->all_calls = pgo_add_sat(s->all_calls, call->weight);
		if (call->callee_function != PGO_NO_INDEX &&
		    pgo_call_is_sure(s->inventory, call, s->sparse))
			s->calls[call->callee_function] =
				pgo_add_sat(s->calls[call->callee_function], call->weight);
	}
}

static bool judge_function(struct search *s, uint32_t index)
{
	const struct pgo_function *function = &s->inventory->functions.items[index];
	const struct merge_input *input = lacks_profile(function) ? input_of(s, function) : NULL;

	if (!input)
		return true;

	struct merge_evidence *evidence = &s->evidence[input->number];
	uint64_t calls = s->calls[index] + (strcmp(function->name, "main") == 0);
	enum certainty certainty = certainty_of(s, input, function, calls);

	if (certainty == MEANINGLESS)
		return true;
	if (certainty == TELLING) {
		evidence->suspicion.functions++;
		evidence->suspicion.bytes += function->size;
		if (!evidence->suspicion.example)
			evidence->suspicion.example = function->name;
	}
	if (!calls)
		return pgo_map_insert(&s->uncalled, function->address, 0, 0);
	if (certainty == DOUBTFUL) {
		evidence->doubted = function->name;
		return true;
	}
	pgo_suspicion_add_callee(&evidence->suspicion, function->name, calls);
	return evidence->suspicion.whole ||
	       pgo_vec_push(&s->inventory->lost,
			    (struct pgo_lost_function){ function->name,
							.input = evidence->suspicion.input });
}

/* Sets *complete unless some object with a unit record may take more. */
static bool gather_taken_names(const struct search *s, struct pgo_map *names, bool *complete)
{
	const merge_input_list *objects = &s->inference->link->selection->objects;

	*complete = true;
	for (size_t i = 0; i < objects->count; i++) {
		const struct merge_input *input = objects->items[i];

		*complete &= !input->facts.recorded;
		for (size_t n = 0; n < input->taken_names.count; n++)
			if (!pgo_map_insert(names, input->taken_names.items[n], 0, 0))
				return false;
	}
	return true;
}

/* The call graph misses most calls through a pointer, and all from other files. */
static bool doubt_indirect_callees(struct search *s)
{
	struct pgo_map names = { 0 };
	bool complete;
	bool ok = gather_taken_names(s, &names, &complete);

	pgo_taken_addresses_mark(s->inference->link->output->obj, &s->uncalled);
	for (size_t i = 0; ok && i < s->inventory->functions.count; i++) {
		const struct pgo_function *function = &s->inventory->functions.items[i];
		const struct merge_input *input =
			lacks_profile(function) ? input_of(s, function) : NULL;
		const uint64_t *in_data =
			input ? pgo_map_find(&s->uncalled, function->address, 0) : NULL;

		if (in_data && !s->evidence[input->number].doubted &&
		    (*in_data || !complete || !input->lists_taken_names ||
		     pgo_map_find(&names, merge_name_hash(function->name), 0)))
			s->evidence[input->number].doubted = function->name;
	}
	pgo_map_deinit(&names);
	return ok;
}

bool merge_infer_mapped(const struct merge_inference *inference, struct pgo_inventory *inventory,
			struct merge_evidence *evidence)
{
	struct search s = { inference, inventory, evidence,
			    .calls = calloc(inventory->functions.count + 1, sizeof(*s.calls)),
			    .sparse = !inference->all.cold ||
				      pgo_status_tally_is_sparse(&inference->all) };
	bool ok = s.calls;

	if (ok)
		count_calls(&s);
	for (uint32_t i = 0; ok && i < inventory->functions.count; i++)
		ok = judge_function(&s, i);
	ok = ok && (!s.uncalled.count || doubt_indirect_callees(&s));
	pgo_map_deinit(&s.uncalled);
	free(s.calls);
	return ok;
}
