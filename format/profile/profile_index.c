/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/profile_index.h"

#include "base/hash.h"

/* A key is a symbol's hash, and one of these or the hash of a source's name. */
enum {
	GLOBAL,
	ANY_SOURCE
};

#define SEVERAL UINT64_MAX

static uint64_t hash_source(struct pgo_bytes path)
{
	const uint8_t *slash = memrchr(path.data, '/', path.size);
	size_t start = slash ? (size_t)(slash - path.data) + 1 : 0;

	return pgo_hash(path.data + start, path.size - start, 0);
}

static bool add_entry(struct pgo_profile_index *index, struct pgo_profdata_entry entry,
		      struct pgo_error *err)
{
	struct pgo_indexed_function function = { entry };
	struct pgo_profdata_record record;
	enum pgo_step step;

	while ((step = pgo_profdata_next_record(&index->profile, &entry, &record, err)) ==
	       PGO_STEP_ITEM) {
		if (!record.context_sensitive)
			function.weight = PGO_MAX(function.weight, record.weight);
		index->total = pgo_add_sat(index->total, record.weight);
		index->max_count = PGO_MAX(index->max_count, record.max_count);
	}
	if (step == PGO_STEP_ERROR)
		return false;
	index->weight = pgo_add_sat(index->weight, function.weight);
	if (!pgo_vec_push(&index->functions, function))
		return pgo_fail_nomem(err);
	return true;
}

static int heaviest_first(const void *left, const void *right)
{
	const struct pgo_indexed_function *a = left, *b = right;

	if (a->weight != b->weight)
		return PGO_COMPARE(b->weight, a->weight);
	return PGO_COMPARE(a->entry.at, b->entry.at);
}

static bool add_key(struct pgo_profile_index *index, uint64_t symbol, uint64_t source,
		    size_t function)
{
	uint64_t *value = pgo_map_insert(&index->symbols, symbol, source, function);

	if (value && *value != function)
		*value = SEVERAL;
	return value;
}

static bool add_keys(struct pgo_profile_index *index, size_t function)
{
	struct pgo_bytes source;
	struct pgo_bytes symbol =
		pgo_profdata_split_name(index->functions.items[function].entry.name, &source);
	uint64_t hash = pgo_hash(symbol.data, symbol.size, 0);

	if (!source.size)
		return add_key(index, hash, GLOBAL, function);
	return add_key(index, hash, ANY_SOURCE, function) &&
	       add_key(index, hash, hash_source(source), function);
}

static bool read_functions(struct pgo_profile_index *index, struct pgo_error *err)
{
	struct pgo_profdata_iterator iterator = { 0 };
	struct pgo_profdata_entry entry;
	enum pgo_step step;

	do
		step = pgo_profdata_next_entry(&index->profile, &iterator, &entry, err);
	while (step == PGO_STEP_ITEM && add_entry(index, entry, err));
	if (step != PGO_STEP_END)
		return false;
	pgo_vec_sort(&index->functions, heaviest_first);
	for (size_t i = 0; i < index->functions.count; i++)
		if (!add_keys(index, i))
			return pgo_fail_nomem(err);
	return true;
}

bool pgo_profile_index_open(struct pgo_profile_index *index, const char *path,
			    struct pgo_error *err)
{
	*index = (struct pgo_profile_index){ path };
	if (pgo_profdata_open(&index->profile, path, err) && read_functions(index, err))
		return true;
	pgo_profile_index_deinit(index);
	return false;
}

void pgo_profile_index_deinit(struct pgo_profile_index *index)
{
	pgo_profdata_deinit(&index->profile);
	pgo_vec_deinit(&index->functions);
	pgo_map_deinit(&index->symbols);
	*index = (struct pgo_profile_index){ 0 };
}

static const struct pgo_indexed_function *find(const struct pgo_profile_index *index,
					       const char *symbol, size_t length, uint64_t source)
{
	const uint64_t *value = pgo_map_find(&index->symbols, pgo_hash(symbol, length, 0), source);

	return value && *value != SEVERAL ? &index->functions.items[*value] : NULL;
}

const struct pgo_indexed_function *pgo_profile_index_global(const struct pgo_profile_index *index,
							    const char *symbol, size_t length)
{
	return find(index, symbol, length, GLOBAL);
}

const struct pgo_indexed_function *pgo_profile_index_static(const struct pgo_profile_index *index,
							    const char *symbol, size_t length,
							    const char *source)
{
	if (!source)
		return find(index, symbol, length, ANY_SOURCE);
	return find(index, symbol, length,
		    hash_source((struct pgo_bytes){ (const uint8_t *)source, strlen(source) }));
}
