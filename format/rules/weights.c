/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds up what the units' records say of their functions. */
#include "base/hash.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"
#include "rules/units.h"

/* Counts of a unit's own functions: not of inline ones, which many units can have. */
struct tally {
	uint64_t ran, never_ran, discarded, absent;
	uint64_t shared_ran, shared_never_ran, shared_discarded;
	const struct pgo_unit_function *discarded_main;
};

/* A function that has weight, and the unit that speaks for it. */
struct weighed {
	const struct pgo_unit_function *function;
	const struct pgo_linked_unit *unit;
};

struct weighing {
	struct pgo_linked_units *units;
	struct pgo_inventory *inventory;
	PGO_VEC(struct weighed) functions;
	struct pgo_map globals; /* a name's hash -> its place in `functions` */
};

static uint64_t hash_of(const char *name)
{
	return pgo_hash(name, strlen(name), 0);
}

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

static void judge_units(struct pgo_linked_units *units)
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

/* Copies of an inline function can differ, and the profile has its counts if it fits any. */
static bool is_better(const struct pgo_unit_function *a, const struct pgo_unit_function *b)
{
	bool a_ran = a->outcome == PGO_OUTCOME_RAN, b_ran = b->outcome == PGO_OUTCOME_RAN;

	return a_ran != b_ran ? a_ran : a->weight.value > b->weight.value;
}

static bool add_function(struct weighing *w, struct weighed weighed)
{
	size_t place = w->functions.count;

	if (weighed.function->flags & PGO_UNIT_FUNCTION_LOCAL)
		return pgo_vec_push(&w->functions, weighed);

	const uint64_t *first =
		pgo_map_insert(&w->globals, hash_of(weighed.function->name), 0, place);

	if (!first)
		return false;
	if (*first == place)
		return pgo_vec_push(&w->functions, weighed);
	if (is_better(weighed.function, w->functions.items[*first].function))
		w->functions.items[*first] = weighed;
	return true;
}

static bool has_weight(const struct weighing *w, const struct pgo_linked_unit *linked,
		       const struct pgo_unit_function *function)
{
	if (function->flags & PGO_UNIT_FUNCTION_REMOVED)
		return false;
	/* What an untrained unit failed to match was never meant for it. */
	if (function->outcome == PGO_OUTCOME_DISCARDED)
		return linked->status != PGO_STATUS_UNTRAINED ||
		       w->units->status == PGO_STATUS_UNPROFILED;
	return function->outcome == PGO_OUTCOME_RAN ||
	       (function->outcome == PGO_OUTCOME_UNKNOWN && function->weight.value);
}

static bool gather_functions(struct weighing *w)
{
	for (size_t u = 0; u < w->units->count; u++) {
		const struct pgo_linked_unit *linked = &w->units->items[u];
		const struct pgo_unit *unit = linked->unit;

		if (linked->instrumented || unit->profile.state != PGO_STATE_READ)
			continue;
		w->inventory->totals.weighed = true;
		for (size_t i = 0; i < unit->functions.count; i++)
			if (has_weight(w, linked, &unit->functions.items[i]) &&
			    !add_function(w, (struct weighed){ &unit->functions.items[i], linked }))
				return false;
	}
	return true;
}

static bool add_up(struct weighing *w)
{
	struct pgo_inventory *inventory = w->inventory;
	struct pgo_totals *totals = &inventory->totals;

	for (size_t i = 0; i < w->functions.count; i++) {
		const struct pgo_unit_function *function = w->functions.items[i].function;
		uint64_t *sum = &totals->unverified_weight;

		if (function->outcome == PGO_OUTCOME_RAN) {
			sum = &totals->accepted_weight;
		} else if (function->outcome == PGO_OUTCOME_DISCARDED) {
			struct pgo_lost_function lost = {
				pgo_arena_strdup(&inventory->arena, function->name),
				function->weight, w->functions.items[i].unit->name
			};

			if (!lost.name || !pgo_vec_push(&inventory->lost, lost))
				return false;
			sum = &totals->discarded_weight;
		}
		*sum = pgo_add_sat(*sum, function->weight.value);
	}
	return true;
}

/* Keeps the names of functions that ran and that the block map does not show, for require-ran. */
static bool list_inlined(struct weighing *w)
{
	struct pgo_inventory *inventory = w->inventory;
	struct pgo_map listed = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && w->functions.count && i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (function->name && function->outcome == PGO_OUTCOME_RAN &&
		    !(function->flags & PGO_FUNCTION_DEAD))
			ok = pgo_map_insert(&listed, hash_of(function->name), 0, 0);
	}
	for (size_t i = 0; ok && i < w->functions.count; i++) {
		const struct pgo_unit_function *function = w->functions.items[i].function;
		size_t known = listed.count;

		if (function->outcome != PGO_OUTCOME_RAN)
			continue;
		ok = pgo_map_insert(&listed, hash_of(function->name), 0, 0);
		if (ok && listed.count > known) {
			const char *name = pgo_arena_strdup(&inventory->arena, function->name);

			ok = name && pgo_vec_push(&inventory->inlined, name);
		}
	}
	pgo_map_deinit(&listed);
	return ok;
}

