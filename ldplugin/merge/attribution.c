/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/attribution.h"

#include "base/task.h"
#include "merge/folding.h"

enum {
	MAX_ALIASES = 64,   /* of the names at one address, this many are tried */
	MAX_ELIMINATED = 64 /* so many candidates are searched for one that is left over */
};

struct attribution {
	const struct merge_input_set *set;
	const struct merge_output *output;
	const struct merge_resolution *resolution;
	struct merge_attribution *result;
	struct merge_candidates candidates;
	struct merge_span *spans; /* for each function */
	struct merge_folds folds;
};

static const struct merge_input *input_of(const struct attribution *a,
					  const struct merge_candidate *candidate)
{
	return a->resolution->selection->objects.items[candidate->input];
}

static struct merge_destination *destination_of(const struct attribution *a,
						const struct merge_candidate *candidate)
{
	return &a->result->destinations[input_of(a, candidate)->first_copy + candidate->copy];
}

static const struct pgo_function *function_at(const struct attribution *a, size_t index)
{
	return &a->output->inventory->functions.items[index];
}

static struct merge_span find_by_names(struct attribution *a, const struct pgo_function *function,
				       const struct merge_record *record)
{
	const struct pgo_object *obj = a->output->obj;
	uint64_t fingerprint = record->fingerprint;
	uint32_t index = function->name ? record->symbol : 0;
	struct merge_span span = { 0 };

	for (unsigned tried = 0; index && !span.count && tried < MAX_ALIASES; tried++) {
		span = merge_candidates_named(&a->candidates, &obj->symbols.items[index],
					      &fingerprint);
		index = obj->symbols.items[index].next_alias;
	}
	return span;
}

struct name_search {
	struct attribution *attribution;
	size_t first, end; /* of the output's functions */
};

static bool search_names(void *user)
{
	const struct name_search *search = user;
	struct attribution *a = search->attribution;

	for (size_t i = search->first; i < search->end; i++)
		a->spans[i] = find_by_names(a, function_at(a, i), &a->output->records.items[i]);
	return true;
}

/* Once the index is built, these searches only read it. */
static void search_all_names(struct attribution *a, bool threaded)
{
	size_t count = a->output->records.count;
	struct name_search halves[] = { { a, 0, count / 2 }, { a, count / 2, count } };
	struct pgo_task task = { search_names, &halves[1] };

	merge_candidates_build(&a->candidates, MERGE_BY_NAME);
	pgo_task_start(&task, threaded);
	search_names(&halves[0]);
	pgo_task_finish(&task);
}

static const struct merge_placement *placement_of(const struct merge_input_set *set,
						  const struct pgo_function *function)
{
	if (!function->size || !pgo_function_is_live(function))
		return NULL;

	const struct merge_placement *placement =
		merge_input_set_placement_at(set, function->address);

	return placement && placement->input->number != PGO_NO_INDEX ? placement : NULL;
}

static struct merge_span find_by_place(struct attribution *a, uint32_t index,
				       const struct merge_placement *placement,
				       struct merge_span named)
{
	struct merge_origin *origin = &a->result->origins[index];

	origin->input = placement->input->number;
	origin->attribution = PGO_ATTRIBUTION_EXACT;
	if (named.count == 1 && named.first->input == origin->input)
		return named;
	return merge_candidates_find(
		&a->candidates, MERGE_BY_PLACE,
		merge_place_key(origin->input, placement->section_hash,
				function_at(a, index)->address - placement->address),
		a->output->records.items[index].fingerprint);
}

static struct merge_span find_candidates(struct attribution *a, uint32_t index)
{
	const struct pgo_function *function = function_at(a, index);
	const struct merge_placement *placement =
		a->output->obj->has_overlays ? NULL : placement_of(a->set, function);
	uint64_t fingerprint = a->output->records.items[index].fingerprint;
	struct merge_span span =
		merge_folds_include(&a->folds, function)
			? merge_folds_take(&a->folds, function->address, fingerprint)
			: a->spans[index];

	if (placement)
		span = find_by_place(a, index, placement, span);
	if (span.count)
		return span;
	span = merge_candidates_find(&a->candidates, MERGE_BY_FINGERPRINT, fingerprint,
				     fingerprint);
	/* Its name rules out the copies that merely look like it, unless others share its name. */
	if (placement ||
	    (function->name && function->size && !merge_folds_include(&a->folds, function)))
		span = (struct merge_span){ 0 };
	a->result->origins[index].unseen = !span.count && !placement;
	return span;
}

/* Where LTO made code out of our sight, its copy may be the one that only looks like an input's. */
static bool is_trusted(const struct attribution *a, uint32_t index)
{
	struct merge_span span = a->spans[index];

	if (span.count != 1)
		return false;
	return !a->result->has_unseen ||
	       a->result->origins[index].attribution == PGO_ATTRIBUTION_EXACT ||
	       (function_at(a, index)->name &&
		!input_of(a, span.first)->copies.items[span.first->copy].weak);
}

static void set_origin(struct attribution *a, uint32_t index,
		       const struct merge_candidate *candidate)
{
	const struct pgo_function *function = function_at(a, index);
	struct merge_origin *origin = &a->result->origins[index];

	origin->copy = candidate->copy;
	origin->input = candidate->input;
	origin->attribution = PGO_MAX(origin->attribution, PGO_ATTRIBUTION_INFERRED);
	origin->needs_name =
		!merge_copy_state(a->resolution, input_of(a, candidate), candidate->copy)
			 .overridden &&
		(!function->name || !function->size || merge_folds_include(&a->folds, function) ||
		 a->output->obj->has_overlays);
	a->result->left_code[candidate->input] |= pgo_function_is_live(function);
}

