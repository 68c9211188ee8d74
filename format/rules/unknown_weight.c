/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/unknown_weight.h"

#include "rules/findings.h"
#include "rules/lost_functions.h"

/* GCC's profile is a file for each unit, and has no total. */
struct gcov_files {
	bool any;
	bool lacking;		     /* some unit with code has none that could be read */
	uint64_t claimed, unclaimed; /* of those that were read */
	const struct pgo_linked_unit *most_unclaimed;
	uint64_t most_weight;
	/* A function that its unit's file does not list, or NULL. */
	const struct pgo_unit_function *new_function;
};

static void add_gcov_file(struct gcov_files *files, const struct pgo_linked_unit *linked)
{
	const struct pgo_unit *unit = linked->unit;
	uint64_t claimed = 0;

	files->any = true;
	if (unit->profile.state != PGO_STATE_READ) {
		files->lacking |= linked->has_code;
		return;
	}
	for (size_t i = 0; i < unit->functions.count; i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		claimed = pgo_add_sat(claimed, function->weight.value);
		if (!files->new_function && function->outcome == PGO_OUTCOME_ABSENT &&
		    !(function->flags & PGO_UNIT_FUNCTION_WEAK))
			files->new_function = function;
	}

	uint64_t unclaimed = unit->profile.total - PGO_MIN(unit->profile.total, claimed);

	files->claimed = pgo_add_sat(files->claimed, claimed);
	files->unclaimed = pgo_add_sat(files->unclaimed, unclaimed);
	if (unclaimed > files->most_weight) {
		files->most_weight = unclaimed;
		files->most_unclaimed = linked;
	}
}

/* A function that training ran has left its unit. It was deleted, moved, or renamed and edited. */
static bool check_gcov_files(const struct gcov_files *files, struct pgo_inventory *inventory)
{
	struct pgo_totals *totals = &inventory->totals;

	if (!files->most_unclaimed || !pgo_weight_matters(totals, files->unclaimed))
		return true;

	double share = (double)files->unclaimed /
		       ((double)totals->accepted_weight + (double)totals->discarded_weight +
			(double)files->unclaimed);

	totals->unverified_weight = pgo_add_sat(totals->unverified_weight, files->unclaimed);
	if (!files->new_function)
		return pgo_finding_add_doubt(
			inventory, files->most_unclaimed->name, NULL,
			"its profile has weight for a function that it no longer defines",
			PGO_STALE_ADVICE);
	return pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, files->most_unclaimed->name, NULL,
			       "%.1f%% of the weight is for functions that were moved, renamed or "
			       "deleted after training, and %s has no profile",
			       share * 100, files->new_function->name) &&
	       pgo_finding_advise(inventory, PGO_STALE_ADVICE);
}

bool pgo_units_bound_unknown_weight(const struct pgo_linked_units *units, bool unrecorded,
				    const struct pgo_function *new_function,
				    struct pgo_inventory *inventory)
{
	struct pgo_totals *totals = &inventory->totals;
	struct gcov_files files = { 0 };
	uint64_t total = 0; /* of LLVM's profile */
	bool unprofiled = false, renamed = false;

	if (!totals->weighed)
		return true;
	for (size_t i = 0; i < units->count; i++) {
		const struct pgo_linked_unit *linked = &units->items[i];

		unprofiled |= linked->status == PGO_STATUS_UNPROFILED;
		if (linked->unit->profile.kind != PGO_KIND_GCOV)
			total = PGO_MAX(total, linked->unit->profile.total);
		else if (!linked->instrumented)
			add_gcov_file(&files, linked);
	}
	totals->lacks_weights = files.lacking || (files.any && unprofiled);
	if (!check_gcov_files(&files, inventory))
		return false;

	uint64_t claimed = pgo_add_sat(totals->accepted_weight, totals->discarded_weight);

	claimed -= PGO_MIN(claimed, files.claimed);
	if (total <= claimed)
		return true;
	for (size_t i = 0; i < inventory->lost.count; i++)
		renamed |= !inventory->lost.items[i].weight.known;

	bool may_be_renamed = new_function && pgo_weight_matters(totals, total - claimed);

	if (unprofiled || renamed || unrecorded || may_be_renamed)
		totals->unverified_weight = PGO_MAX(totals->unverified_weight, total - claimed);
	return renamed || !may_be_renamed ||
	       pgo_finding_add_doubt(inventory, inventory->inputs.items[new_function->input].name,
				     new_function->name,
				     "the profile lacks it and has weight that no function claims, "
				     "so it may have been renamed",
				     PGO_STALE_ADVICE);
}
