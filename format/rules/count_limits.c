/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/count_limits.h"

#include "producers/recorded.h"

void pgo_count_limits_add(struct pgo_count_limits *limits, const struct pgo_unit *unit)
{
	const struct pgo_unit_profile *profile = &unit->profile;
	uint64_t weight = 0;

	if (!pgo_unit_has_profile(unit))
		return;
	/* The kind that is most prone to wrong counts stands for a mixture. */
	if (limits->kind != PGO_KIND_FRONT_END)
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
