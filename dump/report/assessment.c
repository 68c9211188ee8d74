/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/assessment.h"

#include <math.h>

#include "rules/findings.h"
#include "rules/lost_functions.h"

/* Below this block overlap, beyond sampling noise, the headline says that the counts are off. */
static const double fair_overlap = 0.8;

static bool has_finding(const struct pgo_inventory *inventory, enum pgo_severity severity)
{
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (inventory->findings.items[i].severity == severity)
			return true;
	return false;
}

static bool fits_poorly(const struct accuracy *accuracy)
{
	if (!accuracy)
		return false;

	double overlap = accuracy->metrics[METRIC_BLOCK_OVERLAP];

	/* It is undefined if nothing that ran has a count. */
	return isnan(overlap) ||
	       overlap < fair_overlap * fmin(accuracy->noise_floor[METRIC_BLOCK_OVERLAP], 1);
}

/* Whether the link saw the compiler accept all but a negligible part of the profile's weight. */
static bool is_shown_by_weights(const struct pgo_totals *totals)
{
	double unverified = pgo_weight_share(totals, pgo_known(totals->unverified_weight));

	return 100 * (1 - pgo_matched_share(totals) + unverified) < PGO_STALE_WEIGHT_PERCENT;
}

/* NULL if there is no way. */
static const char *how_to_learn_more(const struct report_data *report)
{
	if (!report_data_is_sampled(report))
		return report->binary->inventory->totals.weighed
			       ? "To learn whether the rest of the weight was applied, build every "
				 "object with pgometa-cc."
			       : "To learn whether any hot function lost its profile, build with "
				 "pgometa-cc or give --profile=FILE.";
	if (!report->sampling.profile)
		return "To learn how much of the profile matches this build, give it with "
		       "--samples=PROFILE.";
	return report->accuracy ? NULL
				: "To learn whether the counts are right, give a trace from "
				  "\"pgodump record\".";
}

/* Sets the verdict and the headline, unless a profile was applied and no check failed. */
static bool find_failure(const struct pgo_inventory *inventory, struct assessment *a)
{
	const struct pgo_totals *totals = &inventory->totals;

	a->verdict = PGO_VERDICT_FAIL;
	if (totals->status == PGO_STATUS_INSTRUMENTED)
		a->headline = "This build contains instrumented code";
	else if (inventory->damaged)
		a->headline = "The PGO metadata cannot be read";
	else if (totals->status == PGO_STATUS_UNPROFILED)
		a->headline = "PGO did not work: no profile was applied";
	else if (totals->verdict == PGO_VERDICT_FAIL || has_finding(inventory, PGO_SEVERITY_ERROR))
		a->headline = "The build failed its PGO checks";
	if (a->headline)
		return true;
	a->verdict = PGO_VERDICT_UNKNOWN;
	if (totals->status == PGO_STATUS_NO_METADATA)
		a->headline = "This file does not say whether PGO worked";
	else if (totals->status == PGO_STATUS_UNTRAINED)
		a->headline = "The profile has no record of this code";
	else if (inventory->source != PGO_SOURCE_MAP && totals->verdict == PGO_VERDICT_UNKNOWN)
		a->headline = "Part of this build could not be judged";
	return a->headline;
}

static const char *find_flaw(const struct report_data *report)
{
	const struct pgo_inventory *inventory = report->binary->inventory;
	const struct pgo_totals *totals = &inventory->totals;

	if (totals->status == PGO_STATUS_STALE)
		return "Part of the profile was lost";
	if (totals->lacking_inputs)
		return "The profile reached only part of the code";
	if (totals->status == PGO_STATUS_COLD)
		return "The profile was applied, but none of this code ran in training";
	if (pgo_inventory_has(inventory, PGO_TAG_WEAK_TRAINING))
		return "A profile was applied, but training ran very little of this code";
	if (sample_match_is_poor(report->sampling.match))
		return "A profile was applied, but the samples do not match this build";
	if (fits_poorly(report->accuracy))
		return "A profile was applied, but many counts are off in this run";
	if (totals->warnings || has_finding(inventory, PGO_SEVERITY_WARNING))
		return "A profile was applied, with warnings";
	return NULL;
}

/* A trace is no proof: it can fit well although a function that was inlined lost its profile. */
static void judge_applied_profile(const struct report_data *report, struct assessment *a)
{
	const struct pgo_totals *totals = &report->binary->inventory->totals;
	bool fits = report->heat.traced;

	a->verdict = PGO_VERDICT_PASS;
	a->headline = find_flaw(report);
	a->flawed = a->headline;
	a->confirmed = !a->flawed && is_shown_by_weights(totals);
	if (!a->confirmed && (!a->flawed || !totals->weighed))
		a->next_step = how_to_learn_more(report);
	if (a->confirmed)
		a->headline = fits ? "PGO worked: the profile was applied, and fits this run"
				   : "PGO worked: the profile was applied";
	else if (!a->flawed)
		a->headline = fits ? "A profile was applied, and its counts fit this run"
				   : "A profile was applied, but how much of it is not known";
}

struct assessment assessment_make(const struct report_data *report)
{
	const struct pgo_totals *totals = &report->binary->inventory->totals;
	struct assessment assessment = { .profiled = { NAN, NAN } };

	if (totals->status != PGO_STATUS_NO_METADATA)
		assessment.profiled = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes);
	if (!find_failure(report->binary->inventory, &assessment))
		judge_applied_profile(report, &assessment);
	assessment.fixes = fixes_find(report);
	return assessment;
}

void assessment_deinit(struct assessment *assessment)
{
	fixes_deinit(&assessment->fixes);
}
