/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/units.h"

#include <inttypes.h>

#include "base/hash.h"
#include "profile/profdata.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"

#define SAME_PATHS \
	"build with the same object names, directories and -fprofile-* paths as in training"

struct checking {
	const struct pgo_linked_units *units;
	struct pgo_inventory *inventory;
	bool has_unlisted;
};

static const char *path_of(const struct pgo_unit_profile *profile)
{
	return profile->path ? profile->path : "its profile";
}

static bool is_unreadable(const struct pgo_unit_profile *profile)
{
	return profile->state == PGO_STATE_DAMAGED || profile->state == PGO_STATE_NEWER;
}

static bool raise_misplaced(struct pgo_inventory *inventory, enum pgo_tag tag,
			    const struct pgo_linked_unit *linked)
{
	const struct pgo_unit_profile *profile = &linked->unit->profile;

	return pgo_finding_add(inventory, tag, linked->name, NULL,
			       "the compiler looked for %s, which is missing, while %s exists",
			       path_of(profile), profile->nearby);
}

/* For a unit that was given a profile, of which the compiler could make no use. */
static bool raise_unusable(struct pgo_inventory *inventory, enum pgo_tag tag,
			   const struct pgo_linked_unit *linked)
{
	const struct pgo_unit_profile *profile = &linked->unit->profile;

	if (profile->state == PGO_STATE_MISSING && profile->nearby)
		return raise_misplaced(inventory, tag, linked) &&
		       pgo_finding_advise(inventory, SAME_PATHS);
	if (profile->state == PGO_STATE_MISSING)
		return pgo_finding_add(
			       inventory, tag, linked->name, NULL,
			       "the compiler looked for %s, which is missing, and no file of "
			       "that name lies nearby",
			       path_of(profile)) &&
		       pgo_finding_advise(inventory,
					  "see that training runs this code and ends normally, "
					  "and that its profile is kept under that name");
	if (profile->state == PGO_STATE_EMPTY)
		return pgo_finding_add(inventory, tag, linked->name, NULL, "%s is empty",
				       path_of(profile)) &&
		       pgo_finding_advise(inventory,
					  "train again, and see that the run ends normally");
	return pgo_finding_add(inventory, tag, linked->name, NULL, "%s cannot be used: %s",
			       path_of(profile),
			       profile->problem ? profile->problem : "it is damaged") &&
	       pgo_finding_advise(inventory, "train again with this compiler");
}

static bool raise_unprofiled(struct checking *c, const struct pgo_linked_unit *linked)
{
	if (pgo_unit_has_profile(linked->unit))
		return raise_unusable(c->inventory, PGO_TAG_UNPROFILED_INPUT, linked);
	return pgo_finding_add(c->inventory, PGO_TAG_UNPROFILED_INPUT, linked->name, NULL,
			       "it was compiled without a profile, while other inputs have one") &&
	       pgo_finding_advise(c->inventory,
				  "compile %s with the same -fprofile-use as the others",
				  linked->unit->source ? linked->unit->source : "it");
}

static bool raise_untrained(struct checking *c, const struct pgo_linked_unit *linked)
{
	const struct pgo_unit_profile *profile = &linked->unit->profile;
	struct pgo_inventory *inventory = c->inventory;
	bool ok;

	if (profile->state == PGO_STATE_MISSING && profile->nearby)
		ok = raise_misplaced(inventory, PGO_TAG_UNTRAINED, linked);
	else if (profile->state == PGO_STATE_MISSING)
		ok = pgo_finding_add(inventory, PGO_TAG_UNTRAINED, linked->name, NULL,
				     "training wrote no %s, and no file of that name lies nearby",
				     path_of(profile));
	else
		ok = pgo_finding_add(inventory, PGO_TAG_UNTRAINED, linked->name, NULL,
				     "the profile has no record of %s",
				     linked->other_main_weight
					     ? "it, and its \"main\" is another program's"
					     : "it");
	return ok &&
	       pgo_finding_advise(inventory, "%s",
				  profile->nearby ? "if that is its profile, " SAME_PATHS
						  : "if its speed matters, make training run it");
}

