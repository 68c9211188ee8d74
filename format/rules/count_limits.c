/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/count_limits.h"

#include "producers/recorded.h"

/* The kind whose counts are checked most strictly stands for a mixture. */
static const int ranks[] = {
	[PGO_KIND_GCOV] = 1,  [PGO_KIND_SAMPLE] = 2,	[PGO_KIND_IR] = 3,
	[PGO_KIND_CS_IR] = 4, [PGO_KIND_FRONT_END] = 5,
};

void pgo_count_limits_add(struct pgo_count_limits *limits, const struct pgo_unit *unit)
{
	const struct pgo_unit_profile *profile = &unit->profile;
	uint64_t weight = 0;

	if (!pgo_unit_has_profile(unit))
		return;
	if (ranks[profile->kind] > ranks[limits->kind])
		limits->kind = profile->kind;
	/* A record has the summary of only the first round of context-sensitive training. */
	limits->unbounded |=
		profile->kind == PGO_KIND_CS_IR || profile->state == PGO_STATE_NOT_READ ||
		profile->state > PGO_STATE_EMPTY || (unit->flags & PGO_UNIT_COVERAGE_ONLY);
	/* Before LLVM 22, the summary of a front-end profile leaves out many functions. */
	for (size_t i = 0; i < unit->functions.count; i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		weight = pgo_add_sat(weight, function->weight.value);
		limits->max_count = PGO_MAX(limits->max_count, function->max_count);
	}
	limits->max_count = PGO_MAX(limits->max_count, profile->max_count);
	limits->total = PGO_MAX(limits->total, PGO_MAX(profile->total, weight));
}
