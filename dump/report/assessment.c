/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/assessment.h"

#include <math.h>

#include "support/memory.h"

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

static void conclude(struct assessment *assessment, enum pgo_verdict verdict, bool flawed,
		     const char *headline)
{
	assessment->verdict = verdict;
	assessment->flawed = flawed;
	assessment->headline = headline;
}

static void judge(const struct report_data *report, struct assessment *a)
{
	const struct pgo_inventory *inventory = report->binary->inventory;
	const struct pgo_totals *totals = &inventory->totals;

	if (totals->status == PGO_STATUS_INSTRUMENTED)
		conclude(a, PGO_VERDICT_FAIL, false, "This build holds instrumented code");
	else if (inventory->damaged)
		conclude(a, PGO_VERDICT_FAIL, false, "The PGO metadata cannot be read");
	else if (totals->status == PGO_STATUS_UNPROFILED)
		conclude(a, PGO_VERDICT_FAIL, false, "PGO did not work: no profile was applied");
	else if (totals->verdict == PGO_VERDICT_FAIL || has_finding(inventory, PGO_SEVERITY_ERROR))
		conclude(a, PGO_VERDICT_FAIL, false, "The build failed its PGO checks");
	else if (totals->status == PGO_STATUS_NO_METADATA)
		conclude(a, PGO_VERDICT_UNKNOWN, false,
			 "This file does not say whether PGO worked");
	else if (totals->status == PGO_STATUS_COLD)
		conclude(a, PGO_VERDICT_PASS, true,
			 "The profile was applied, but none of this code ran in training");
	else if (totals->lacking_inputs || totals->status == PGO_STATUS_STALE)
		conclude(a, PGO_VERDICT_PASS, true,
			 "PGO worked in part: some code missed the profile");
	else if (sample_match_is_poor(report->sampling.match))
		conclude(a, PGO_VERDICT_PASS, true,
			 "A profile was applied, but the samples do not match this build");
	else if (fits_poorly(report->accuracy))
		conclude(a, PGO_VERDICT_PASS, true,
			 "The profile was applied, but many counts are off in this run");
	else if (totals->warnings || has_finding(inventory, PGO_SEVERITY_WARNING))
		conclude(a, PGO_VERDICT_PASS, true, "The profile was applied, with warnings");
	else
		conclude(a, PGO_VERDICT_PASS, false,
			 report->accuracy ? "PGO worked: the profile was applied, and fits this run"
					  : "PGO worked: the profile was applied");
}

static int most_urgent_first(const void *left, const void *right)
{
	const struct fix *a = left, *b = right;

	if (a->urgency != b->urgency)
		return PGO_COMPARE(b->urgency, a->urgency);
	return strcmp(a->problem, b->problem);
}

struct assessment assessment_make(const struct report_data *report)
{
	const struct pgo_totals *totals = &report->binary->inventory->totals;
	struct assessment assessment = { .profiled = { NAN, NAN } };

	if (totals->status != PGO_STATUS_NO_METADATA)
		assessment.profiled = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes);
	judge(report, &assessment);
	assessment_collect_fixes(report, &assessment);
	pgo_vec_sort(&assessment.fixes, most_urgent_first);
	assessment.fixes.count = PGO_MIN(assessment.fixes.count, (size_t)MAX_FIXES);
	return assessment;
}

void assessment_deinit(struct assessment *assessment)
{
	pgo_vec_deinit(&assessment->fixes);
	pgo_arena_deinit(&assessment->arena);
}
