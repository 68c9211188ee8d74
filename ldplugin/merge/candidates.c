/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/candidates.h"

#include "base/hash.h"
#include "merge/hashes.h"

enum {
	CANDIDATES_PER_BUCKET = 2
};

uint64_t merge_place_key(uint32_t input, uint64_t section_hash, uint64_t offset)
{
	const uint64_t parts[] = { input, section_hash, offset };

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

static bool add_candidate(merge_candidate_list *list, enum merge_key_kind kind,
			  const struct merge_resolution *resolution,
			  const struct merge_input *input, uint32_t index)
{
	struct merge_copy_state state = merge_copy_state(resolution, input, index);
	const struct merge_copy *copy = &input->copies.items[index];
	uint64_t offset = input->inventory.functions.items[index].address;
	struct merge_candidate candidate = {
		.fingerprint = copy->fingerprint,
		.order = { (uint64_t)copy->rank << 32 | input->number,
			   (uint64_t)copy->section << 32 | (uint32_t)offset },
		.input = input->number,
		.copy = index,
	};

	/* A linker's map outranks our own resolution. */
	if (kind == MERGE_BY_PLACE)
		candidate.key = merge_place_key(input->number, copy->section_hash, offset);
	else if (state.discarded || (kind == MERGE_BY_NAME && state.overridden))
		return true;
	else
		candidate.key = kind == MERGE_BY_NAME ? copy->name_hash : copy->fingerprint;
	return pgo_vec_push(list, candidate);
}

static size_t bucket_of(const struct merge_index *index, uint64_t key)
{
	return (size_t)((pgo_u128)key * index->bucket_count >> 64);
}

static bool fill_buckets(struct merge_index *index, const merge_candidate_list *all)
{
	size_t buckets = all->count / CANDIDATES_PER_BUCKET + 1;
	uint32_t *starts = calloc(buckets + 1, sizeof(*starts));

	index->starts = starts;
	if (!starts || !pgo_vec_reserve(&index->list, all->count + 1))
		return false;
	index->bucket_count = buckets;
	index->list.count = all->count;
	for (size_t i = 0; i < all->count; i++)
		starts[bucket_of(index, all->items[i].key)]++;
	for (size_t i = 1; i <= buckets; i++)
		starts[i] += starts[i - 1];
	for (size_t i = all->count; i-- > 0;)
		index->list.items[--starts[bucket_of(index, all->items[i].key)]] = all->items[i];
	for (size_t i = 0; i < buckets; i++)
		pgo_sort(index->list.items + starts[i], starts[i + 1] - starts[i],
			 sizeof(*index->list.items), merge_compare_keys);
	return true;
}

static bool build(struct merge_index *index, const struct merge_resolution *resolution,
		  enum merge_key_kind kind)
{
	const merge_input_list *objects = &resolution->selection->objects;
	merge_candidate_list all = { 0 };
	bool ok = pgo_vec_reserve(&all, resolution->selection->copy_count);

	for (size_t i = 0; ok && i < objects->count; i++)
		for (uint32_t c = 0; ok && c < objects->items[i]->copies.count; c++)
			ok = add_candidate(&all, kind, resolution, objects->items[i], c);
	ok = ok && fill_buckets(index, &all);
	pgo_vec_deinit(&all);
	return ok;
}

void merge_candidates_build(struct merge_candidates *candidates, enum merge_key_kind kind)
{
	struct merge_index *index = &candidates->indexes[kind];

	if (index->built)
		return;
	candidates->failed |= !build(index, candidates->resolution, kind);
	index->built = true;
}

static struct merge_span look_up(struct merge_candidates *candidates, enum merge_key_kind kind,
				 uint64_t key, const uint64_t *fingerprint)
{
	const struct merge_index *index = &candidates->indexes[kind];

	merge_candidates_build(candidates, kind);
	if (!index->bucket_count)
		return (struct merge_span){ 0 };

	const uint32_t *start = &index->starts[bucket_of(index, key)];
	merge_candidate_list bucket = { index->list.items + start[0], start[1] - start[0] };

	return merge_span_of(&bucket, key, fingerprint);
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
	return look_up(candidates, kind, key, &fingerprint);
}

/* A symbol that is local in the output may have been a hidden global in its input. */
struct merge_span merge_candidates_named(struct merge_candidates *candidates,
					 const struct pgo_symbol *symbol,
					 const uint64_t *fingerprint)
{
	struct merge_span span = { 0 };

	if (symbol->binding == STB_LOCAL)
		span = look_up(candidates, MERGE_BY_NAME,
			       merge_local_name_hash(candidates->output->obj, symbol), fingerprint);
	return span.count ? span
			  : look_up(candidates, MERGE_BY_NAME, merge_name_hash(symbol->name),
				    fingerprint);
}

void merge_candidates_deinit(struct merge_candidates *candidates)
{
	for (size_t i = 0; i < MERGE_KEY_KINDS; i++) {
		pgo_vec_deinit(&candidates->indexes[i].list);
		free(candidates->indexes[i].starts);
	}
}
