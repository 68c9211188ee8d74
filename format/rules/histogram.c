/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/histogram.h"

struct group {
	uint64_t count, times;
};

static const uint32_t cutoffs[PGO_CUTOFF_COUNT] = {
	10000,	100000, 200000, 300000, 400000, 500000, 600000, 700000,
	800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999,
};

bool pgo_histogram_add(struct pgo_histogram *histogram, uint64_t count, uint64_t times)
{
	uint64_t *seen = count < PGO_SMALL_COUNTS ? &histogram->small[count]
						  : pgo_map_insert(&histogram->groups, count, 0, 0);

	if (seen)
		*seen += times;
	return seen;
}

void pgo_histogram_remove(struct pgo_histogram *histogram, uint64_t count)
{
	uint64_t *seen = count < PGO_SMALL_COUNTS ? &histogram->small[count]
						  : pgo_map_find(&histogram->groups, count, 0);

	if (seen && *seen)
		--*seen;
}

static int largest_first(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return PGO_COMPARE(b->count, a->count);
}

static uint64_t add_group(uint64_t sum, const struct group *group)
{
	return pgo_add_sat(sum, pgo_clamp_u64((pgo_u128)group->count * group->times));
}

static void cut(const struct group *groups, size_t count, struct pgo_summary *summary)
{
	uint64_t sum = 0, seen = 0, last = 0;
	size_t next = 0;

	for (size_t i = 0; i < PGO_CUTOFF_COUNT; i++) {
		uint64_t want =
			(uint64_t)((pgo_u128)summary->total * cutoffs[i] / PGO_CUTOFF_SCALE);

		/* Equal counts are never separated. */
		for (; sum < want && next < count; next++) {
			last = groups[next].count;
			sum = add_group(sum, &groups[next]);
			seen += groups[next].times;
		}
		summary->cutoffs[i] = (struct pgo_cutoff){ cutoffs[i], last, seen };
		if (cutoffs[i] == PGO_CUTOFF_HOT)
			summary->hot_threshold = (struct pgo_count){ last, count != 0 };
		if (cutoffs[i] == PGO_CUTOFF_COLD)
			summary->cold_threshold = (struct pgo_count){ last, count != 0 };
	}
}

bool pgo_histogram_summarize(const struct pgo_histogram *histogram, struct pgo_summary *ret)
{
	const struct pgo_map *map = &histogram->groups;
	struct group *groups = calloc(map->count + PGO_SMALL_COUNTS, sizeof(*groups));
	size_t count = 0;

	if (!groups)
		return false;
	for (size_t i = 0; i < map->capacity; i++)
		if (pgo_map_slot_is_used(map, i) && map->slots[i].value)
			groups[count++] = (struct group){ map->slots[i].a, map->slots[i].value };
	for (size_t i = PGO_SMALL_COUNTS - 1; i; i--)
		if (histogram->small[i])
			groups[count++] = (struct group){ i, histogram->small[i] };
	*ret = (struct pgo_summary){ .counts = histogram->small[0] };
	for (size_t i = 0; i < count; i++) {
		ret->total = add_group(ret->total, &groups[i]);
		ret->counts += groups[i].times;
	}
	pgo_sort(groups, count, sizeof(*groups), largest_first);
	ret->max_count = groups[0].count;
	cut(groups, count, ret);
	free(groups);
	return true;
}

void pgo_histogram_deinit(struct pgo_histogram *histogram)
{
	pgo_map_deinit(&histogram->groups);
	*histogram = (struct pgo_histogram){ 0 };
}
