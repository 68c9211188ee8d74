/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/profile_fit.h"

#include "base/hash.h"
#include "producers/recorded.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"
#include "rules/suspect_counts.h"

/*
 * With their own profiles, CPython, Duktape and googletest have no contradiction, and 59% or more
 * of their telling entry counts are in the profile. Inlining has lowered the rest.
 */
enum {
	/* Merged functions and namesakes may explain one in this many. */
	RARE_CONTRADICTION = 500,
	/* A profile that has none of so many telling counts is in doubt. */
	ENOUGH_TO_DOUBT = 2,
	/* It is wrong if, of so many, it has fewer than one in RARE_EQUALITY. */
	ENOUGH_TO_REFUTE = 50,
	RARE_EQUALITY = 10
};

/* Here and below, false means lack of memory. */
struct fitting {
	const struct pgo_profile_index *index;
	const char *name; /* of the profile, without its directory, as findings are stored */
	struct pgo_object *obj;
	struct pgo_inventory *inventory;
	struct pgo_profile_comparison comparison;
};

static bool is_fit(const struct pgo_finding *finding)
{
	return pgo_finding_is(finding, PGO_TAG_GIVEN_PROFILE) ||
	       pgo_finding_is(finding, PGO_TAG_WRONG_PROFILE);
}

const struct pgo_finding *pgo_profile_fit_finding(const struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (is_fit(&inventory->findings.items[i]))
			return &inventory->findings.items[i];
	return NULL;
}

static bool raise_wrong(struct fitting *f, const char *reason)
{
	return reason &&
	       pgo_finding_add(f->inventory, PGO_TAG_WRONG_PROFILE, NULL, NULL,
			       "%s cannot be the profile that was used: %s", f->name, reason) &&
	       pgo_finding_advise(f->inventory, "give the file that the compiler was given");
}

static bool has_identity(const struct pgo_inventory *inventory, uint64_t id)
{
	for (size_t i = 0; i < inventory->profile_ids.count; i++)
		if (inventory->profile_ids.items[i] == id)
			return true;
	return false;
}

/* For a file in which no entry count can be held against the profile. */
static bool check_identity(struct fitting *f)
{
	struct pgo_inventory *inventory = f->inventory;
	enum pgo_profile_kind kind = inventory->totals.profile_kind;

	if (has_identity(inventory, f->index->profile.id))
		return pgo_finding_add(inventory, PGO_TAG_GIVEN_PROFILE, NULL, NULL,
				       "%s has the identity of the profile that was used", f->name);
	if (inventory->profile_ids.count)
		return raise_wrong(f, pgo_arena_printf(&inventory->arena,
						       "its identity is " PGO_PROFILE_ID_FORMAT
						       ", not " PGO_PROFILE_ID_FORMAT,
						       f->index->profile.id,
						       inventory->profile_ids.items[0]));
	if (kind == PGO_KIND_GCOV)
		return raise_wrong(f, "the code was compiled with GCC's profiles");
	if (kind == PGO_KIND_SAMPLE)
		return raise_wrong(f, "the code was compiled with a sample profile");
	return true;
}

static bool check_counts(struct fitting *f)
{
	const struct pgo_profile_comparison *c = &f->comparison;
	struct pgo_arena *arena = &f->inventory->arena;

	if (c->found * 2 < c->ran)
		return raise_wrong(f, pgo_arena_printf(arena,
						       "it lacks %" PRIu64 " of the %" PRIu64
						       " functions that ran in training",
						       c->ran - c->found, c->ran));
	if (c->telling >= ENOUGH_TO_REFUTE && c->equal * RARE_EQUALITY < c->telling)
		return raise_wrong(f, pgo_arena_printf(arena,
						       "it has only %" PRIu64 " of the %" PRIu64
						       " larger entry counts",
						       c->equal, c->telling));
	if (c->contradicted * RARE_CONTRADICTION <= c->found)
		return true;
	return raise_wrong(f, pgo_arena_printf(arena,
					       "its counters are too small for the entry counts of "
					       "%" PRIu64 " of %" PRIu64 " functions, such as %s",
					       c->contradicted, c->found, c->contradiction->name));
}

/* A lost function of unknown weight may be listed already. */
static bool add_losses(struct fitting *f)
{
	struct pgo_inventory *inventory = f->inventory;
	struct pgo_map weighed = { 0 };
	size_t kept = 0;
	bool ok = true;

	for (size_t i = 0; ok && i < f->comparison.discarded.count; i++) {
		const struct pgo_discarded_function *discarded = &f->comparison.discarded.items[i];
		struct pgo_function *function = &inventory->functions.items[discarded->function];
		const struct pgo_input *input = pgo_inventory_input(inventory, function->input);
		struct pgo_lost_function lost = { function->name, pgo_known(discarded->weight),
						  input ? input->name : NULL };

		pgo_function_set_outcome(function, PGO_OUTCOME_DISCARDED);
		inventory->totals.discarded_weight =
			pgo_add_sat(inventory->totals.discarded_weight, discarded->weight);
		ok = pgo_vec_push(&inventory->lost, lost) &&
		     pgo_map_insert(&weighed, pgo_hash_text(lost.name), 0, 0);
	}
	for (size_t i = 0; i < inventory->lost.count; i++) {
		struct pgo_lost_function lost = inventory->lost.items[i];

		if (lost.weight.known || !pgo_map_find(&weighed, pgo_hash_text(lost.name), 0))
			inventory->lost.items[kept++] = lost;
	}
	inventory->lost.count = kept;
	pgo_map_deinit(&weighed);
	return ok;
}