/* Nothing tells a sibling program's "main" from an edited one that stands alone in its file. */
static bool check_other_main(struct checking *c, const struct pgo_linked_unit *linked)
{
	if (linked->defines_main && linked->unit->profile.state == PGO_STATE_MISSING)
		return pgo_finding_add_doubt(
			c->inventory, linked->name, "main",
			"it has no .gcda file, so either training never ran this program or the "
			"file was lost",
			"train this program, and keep all of its .gcda files");
	return !pgo_weight_matters(&c->inventory->totals, linked->other_main_weight) ||
	       pgo_finding_add_doubt(c->inventory, linked->name, "main",
				     "the profile's counts do not fit it, so it has changed since "
				     "training or is another program's",
				     "train this program on its current source");
}

/* The compiler read the profile, but we could not. */
static bool raise_unreadable(struct checking *c, const struct pgo_linked_unit *linked)
{
	const struct pgo_unit_profile *profile = &linked->unit->profile;

	if (!pgo_finding_add(c->inventory, PGO_TAG_CANNOT_JUDGE, linked->name, NULL,
			     "what became of %s is unknown, as it could not be read: %s",
			     path_of(profile),
			     profile->problem ? profile->problem : "it is damaged"))
		return false;
	pgo_newest_finding(c->inventory)->severity = PGO_SEVERITY_WARNING;
	return pgo_finding_advise(c->inventory, "%s",
				  profile->state == PGO_STATE_NEWER ? "upgrade pgometa"
								    : "make the profile again");
}

/* Only the compiler saw whether the profile fits. One note speaks for all such units. */
static bool raise_unlisted(struct checking *c, const struct pgo_linked_unit *linked)
{
	const struct pgo_unit *unit = linked->unit;

	if (c->has_unlisted)
		return true;
	c->has_unlisted = true;
	if (unit->profile.kind == PGO_KIND_SAMPLE)
		return pgo_finding_add_doubt(
			c->inventory, NULL, NULL,
			"the compiler does not tell whether a sample profile fits the source",
			unit->compiler == PGO_COMPILER_CLANG
				? PGO_SAMPLES_ADVICE
				: "see that the samples are of the current source");
	return pgo_finding_add_doubt(
		c->inventory, linked->name, NULL,
		"the compiler did not tell which of its functions fit the profile",
		unit->compiler == PGO_COMPILER_CLANG
			? "use clang 19 or later, and a profile in a regular file without "
			  "-fprofile-remapping-file"
			: "compile it without -fdump-ipa-profile");
}

static bool lists_outcomes(const struct pgo_unit *unit)
{
	return unit->profile.kind != PGO_KIND_SAMPLE && (unit->flags & PGO_UNIT_COMPLETE);
}

/* The record still weighs its profile, but its blocks cannot be shown. */
static bool check_map(struct checking *c, const struct pgo_linked_unit *linked)
{
	if (!linked->unit->map_problem || !linked->has_code)
		return true;
	return pgo_finding_add(c->inventory, PGO_TAG_NO_BLOCK_MAP, linked->name, NULL, "%s",
			       linked->unit->map_problem);
}

