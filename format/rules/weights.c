/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds up what the units' records say of their functions. */
#include "base/hash.h"
#include "rules/lost_functions.h"
#include "rules/unit_status.h"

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
		pgo_map_insert(&w->globals, pgo_hash_text(weighed.function->name), 0, place);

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
			ok = pgo_map_insert(&listed, pgo_hash_text(function->name), 0, 0);
	}
	for (size_t i = 0; ok && i < w->functions.count; i++) {
		const struct pgo_unit_function *function = w->functions.items[i].function;
		size_t known = listed.count;

		if (function->outcome != PGO_OUTCOME_RAN)
			continue;
		ok = pgo_map_insert(&listed, pgo_hash_text(function->name), 0, 0);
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
	    *pgo_map_find(shared_sources, pgo_hash_text(unit->source), 0) > 1)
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
		uint64_t *count =
			pgo_map_insert(&sources, pgo_hash_text(source ? source : ""), 0, 0);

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

	pgo_units_set_statuses(units);

	bool ok = list_profiles(units, inventory) && gather_functions(&w) && add_up(&w) &&
		  list_inlined(&w) && add_unclaimed(units, &inventory->totals);

	pgo_vec_deinit(&w.functions);
	pgo_map_deinit(&w.globals);
	return ok;
}