/* The one candidate that no other function is known to come from, or else the whole span. */
static struct merge_span remaining_candidate(const struct attribution *a, struct merge_span span)
{
	const struct merge_candidate *remaining = NULL;

	for (size_t i = 0; i < span.count; i++) {
		const struct merge_destination *destination = destination_of(a, span.first + i);

		if (destination->function != PGO_NO_INDEX)
			continue;
		if (remaining)
			return span;
		remaining = span.first + i;
	}
	return remaining ? (struct merge_span){ remaining, 1 } : span;
}

static void claim_copy(struct attribution *a, uint32_t index)
{
	struct merge_destination *destination = destination_of(a, a->spans[index].first);

	destination->contested |= destination->function != PGO_NO_INDEX;
	destination->function = destination->contested ? PGO_NO_INDEX : index;
}

/* A copy that two functions both seem to come from explains neither. */
static void pair_up(struct attribution *a)
{
	for (uint32_t i = 0; i < a->output->records.count; i++)
		if (is_trusted(a, i))
			claim_copy(a, i);
	for (uint32_t i = 0; i < a->output->records.count; i++) {
		if (a->spans[i].count < 2 || a->spans[i].count > MAX_ELIMINATED)
			continue;
		a->spans[i] = remaining_candidate(a, a->spans[i]);
		if (is_trusted(a, i))
			claim_copy(a, i);
	}
	for (uint32_t i = 0; i < a->output->records.count; i++)
		if (a->spans[i].count == 1 && destination_of(a, a->spans[i].first)->function == i)
			set_origin(a, i, a->spans[i].first);
}

static bool note_unexplained(struct attribution *a)
{
	for (size_t i = 0; i < a->output->records.count; i++)
		if (a->result->origins[i].copy == PGO_NO_INDEX &&
		    pgo_function_is_live(function_at(a, i)) &&
		    !pgo_map_insert(&a->result->unexplained,
				    a->output->records.items[i].fingerprint, 0, 0))
			return false;
	return true;
}

static bool attribute(struct attribution *a, bool threaded)
{
	struct merge_attribution *result = a->result;
	bool ambiguous = false;

	for (size_t i = 0; i < a->resolution->selection->copy_count; i++)
		result->destinations[i].function = PGO_NO_INDEX;
	for (size_t i = 0; i < a->set->placements.count; i++)
		if (a->set->placements.items[i].input->number != PGO_NO_INDEX)
			result->left_code[a->set->placements.items[i].input->number] = true;
	search_all_names(a, threaded);
	if (!merge_folds_find(&a->folds, &a->candidates))
		return false;
	for (uint32_t i = 0; i < a->output->records.count; i++) {
		result->origins[i] = (struct merge_origin){ PGO_NO_INDEX, PGO_NO_INDEX };
		a->spans[i] = find_candidates(a, i);
		ambiguous |= a->spans[i].count > 1;
		result->has_unseen |= result->origins[i].unseen;
	}
	/* Folding leaves no order. */
	if (ambiguous && !a->set->order_unknown && !result->has_unseen && !a->folds.names.count &&
	    !merge_narrow_by_order(a->output, a->spans))
		return false;
	pair_up(a);
	return !a->candidates.failed && note_unexplained(a);
}

bool merge_attribute(const struct merge_input_set *set, const struct merge_output *output,
		     const struct merge_resolution *resolution, bool threaded,
		     struct merge_attribution *ret)
{
	const struct merge_selection *selection = resolution->selection;
	struct attribution a = { set, output, resolution, ret, { output, resolution } };

	*ret = (struct merge_attribution){ 0 };
	ret->origins = calloc(output->records.count + 1, sizeof(*ret->origins));
	ret->destinations = calloc(selection->copy_count + 1, sizeof(*ret->destinations));
	ret->left_code = calloc(selection->objects.count + 1, sizeof(*ret->left_code));
	a.spans = calloc(output->records.count + 1, sizeof(*a.spans));

	bool ok = ret->origins && ret->destinations && ret->left_code && a.spans &&
		  attribute(&a, threaded);

	merge_candidates_deinit(&a.candidates);
	merge_folds_deinit(&a.folds);
	free(a.spans);
	return ok;
}

void merge_attribution_deinit(struct merge_attribution *attribution)
{
	free(attribution->origins);
	free(attribution->destinations);
	free(attribution->left_code);
	pgo_map_deinit(&attribution->unexplained);
}

void merge_attribution_apply(const struct merge_attribution *attribution,
			     const struct merge_selection *selection,
			     struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct merge_origin *origin = &attribution->origins[i];
		struct pgo_function *function = &inventory->functions.items[i];

		function->input = origin->input;
		function->attribution = origin->attribution;
		if (origin->copy == PGO_NO_INDEX)
			continue;

		const struct merge_input *input = selection->objects.items[origin->input];
		const struct pgo_function *original =
			&input->inventory.functions.items[origin->copy];

		function->profile = original->profile;
		function->outcome = original->outcome;
		function->max_count = original->max_count;
		function->total_count = original->total_count;
		if (origin->needs_name)
			function->name = original->name;
	}
}