static bool check_unit(struct checking *c, const struct pgo_linked_unit *linked, bool has_profile)
{
	switch (linked->status) {
	case PGO_STATUS_INSTRUMENTED:
		return true;
	case PGO_STATUS_UNPROFILED:
		return !has_profile || raise_unprofiled(c, linked);
	case PGO_STATUS_UNTRAINED:
		if (!has_profile)
			return c->units->status != PGO_STATUS_UNTRAINED ||
			       raise_untrained(c, linked);
		return raise_untrained(c, linked) && check_other_main(c, linked);
	default:
		if (linked->has_code &&
		    (!lists_outcomes(linked->unit) || is_unreadable(&linked->unit->profile)))
			c->inventory->totals.lacks_outcomes = true;
		if (is_unreadable(&linked->unit->profile) && linked->has_code)
			return raise_unreadable(c, linked);
		if (has_profile && linked->has_code && !lists_outcomes(linked->unit))
			return raise_unlisted(c, linked);
		return !linked->renamed ||
		       pgo_lost_functions_check_renamed(c->inventory, linked->name,
							linked->renamed->name,
							linked->renamed->weight.value);
	}
}

/* The unit that best shows why nothing has a profile, or NULL. */
static const struct pgo_linked_unit *find_unusable(const struct pgo_linked_units *units)
{
	const struct pgo_linked_unit *found = NULL;

	for (size_t i = 0; i < units->count; i++) {
		const struct pgo_linked_unit *linked = &units->items[i];
		const struct pgo_unit_profile *profile = &linked->unit->profile;

		if (profile->state == PGO_STATE_READ || profile->state == PGO_STATE_NOT_READ ||
		    !linked->has_code)
			continue;
		if (!found || (profile->nearby && !found->unit->profile.nearby))
			found = linked;
	}
	return found;
}

static bool raise_not_applied(struct checking *c)
{
	struct pgo_inventory *inventory = c->inventory;
	const struct pgo_linked_unit *unusable = find_unusable(c->units);

	if (unusable)
		return raise_unusable(inventory, PGO_TAG_PROFILE_NOT_APPLIED, unusable);
	if (inventory->totals.profile_kind == PGO_KIND_NONE)
		return pgo_finding_add(inventory, PGO_TAG_PROFILE_NOT_APPLIED, NULL, NULL,
				       "it was compiled with a block map, but without a profile") &&
		       pgo_finding_advise(inventory, "compile with -fprofile-use");
	return pgo_finding_add(inventory, PGO_TAG_PROFILE_NOT_APPLIED, NULL, NULL,
			       "nothing in it matches the profile") &&
	       pgo_finding_advise(inventory,
				  "either training never ran this program, or the profile "
				  "is of other source: train this program as it is now");
}

/* Whether no archive holds units of two profiles, nor do the loose objects. */
static bool keeps_to_archives(const struct pgo_linked_units *units, bool *ret)
{
	struct pgo_map ids = { 0 }; /* an archive's hash -> the profile of its first unit */
	bool ok = true;

	*ret = true;
	for (size_t i = 0; ok && i < units->count; i++) {
		const char *archive = units->items[i].archive ? units->items[i].archive : "";
		uint64_t id = units->items[i].unit->profile.id;

		if (!id)
			continue;

		const uint64_t *first = pgo_map_insert(&ids, pgo_hash_text(archive), 0, id);

		ok = first;
		*ret &= !first || *first == id;
	}
	pgo_map_deinit(&ids);
	return ok;
}

bool pgo_units_check_mixture(const struct pgo_linked_units *units, struct pgo_inventory *inventory)
{
	bool apart;

	if (inventory->profile_ids.count < 2)
		return true;
	if (!keeps_to_archives(units, &apart))
		return false;

	uint64_t usual = inventory->profile_ids.items[0], previous = usual;

	for (size_t i = 0; i < units->count; i++) {
		const struct pgo_linked_unit *linked = &units->items[i];
		uint64_t id = linked->unit->profile.id;

		if (!id || id == usual || (apart && id == previous))
			continue;
		previous = id;
		if (!pgo_finding_add(inventory, PGO_TAG_MIXED_PROFILES, linked->name, NULL,
				     "it was compiled with the profile " PGO_PROFILE_ID_FORMAT
				     " (%s), and other inputs with " PGO_PROFILE_ID_FORMAT,
				     id, path_of(&linked->unit->profile), usual) ||
		    !pgo_finding_advise(inventory, "%s",
					apart ? "that is sound if each library is trained by itself"
					      : "compile all of them again with one profile"))
			return false;
		if (apart)
			pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	}
	return true;
}

