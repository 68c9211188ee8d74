/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/heat.h"

enum {
	HOTTEST_CUTOFF = 500000,
	HOT_CUTOFF = 900000
};

static bool is_within(const struct pgo_summary *summary, uint32_t cutoff, uint64_t count)
{
	for (size_t i = 0; i < PGO_CUTOFF_COUNT; i++)
		if (summary->cutoffs[i].cutoff == cutoff)
			return count >= summary->cutoffs[i].min_count;
	return false;
}

enum heat heat_of(const struct pgo_summary *summary, struct pgo_count count)
{
	if (!count.known)
		return HEAT_UNKNOWN;
	if (!count.value || !summary->total)
		return HEAT_COLD;
	if (is_within(summary, HOTTEST_CUTOFF, count.value))
		return HEAT_HOTTEST;
	if (is_within(summary, HOT_CUTOFF, count.value))
		return HEAT_HOT;
	if (count.value >= summary->hot_threshold.value)
		return HEAT_WARM;
	return count.value > summary->cold_threshold.value ? HEAT_MILD : HEAT_COLD;
}
