/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the copy in the inputs that each function of the output came from. A linker's map gives
 * its input exactly. Otherwise the candidates are the copies with the same record and the same
 * name, and the function stays unknown unless just one remains.
 */
#include "merge/folding.h"

/* Of the names at one address, this many are tried. */
enum {
	MAX_ALIASES = 64
};

struct attribution {
	struct merge *merge;
	struct merge_candidates candidates;
	struct merge_span *spans; /* for each function */
	struct merge_folds folds;
};

static struct merge_copy *copy_of(const struct merge *merge,
				  const struct merge_candidate *candidate)
{
	return &merge->inputs.items[candidate->input]->copies.items[candidate->copy];
}

static struct merge_span find_by_names(struct attribution *a, const struct pgo_function *function,
				       uint64_t fingerprint)
{
	const struct pgo_object *obj = a->merge->output;
	uint32_t index = function->name ? pgo_symbol_at(obj, 0, function->address) : 0;
	struct merge_span span = { 0 };

	if (merge_folds_include(&a->folds, function))
		return merge_folds_take(&a->folds, function->address, fingerprint);
	for (unsigned tried = 0; index && !span.count && tried < MAX_ALIASES; tried++) {
		span = merge_candidates_named(&a->candidates, &obj->symbols.items[index],
					      &fingerprint);
		index = obj->symbols.items[index].next_alias;
	}
	return span;
}

static int by_address(const void *left, const void *right)
{
	const struct merge_placement *a = left, *b = right;

	return PGO_COMPARE(a->address, b->address);
}

static const struct merge_placement *placement_of(const struct merge *merge,
						  const struct pgo_function *function)
{
	struct merge_placement key = { .address = function->address + 1 };
	size_t after = pgo_vec_lower_bound(&merge->placements, &key, by_address);

	if (!after || !function->size || !pgo_function_is_live(function))
		return NULL;

	const struct merge_placement *placement = &merge->placements.items[after - 1];

	return function->address - placement->address < placement->size &&
			       placement->input->number != PGO_NO_INDEX
		       ? placement
		       : NULL;
}

static struct merge_span find_by_place(struct attribution *a, uint32_t index,
				       const struct merge_placement *placement,
				       struct merge_span named)
{
	struct pgo_function *function = &a->merge->inventory.functions.items[index];

	function->input = placement->input->number;
	function->attribution = PGO_ATTRIBUTION_EXACT;
	if (named.count == 1 && named.first->input == function->input)
		return named;
	return merge_candidates_find(&a->candidates, MERGE_BY_PLACE,
				     merge_place_key(function->input, placement->section_label,
						     function->address - placement->address),
				     a->merge->functions.items[index].fingerprint);
}

static struct merge_span find_candidates(struct attribution *a, uint32_t index)
{
	const struct pgo_function *function = &a->merge->inventory.functions.items[index];
	const struct merge_placement *placement = placement_of(a->merge, function);
	struct merge_function *facts = &a->merge->functions.items[index];
	struct merge_span span = find_by_names(a, function, facts->fingerprint);

	if (placement)
		span = find_by_place(a, index, placement, span);
	if (span.count)
		return span;
	span = merge_candidates_find(&a->candidates, MERGE_BY_FINGERPRINT, 0, facts->fingerprint);
	/* Its name rules out the copies that merely look like it, unless others share its name. */
	if (placement ||
	    (function->name && function->size && !merge_folds_include(&a->folds, function)))
		span = (struct merge_span){ 0 };
	facts->unseen = !span.count && !placement;
	return span;
}

/* Where LTO made code out of our sight, its copy may be the one that only looks like an input's. */
static bool is_trusted(const struct merge *merge, uint32_t index, struct merge_span span)
{
	const struct pgo_function *function = &merge->inventory.functions.items[index];

	if (span.count != 1)
		return false;
	return !merge->has_unseen || function->attribution == PGO_ATTRIBUTION_EXACT ||
	       (function->name && !copy_of(merge, span.first)->weak);
}

static void adopt(struct attribution *a, uint32_t index, const struct merge_candidate *candidate)
{
	struct merge_input *input = a->merge->inputs.items[candidate->input];
	const struct pgo_function *original = &input->inventory.functions.items[candidate->copy];
	struct pgo_function *function = &a->merge->inventory.functions.items[index];

	a->merge->functions.items[index].copy = candidate->copy;
	function->input = candidate->input;
	function->attribution = PGO_MAX(function->attribution, PGO_ATTRIBUTION_INFERRED);
	function->profile = original->profile;
	function->max_count = original->max_count;
	function->total_count = original->total_count;
	if (!input->copies.items[candidate->copy].overridden &&
	    (!function->name || !function->size || merge_folds_include(&a->folds, function)))
		function->name = original->name;
	input->left_code |= pgo_function_is_live(function);
}

/* A copy that two functions both seem to come from explains neither. */
static void pair_up(struct attribution *a)
{
	struct merge *merge = a->merge;

	for (uint32_t i = 0; i < merge->functions.count; i++) {
		if (!is_trusted(merge, i, a->spans[i]))
			continue;

		struct merge_copy *copy = copy_of(merge, a->spans[i].first);

		copy->contested |= copy->twin != PGO_NO_INDEX;
		copy->twin = copy->contested ? PGO_NO_INDEX : i;
	}
	for (uint32_t i = 0; i < merge->functions.count; i++)
		if (a->spans[i].count == 1 && copy_of(merge, a->spans[i].first)->twin == i)
			adopt(a, i, a->spans[i].first);
}

static bool note_unexplained(struct merge *merge)
{
	for (size_t i = 0; i < merge->functions.count; i++)
		if (merge->functions.items[i].copy == PGO_NO_INDEX &&
		    pgo_function_is_live(&merge->inventory.functions.items[i]) &&
		    !pgo_map_insert(&merge->unexplained, merge->functions.items[i].fingerprint, 0,
				    0))
			return false;
	return true;
}

static bool attribute(struct attribution *a)
{
	struct merge *merge = a->merge;
	bool ambiguous = false;

	pgo_vec_sort(&merge->placements, by_address);
	for (size_t i = 0; i < merge->placements.count; i++)
		merge->placements.items[i].input->left_code = true;
	if (!merge_folds_find(&a->folds, &a->candidates))
		return false;
	for (uint32_t i = 0; i < merge->functions.count; i++) {
		a->spans[i] = find_candidates(a, i);
		ambiguous |= a->spans[i].count > 1;
		merge->has_unseen |= merge->functions.items[i].unseen;
	}
	/* A linker map may be lld's, which orders code by calls; and folding leaves no order. */
	if (ambiguous && !merge->placements.count && !merge->has_unseen && !a->folds.names.count &&
	    !merge_narrow_by_order(merge, a->spans))
		return false;
	pair_up(a);
	return !a->candidates.failed && note_unexplained(merge);
}

bool merge_attribute(struct merge *merge)
{
	struct attribution a = { merge,
				 { merge },
				 calloc(merge->functions.count + 1, sizeof(*a.spans)) };
	bool ok = a.spans && attribute(&a);

	merge_candidates_free(&a.candidates);
	merge_folds_free(&a.folds);
	free(a.spans);
	return ok;
}
