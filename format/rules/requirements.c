/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/requirements.h"

#include <inttypes.h>
#include <math.h>

#include "producers/recorded.h"
#include "rules/glob.h"

/* A link under the same policy has stored the same finding. */
PGO_PRINTF(4, 5)
static bool add_once(struct pgo_inventory *inventory, enum pgo_tag tag, const char *advice,
		     const char *format, ...)
{
	size_t count = inventory->findings.count;
	va_list args;

	va_start(args, format);

	bool ok = pgo_finding_vadd(inventory, tag, NULL, NULL, format, args);

	va_end(args);
	if (!ok || !pgo_finding_advise(inventory, "%s", advice))
		return false;
	for (size_t i = 0; i < count; i++) {
		struct pgo_finding *findings = inventory->findings.items;

		if (pgo_finding_is(&findings[i], tag) &&
		    pgo_starts_with(findings[i].message, findings[count].problem)) {
			findings[i] = findings[count];
			inventory->findings.count = count;
			break;
		}
	}
	return true;
}

bool pgo_require_link_check(struct pgo_inventory *inventory)
{
	if (inventory->totals.verdict == PGO_VERDICT_FAIL)
		return add_once(inventory, PGO_TAG_LINK_CHECK_FAILED,
				"cure its findings, and link again",
				"a pass is required, and the link recorded a failure");
	/* Only a link through pgometa counts the inputs. */
	return inventory->totals.verdict == PGO_VERDICT_PASS ||
	       add_once(inventory, PGO_TAG_CANNOT_JUDGE,
			inventory->totals.inputs
				? "its link's verdict is unknown, and \"pgodump -x\" shows why"
				: "link it with pgometa-cc, pgometa-link or the plugin",
			"a pass of the link-time check is required, and the file records none");
}

/* Rounded down, so that a share that falls short never reads as the one required. */
static double percent(double share)
{
	return (double)(unsigned)(share * 1000) / 10;
}

bool pgo_require_profiled_share(struct pgo_inventory *inventory, double least)
{
	const struct pgo_totals *totals = &inventory->totals;
	struct pgo_share share = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes);

	if (totals->status == PGO_STATUS_NO_METADATA || isnan(share.least))
		return add_once(inventory, PGO_TAG_CANNOT_JUDGE, "build it with pgometa-cc",
				"%g%% of the code must have a profile, and there are no entry "
				"counts to tell by",
				least * 100);
	if (share.most < least)
		return add_once(inventory, PGO_TAG_LOW_PROFILE_SHARE,
				"compile every object with the profile, and include it in training",
				"%s%.1f%% of the code has a profile, and %g%% is required",
				share.most > share.least ? "at most " : "", percent(share.most),
				least * 100);
	return share.least >= least ||
	       add_once(inventory, PGO_TAG_CANNOT_JUDGE,
			"only a link through pgometa tells cold code from code without one",
			"%g%% of the code must have a profile, and between %.1f%% and %.1f%% has",
			least * 100, percent(share.least), percent(share.most));
}

/* The rules for a file usually have said why there is none; the caller makes that an error. */
bool pgo_require_profile(struct pgo_inventory *inventory)
{
	enum pgo_status status = inventory->totals.status;
	enum pgo_tag tag = PGO_TAG_NO_METADATA;

	if (status == PGO_STATUS_UNPROFILED)
		tag = PGO_TAG_PROFILE_NOT_APPLIED;
	else if (status == PGO_STATUS_UNTRAINED)
		tag = PGO_TAG_UNTRAINED;
	else if (status != PGO_STATUS_NO_METADATA)
		return true;
	return pgo_inventory_has(inventory, tag) ||
	       pgo_finding_add(inventory, tag, NULL, NULL,
			       "a profile is required, and no entry count shows one");
}

bool pgo_require_matched_share(struct pgo_inventory *inventory, double least)
{
	const struct pgo_totals *totals = &inventory->totals;
	double accepted = (double)totals->accepted_weight,
	       unverified = (double)totals->unverified_weight;
	double all = accepted + unverified + (double)totals->discarded_weight;

	if (!totals->weighed)
		return add_once(
			inventory, PGO_TAG_CANNOT_JUDGE,
			"compile with pgometa-cc, or name the profile with the option profile",
			"%g%% of the profile's weight must be accepted, and the weights are not "
			"known",
			least * 100);
	if (totals->lacks_weights)
		return add_once(inventory, PGO_TAG_CANNOT_JUDGE, "give every input its profile",
				"%g%% of the profile's weight must be accepted, and that of an "
				"input without a usable .gcda file is not known",
				least * 100);
	/* Code that is in the profile and never ran has lost nothing. */
	if (all == 0)
		return totals->status == PGO_STATUS_COLD ||
		       add_once(inventory, PGO_TAG_CANNOT_JUDGE, "make training run this code",
				"%g%% of the profile's weight must be accepted, and none of it is "
				"for this file",
				least * 100);
	if ((accepted + unverified) / all < least)
		return add_once(
			inventory, PGO_TAG_LOW_MATCHED_SHARE, PGO_STALE_ADVICE,
			"%s%.1f%% of the profile's weight was accepted, and %g%% is required",
			unverified > 0 ? "at most " : "", percent((accepted + unverified) / all),
			least * 100);
	return accepted / all >= least ||
	       add_once(inventory, PGO_TAG_CANNOT_JUDGE,
			"train on the current source, and compile all of it with pgometa-cc",
			"%g%% of the profile's weight must be accepted, and between %.1f%% and "
			"%.1f%% was",
			least * 100, percent(accepted / all),
			percent((accepted + unverified) / all));
}

