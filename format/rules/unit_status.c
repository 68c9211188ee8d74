/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/unit_status.h"

/* Counts of a unit's own functions: not of inline ones, which many units can have. */
struct tally {
	uint64_t ran, never_ran, discarded, absent;
	uint64_t shared_ran, shared_never_ran, shared_discarded;
	const struct pgo_unit_function *discarded_main;
};

static bool is_main(const struct pgo_unit_function *function)
{
	return !(function->flags & (PGO_UNIT_FUNCTION_LOCAL | PGO_UNIT_FUNCTION_REMOVED)) &&
	       strcmp(function->name, "main") == 0;
}

static struct tally tally_unit(struct pgo_linked_unit *linked)
{
	struct tally t = { 0 };

	for (size_t i = 0; i < linked->unit->functions.count; i++) {
		const struct pgo_unit_function *function = &linked->unit->functions.items[i];
		bool shared = function->flags & PGO_UNIT_FUNCTION_WEAK;
		bool main = is_main(function);

		linked->defines_main |= main;
		linked->moved |= (function->flags & PGO_UNIT_FUNCTION_MOVED) != 0;
		if (function->outcome == PGO_OUTCOME_RAN)
			++*(shared ? &t.shared_ran : &t.ran);
		else if (function->outcome == PGO_OUTCOME_NEVER_RAN)
			++*(shared ? &t.shared_never_ran : &t.never_ran);
		else if (function->outcome == PGO_OUTCOME_DISCARDED && main)
			t.discarded_main = function;
		else if (function->outcome == PGO_OUTCOME_DISCARDED)
			++*(shared ? &t.shared_discarded : &t.discarded);
		else if (function->outcome == PGO_OUTCOME_ABSENT)
			t.absent += !shared;
	}
	return t;
}

/* For a unit whose record does not say what became of its functions. */
static enum pgo_status status_by_counts(const struct pgo_linked_unit *linked)
{
	if (linked->ran)
		return PGO_STATUS_PROFILED;
	return linked->counted && linked->unit->profile.kind == PGO_KIND_SAMPLE
		       ? PGO_STATUS_COLD
		       : PGO_STATUS_NO_METADATA;
}

static enum pgo_status status_by_outcomes(struct pgo_linked_unit *linked, const struct tally *t)
{
	if (!t->ran && !t->never_ran && !t->discarded && (t->absent || t->discarded_main)) {
		if (t->discarded_main)
			linked->other_main_weight = t->discarded_main->weight.value;
		return PGO_STATUS_UNTRAINED;
	}
	if (t->ran || t->shared_ran || t->discarded || t->shared_discarded || t->discarded_main)
		return PGO_STATUS_PROFILED;
	if (t->never_ran || t->shared_never_ran)
		return PGO_STATUS_COLD;
	return status_by_counts(linked);
}

static enum pgo_status status_of(struct pgo_linked_unit *linked, const struct tally *t)
{
	const struct pgo_unit *unit = linked->unit;
	enum pgo_status lacking = linked->has_code ? PGO_STATUS_UNPROFILED : PGO_STATUS_NO_METADATA;

	if (linked->instrumented)
		return PGO_STATUS_INSTRUMENTED;
	if (!pgo_unit_has_profile(unit))
		return lacking;
	switch (unit->profile.state) {
	case PGO_STATE_READ:
		return status_by_outcomes(linked, t);
	case PGO_STATE_NOT_READ:
		return status_by_counts(linked);
	case PGO_STATE_MISSING:
	case PGO_STATE_EMPTY:
		return lacking;
	default:
		/* clang stops at a profile that it cannot read, while GCC goes on without it. */
		if (unit->profile.kind == PGO_KIND_GCOV &&
		    unit->profile.state == PGO_STATE_DAMAGED && !linked->ran)
			return lacking;
		return status_by_counts(linked);
	}
}

/*
 * A training run writes a .gcda for each object of the program. So a missing one was lost if the
 * program was trained, and otherwise may belong to code that training never loads.
 */
static void excuse_missing_profiles(struct pgo_linked_units *units)
{
	bool any_read = false, any_main = false, main_read = false;

	for (size_t i = 0; i < units->count; i++) {
		bool read = units->items[i].unit->profile.state == PGO_STATE_READ;

		any_read |= read;
		any_main |= units->items[i].defines_main;
		main_read |= units->items[i].defines_main && read;
	}
	if (units->is_executable && any_main ? main_read : any_read)
		return;
	for (size_t i = 0; i < units->count; i++) {
		struct pgo_linked_unit *linked = &units->items[i];
		const struct pgo_unit_profile *profile = &linked->unit->profile;
		/* A mere namesake is no evidence: many programs have a main.gcda. */
		bool misplaced =
			units->is_executable && (linked->unit->flags & PGO_UNIT_NEARBY_FITS);

		if (linked->status == PGO_STATUS_UNPROFILED && profile->kind == PGO_KIND_GCOV &&
		    profile->state == PGO_STATE_MISSING && !misplaced && !linked->called)
			linked->status = PGO_STATUS_UNTRAINED;
	}
}

enum pgo_status pgo_status_join(enum pgo_status a, enum pgo_status b)
{
	static const int ranks[] = {
		[PGO_STATUS_NO_METADATA] = 0,  [PGO_STATUS_UNTRAINED] = 1,
		[PGO_STATUS_UNPROFILED] = 2,   [PGO_STATUS_COLD] = 3,
		[PGO_STATUS_PROFILED] = 4,     [PGO_STATUS_STALE] = 5,
		[PGO_STATUS_INSTRUMENTED] = 6,
	};

	return ranks[a] >= ranks[b] ? a : b;
}

/* A unit that nobody meant to have a profile says nothing of the file, unless it has a map. */
static enum pgo_status joint_status(const struct pgo_linked_units *units)
{
	enum pgo_status status = PGO_STATUS_NO_METADATA;
	bool any_sampled = false, any_ran = false;

	for (size_t i = 0; i < units->count; i++) {
		const struct pgo_linked_unit *linked = &units->items[i];

		any_sampled |= linked->unit->profile.kind == PGO_KIND_SAMPLE;
		any_ran |= linked->ran;
		if (linked->instrumented || linked->counted || pgo_unit_has_profile(linked->unit))
			status = pgo_status_join(status, linked->status);
	}
	if (units->is_executable && (status == PGO_STATUS_UNTRAINED ||
				     (status == PGO_STATUS_COLD && any_sampled && !any_ran)))
		return PGO_STATUS_UNPROFILED;
	return status;
}

void pgo_units_set_statuses(struct pgo_linked_units *units)
{
	units->sparse = true;
	for (size_t i = 0; i < units->count; i++) {
		struct pgo_linked_unit *linked = &units->items[i];
		struct tally t = tally_unit(linked);

		linked->status = status_of(linked, &t);
		units->sparse &= !t.never_ran && !t.shared_never_ran;
	}
	excuse_missing_profiles(units);
	units->status = joint_status(units);
}