/* The unit has a new static function, and lacks one that it had in training. */
static void find_renamed(struct pgo_linked_unit *linked, const struct pgo_map *shared_sources)
{
	const struct pgo_unit *unit = linked->unit;
	const struct pgo_unit_function *gone = NULL;
	bool any_new = false;

	if (!pgo_status_shows_profile(linked->status) || !unit->source ||
	    *pgo_map_find(shared_sources, hash_of(unit->source), 0) > 1)
		return;
	for (size_t i = 0; i < unit->functions.count; i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		if (function->flags & PGO_UNIT_FUNCTION_REMOVED) {
			if (function->weight.value > (gone ? gone->weight.value : 0))
				gone = function;
		} else {
			any_new |= function->outcome == PGO_OUTCOME_ABSENT &&
				   (function->flags & PGO_UNIT_FUNCTION_LOCAL);
		}
	}
	linked->renamed = any_new ? gone : NULL;
}

/* Weight that the profile has for these units, and that no function of theirs can claim. */
static bool add_unclaimed(struct pgo_linked_units *units, struct pgo_totals *totals)
{
	/* Sources of one name find each other's static functions in the profile. */
	struct pgo_map sources = { 0 };

	for (size_t i = 0; i < units->count; i++) {
		const char *source = units->items[i].unit->source;
		uint64_t *count = pgo_map_insert(&sources, hash_of(source ? source : ""), 0, 0);

		if (!count) {
			pgo_map_deinit(&sources);
			return false;
		}
		++*count;
	}
	for (size_t i = 0; i < units->count; i++) {
		struct pgo_linked_unit *linked = &units->items[i];
		uint64_t weight = 0;

		find_renamed(linked, &sources);
		if (linked->renamed)
			weight = linked->renamed->weight.value;
		if (pgo_status_shows_profile(units->status) &&
		    pgo_weight_matters(totals, linked->other_main_weight))
			weight = linked->other_main_weight;
		totals->unverified_weight = pgo_add_sat(totals->unverified_weight, weight);
	}
	pgo_map_deinit(&sources);
	return true;
}

static int by_use(const void *left, const void *right, void *uses)
{
	uint64_t a = *pgo_map_find(uses, *(const uint64_t *)left, 0);
	uint64_t b = *pgo_map_find(uses, *(const uint64_t *)right, 0);

	return PGO_COMPARE(b, a);
}

static bool list_profiles(const struct pgo_linked_units *units, struct pgo_inventory *inventory)
{
	size_t kinds[PGO_KIND_GCOV + 1] = { 0 };
	enum pgo_profile_kind most = PGO_KIND_NONE;
	/* An identity -> how many units have it, above a number that is larger for earlier ones. */
	struct pgo_map uses = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < units->count; i++) {
		const struct pgo_unit_profile *profile = &units->items[i].unit->profile;
		size_t known = uses.count;

		if (profile->kind == PGO_KIND_NONE)
			continue;
		if (++kinds[profile->kind] > kinds[most])
			most = profile->kind;
		if (!profile->id)
			continue;

		uint64_t *use = pgo_map_insert(&uses, profile->id, 0, UINT32_MAX - known);

		ok = use &&
		     (uses.count == known || pgo_vec_push(&inventory->profile_ids, profile->id));
		if (ok)
			*use += (uint64_t)1 << 32;
	}
	if (ok && inventory->profile_ids.count)
		qsort_r(inventory->profile_ids.items, inventory->profile_ids.count,
			sizeof(*inventory->profile_ids.items), by_use, &uses);
	inventory->totals.profile_kind = units->count ? most : PGO_KIND_UNKNOWN;
	pgo_map_deinit(&uses);
	return ok;
}

bool pgo_units_weigh(struct pgo_linked_units *units, struct pgo_inventory *inventory)
{
	struct weighing w = { units, inventory };

	judge_units(units);

	bool ok = list_profiles(units, inventory) && gather_functions(&w) && add_up(&w) &&
		  list_inlined(&w) && add_unclaimed(units, &inventory->totals);

	pgo_vec_deinit(&w.functions);
	pgo_map_deinit(&w.globals);
	return ok;
}

bool pgo_units_bound_unknown_weight(const struct pgo_linked_units *units, bool unrecorded,
				    const struct pgo_function *new_function,
				    struct pgo_inventory *inventory)
{
	struct pgo_totals *totals = &inventory->totals;
	uint64_t claimed = pgo_add_sat(totals->accepted_weight, totals->discarded_weight),
		 total = 0;
	bool unprofiled = false, renamed = false;

	for (size_t i = 0; i < units->count; i++) {
		unprofiled |= units->items[i].status == PGO_STATUS_UNPROFILED;
		total = PGO_MAX(total, units->items[i].unit->profile.total);
	}
	for (size_t i = 0; i < inventory->lost.count; i++)
		renamed |= !inventory->lost.items[i].weight.known;
	/* GCC's profile has no total. */
	if (totals->profile_kind == PGO_KIND_GCOV) {
		totals->lacks_weights = totals->weighed && unprofiled;
		return true;
	}
	if (!totals->weighed || total <= claimed)
		return true;

	bool may_be_renamed = new_function && pgo_weight_matters(totals, total - claimed);

	if (unprofiled || renamed || unrecorded || may_be_renamed)
		totals->unverified_weight = PGO_MAX(totals->unverified_weight, total - claimed);
	return renamed || !may_be_renamed ||
	       pgo_finding_add_doubt(inventory, inventory->inputs.items[new_function->input].name,
				     new_function->name,
				     "the profile lacks it and has weight that no function claims, "
				     "so it may have been renamed",
				     "train again on the current source");
}