bool pgo_require_executions(struct pgo_inventory *inventory, uint64_t least)
{
	struct pgo_count executions = inventory->totals.executions;

	if (!executions.known)
		return add_once(inventory, PGO_TAG_CANNOT_JUDGE, "build it with pgometa-cc",
				"training must have run %" PRIu64
				" blocks, and there are no counts to tell by",
				least);
	return executions.value >= least ||
	       add_once(inventory, PGO_TAG_FEW_EXECUTIONS,
			"see that the training run does all its work",
			"training ran %" PRIu64 " blocks, and %" PRIu64 " are required",
			executions.value, least);
}

/* A clone, or a name that LTO changed, stands for the function that it came from. */
static bool fits_function(const char *glob, const char *name)
{
	size_t length = strlen(glob);

	return pgo_glob_fits_name(glob, name) ||
	       (strncmp(glob, name, length) == 0 && name[length] == '.');
}

/* Only unit records know of a function that was inlined everywhere. */
static bool knows_inlined(const struct pgo_inventory *inventory)
{
	return inventory->totals.weighed && pgo_weights_are_recorded(inventory) &&
	       !inventory->totals.lacks_outcomes;
}

static enum pgo_ran ran_of(const struct pgo_inventory *inventory,
			   const struct pgo_function *function)
{
	switch (function->outcome) {
	case PGO_OUTCOME_RAN:
		return PGO_RAN_YES;
	case PGO_OUTCOME_NEVER_RAN:
		/* Inlining all of a function's calls also leaves it an entry count of 0. */
		return pgo_function_is_recorded(inventory, function) ? PGO_RAN_NEVER
								     : PGO_RAN_UNKNOWN;
	case PGO_OUTCOME_UNKNOWN:
		return PGO_RAN_UNKNOWN;
	default:
		return PGO_RAN_NO_PROFILE;
	}
}

enum pgo_ran pgo_require_find_ran(const struct pgo_inventory *inventory, const char *glob)
{
	bool listed = inventory->source != PGO_SOURCE_NOTE &&
		      (inventory->functions.count || inventory->totals.weighed);
	enum pgo_ran ran = PGO_RAN_UNLISTED;
	bool nameless = false;

	if (!listed)
		return ran;
	for (size_t i = 0; i < inventory->inlined.count; i++)
		if (fits_function(glob, inventory->inlined.items[i]))
			return PGO_RAN_YES;
	for (size_t i = 0; i < inventory->lost.count; i++)
		if (fits_function(glob, inventory->lost.items[i].name))
			ran = PGO_RAN_NO_PROFILE;
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (function->flags & PGO_FUNCTION_DEAD)
			continue;
		if (!function->name)
			nameless |= function->outcome == PGO_OUTCOME_RAN;
		else if (fits_function(glob, function->name))
			ran = PGO_MAX(ran, ran_of(inventory, function));
	}
	if (ran != PGO_RAN_UNLISTED)
		return ran;
	return nameless || !knows_inlined(inventory) ? PGO_RAN_UNKNOWN : PGO_RAN_NO_MATCH;
}

bool pgo_require_ran(struct pgo_inventory *inventory, const char *glob, enum pgo_ran ran)
{
	switch (ran) {
	case PGO_RAN_YES:
		return true;
	case PGO_RAN_NO_MATCH:
		return add_once(inventory, PGO_TAG_FUNCTION_NOT_RUN,
				"make training run it, or correct the name",
				"'%s' must have run in training, and matches no function that did",
				glob);
	case PGO_RAN_NO_PROFILE:
		return add_once(inventory, PGO_TAG_FUNCTION_NOT_RUN, PGO_STALE_ADVICE,
				"'%s' must have run in training, and has no profile", glob);
	case PGO_RAN_NEVER:
		return add_once(inventory, PGO_TAG_FUNCTION_NOT_RUN, "make training run it",
				"'%s' must have run in training, and its count is 0", glob);
	case PGO_RAN_UNKNOWN:
		return add_once(
			inventory, PGO_TAG_CANNOT_JUDGE,
			"build it with pgometa-cc, which records inlined functions too",
			"'%s' must have run in training, and the file does not show whether it did",
			glob);
	default:
		return add_once(
			inventory, PGO_TAG_CANNOT_JUDGE,
			"build it with pgometa-cc, and give the debug file of a stripped file",
			"'%s' must have run in training, and the file does not list its functions",
			glob);
	}
}