/* Takes back what a link with profile=FILE worked out. */
static void forget_weights(struct pgo_inventory *inventory)
{
	size_t kept = 0;

	for (size_t i = 0; i < inventory->lost.count; i++)
		if (!inventory->lost.items[i].weight.known)
			inventory->lost.items[kept++] = inventory->lost.items[i];
	inventory->lost.count = kept;
	inventory->totals.accepted_weight = inventory->totals.discarded_weight = 0;
}

static bool is_in_doubt(const struct pgo_profile_comparison *comparison)
{
	return comparison->telling >= ENOUGH_TO_DOUBT && !comparison->equal;
}

/* If every count comes from the profile, its largest counter shows which of them ran away. */
static bool bound_counts(struct fitting *f)
{
	const struct pgo_profile_index *index = f->index;
	struct pgo_count_limits limits = { .kind = index->profile.kind,
					   .max_count = index->max_count,
					   .total = index->total };

	if (!f->obj->maps.count || pgo_weights_are_recorded(f->inventory) ||
	    f->comparison.found < f->comparison.ran || index->profile.coverage_only)
		return true;
	return pgo_counts_redo(f->obj, f->inventory, &limits);
}

static bool weigh(struct fitting *f)
{
	struct pgo_totals *totals = &f->inventory->totals;

	if (!pgo_weights_are_recorded(f->inventory))
		forget_weights(f->inventory);
	if (totals->profile_kind == PGO_KIND_UNKNOWN && f->comparison.found)
		totals->profile_kind = f->index->profile.kind;
	totals->weighed = true;
	totals->accepted_weight =
		pgo_add_sat(totals->accepted_weight, f->comparison.accepted_weight);
	if (!add_losses(f))
		return false;
	totals->unverified_weight = pgo_unverified_weight(f->index, totals);
	if (!pgo_lost_functions_check_again(f->inventory) || !bound_counts(f))
		return false;
	pgo_inventory_tally(f->inventory);
	return true;
}

static const char *describe_unverified(const struct fitting *f)
{
	const struct pgo_indexed_function *heaviest = f->comparison.unverified;
	struct pgo_arena *arena = &f->inventory->arena;
	double percent = 100 / (double)f->index->weight;
	double unverified = (double)f->inventory->totals.unverified_weight * percent;
	struct pgo_bytes source;

	if (!f->inventory->totals.unverified_weight)
		return "none of its weight stays unverified";
	if (!heaviest || pgo_weights_are_recorded(f->inventory))
		return pgo_arena_printf(arena, "%.1f%% of its weight stays unverified", unverified);

	struct pgo_bytes name = pgo_profdata_split_name(heaviest->entry.name, &source);

	return pgo_arena_printf(
		arena,
		"%.1f%% of its weight stays unverified, of which %.*s is the largest part (%.1f%%)",
		unverified, (int)PGO_MIN(name.size, PGO_ERROR_MESSAGE_SIZE),
		(const char *)name.data, (double)heaviest->weight * percent);
}

static bool raise_weighed(struct fitting *f)
{
	const struct pgo_profile_comparison *c = &f->comparison;
	const char *unverified = describe_unverified(f);
	const char *fit = "can be the profile that was used";

	if (!c->found)
		fit = "was not applied to the functions that it names";
	else if (is_in_doubt(c))
		fit = "may not be the profile that was used, as it has none of the larger entry "
		      "counts";
	if (!unverified || !pgo_finding_add(f->inventory, PGO_TAG_GIVEN_PROFILE, NULL, NULL,
					    "%s %s; %s", f->name, fit, unverified))
		return false;
	return !f->inventory->totals.unverified_weight ||
	       pgo_finding_advise(f->inventory, "compile through pgometa-cc to verify all of it");
}

static bool check(struct fitting *f)
{
	struct pgo_inventory *inventory = f->inventory;
	const struct pgo_profile_comparison *c = &f->comparison;
	/* What the link added to the weights of the records cannot be taken back. */
	bool settled = pgo_weights_are_recorded(inventory) && pgo_profile_fit_finding(inventory);

	pgo_findings_remove(inventory, is_fit);
	if (settled || (!c->ran && !c->discarded.count))
		return check_identity(f) &&
		       (pgo_profile_fit_finding(inventory) ||
			pgo_finding_add(inventory, PGO_TAG_GIVEN_PROFILE, NULL, NULL,
					"%s cannot be compared with this file, which has no entry "
					"count for any function that it names",
					f->name));
	if (!check_counts(f))
		return false;
	return pgo_profile_fit_finding(inventory) || (weigh(f) && raise_weighed(f));
}

bool pgo_profile_fit_check(const struct pgo_profile_index *index, struct pgo_object *obj,
			   struct pgo_inventory *inventory, struct pgo_error *err)
{
	struct fitting f = { index, basename(index->path), obj, inventory };
	bool ok = pgo_profile_comparison_init(&f.comparison, index, obj, inventory, err);

	if (ok && !check(&f))
		ok = pgo_fail_nomem(err);
	pgo_profile_comparison_deinit(&f.comparison);
	return ok;
}

bool pgo_profile_fit_check_path(const char *path, struct pgo_object *obj,
				struct pgo_inventory *inventory, struct pgo_error *err)
{
	struct pgo_profile_index index;

	if (!pgo_profile_index_open(&index, path, err))
		return pgo_fail_within(err, "profile %s", path);

	bool ok = pgo_profile_fit_check(&index, obj, inventory, err);

	pgo_profile_index_deinit(&index);
	return ok;
}
