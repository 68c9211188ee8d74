/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/candidates.h"

#include "base/hash.h"
#include "merge/label.h"

uint64_t merge_place_key(uint32_t input, uint64_t section_label, uint64_t offset)
{
	const uint64_t parts[] = { input, section_label, offset };

	return pgo_hash(parts, sizeof(parts), 0);
}

int merge_compare_order(const void *left, const void *right)
{
	const struct merge_candidate *a = left, *b = right;
	size_t i = a->order[0] == b->order[0];

	return PGO_COMPARE(a->order[i], b->order[i]);
}

int merge_compare_keys(const void *left, const void *right)
{
	const struct merge_candidate *a = left, *b = right;

	if (a->key != b->key)
		return PGO_COMPARE(a->key, b->key);
	return a->fingerprint != b->fingerprint ? PGO_COMPARE(a->fingerprint, b->fingerprint)
						: merge_compare_order(a, b);
}

static bool add_candidate(struct merge_candidates *candidates, enum merge_key_kind kind,
			  const struct merge_input *input, uint32_t index)
{
	const struct merge_copy *copy = &input->copies.items[index];
	uint64_t offset = input->inventory.functions.items[index].address;
	struct merge_candidate candidate = {
		.fingerprint = copy->fingerprint,
		.order = { (uint64_t)copy->rank << 32 | input->number,
			   (uint64_t)copy->section << 32 | (uint32_t)offset },
		.input = input->number,
		.copy = index,
	};

	/* A linker's map outranks our election. */
	if (kind == MERGE_BY_PLACE)
		candidate.key = merge_place_key(input->number, copy->section_label, offset);
	else if (copy->discarded || (kind == MERGE_BY_LABEL && copy->overridden))
		return true;
	else if (kind == MERGE_BY_LABEL)
		candidate.key = copy->label;
	return pgo_vec_push(&candidates->indexes[kind], candidate);
}

static const merge_candidate_list *index_of(struct merge_candidates *candidates,
					    enum merge_key_kind kind)
{
	const struct merge *merge = candidates->merge;

	if (candidates->built[kind])
		return &candidates->indexes[kind];
	candidates->built[kind] = true;
	for (size_t i = 0; i < merge->inputs.count; i++)
		for (uint32_t c = 0; c < merge->inputs.items[i]->copies.count; c++)
			candidates->failed |=
				!add_candidate(candidates, kind, merge->inputs.items[i], c);
	pgo_vec_sort(&candidates->indexes[kind], merge_compare_keys);
	return &candidates->indexes[kind];
}

struct merge_span merge_span_of(const merge_candidate_list *list, uint64_t key,
				const uint64_t *fingerprint)
{
	struct merge_candidate least = { key, fingerprint ? *fingerprint : 0 };
	struct merge_candidate most = { key,
					fingerprint ? *fingerprint : UINT64_MAX,
					{ UINT64_MAX } };
	size_t first = pgo_vec_lower_bound(list, &least, merge_compare_keys);
	size_t end = pgo_vec_lower_bound(list, &most, merge_compare_keys);

	return (struct merge_span){ end > first ? &list->items[first] : NULL, end - first };
}

struct merge_span merge_candidates_find(struct merge_candidates *candidates,
					enum merge_key_kind kind, uint64_t key,
					uint64_t fingerprint)
{
	return merge_span_of(index_of(candidates, kind), key, &fingerprint);
}

/* A symbol that is local in the output may have been a hidden global in its input. */
struct merge_span merge_candidates_named(struct merge_candidates *candidates,
					 const struct pgo_symbol *symbol,
					 const uint64_t *fingerprint)
{
	const merge_candidate_list *index = index_of(candidates, MERGE_BY_LABEL);
	struct merge_span span = { 0 };

	if (symbol->binding == STB_LOCAL)
		span = merge_span_of(index, merge_local_label(candidates->merge->output, symbol),
				     fingerprint);
	return span.count ? span : merge_span_of(index, merge_label(symbol->name), fingerprint);
}

void merge_candidates_free(struct merge_candidates *candidates)
{
	for (size_t i = 0; i < MERGE_KEY_KINDS; i++)
		pgo_vec_free(&candidates->indexes[i]);
}