/*
 * GCC's profile is a file for each unit, and of the whole it tells only the largest count. So the
 * units' totals are added up. They are the whole only if this is all of the trained program.
 */
static bool check_training(struct checking *c)
{
	const struct pgo_totals *totals = &c->inventory->totals;
	uint64_t total = 0, gcov_total = 0;
	bool any = false, whole = false;

	for (size_t i = 0; i < c->units->count; i++) {
		const struct pgo_unit_profile *profile = &c->units->items[i].unit->profile;

		if (profile->state != PGO_STATE_READ || c->units->items[i].instrumented ||
		    (c->units->items[i].unit->flags & PGO_UNIT_COVERAGE_ONLY))
			continue;
		any = true;
		whole |= profile->kind != PGO_KIND_GCOV ||
			 (c->units->is_whole_program && c->units->items[i].defines_main);
		total = PGO_MAX(total, PGO_MAX(profile->total, profile->max_count));
		if (profile->kind == PGO_KIND_GCOV)
			gcov_total = pgo_add_sat(gcov_total, profile->total);
	}
	/* Before LLVM 22, the total of a front-end profile leaves out many functions. */
	total = PGO_MAX(total, pgo_add_sat(totals->accepted_weight, totals->discarded_weight));
	total = PGO_MAX(total, gcov_total);
	if (!any || total >= PGO_WEAK_TRAINING_TOTAL)
		return true;
	/* A small part of a sound profile is no sign of anything. */
	if (!whole && !c->units->is_executable)
		return true;
	if (!pgo_finding_add(c->inventory, PGO_TAG_WEAK_TRAINING, NULL, NULL,
			     "the counters of %s add up to only %" PRIu64,
			     whole ? "the whole profile" : "its own code", total))
		return false;
	if (!whole)
		pgo_newest_finding(c->inventory)->severity = PGO_SEVERITY_NOTE;
	return pgo_finding_advise(
		c->inventory, "see that the training run does real work, and does not exit early");
}

bool pgo_units_check(const struct pgo_linked_units *units, bool has_profile,
		     struct pgo_inventory *inventory)
{
	struct checking c = { units, inventory };

	for (size_t i = 0; i < units->count; i++)
		if (!check_unit(&c, &units->items[i], has_profile) ||
		    !check_map(&c, &units->items[i]))
			return false;
	if (!has_profile && units->status == PGO_STATUS_UNPROFILED && !raise_not_applied(&c))
		return false;
	return pgo_units_check_mixture(units, inventory) && check_training(&c);
}

bool pgo_units_check_status(struct pgo_inventory *inventory, const char *instrumentation)
{
	switch (inventory->totals.status) {
	case PGO_STATUS_INSTRUMENTED:
		return pgo_finding_add(inventory, PGO_TAG_INSTRUMENTED_CODE, NULL, NULL, "%s",
				       instrumentation ? instrumentation
						       : PGO_RECORDED_INSTRUMENTATION);
	case PGO_STATUS_UNPROFILED:
		return pgo_inventory_has(inventory, PGO_TAG_PROFILE_NOT_APPLIED) ||
		       (pgo_finding_add(inventory, PGO_TAG_PROFILE_NOT_APPLIED, NULL, NULL,
					"every entry count is 0") &&
			pgo_finding_advise(
				inventory,
				"check that -fprofile-use names a profile of this code"));
	case PGO_STATUS_NO_METADATA:
		return inventory->damaged || (pgo_finding_add(inventory, PGO_TAG_NO_METADATA, NULL,
							      NULL, "no entry counts") &&
					      pgo_finding_advise(inventory, PGO_MAP_ADVICE));
	default:
		return true;
	}
}
