/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/link_policy.h"

#include "base/fail.h"

bool merge_link_policy_read(const struct merge_options *options, struct merge_link_policy *ret,
			    struct pgo_error *err)
{
	*ret = (struct merge_link_policy){ options };

	bool ok = !options->policy || pgo_policy_read(&ret->policy, options->policy, err);

	if (!ok)
		pgo_error_prefix(err, "policy %s", options->policy);
	/* A policy with a mistake cannot excuse itself. */
	if (options->fail_on || !ok)
		ret->policy.fail_on = options->fail_on;
	return ok;
}

/* A pass needs evidence: a profile that was judged, and no input out of sight. */
static bool can_pass(const struct pgo_inventory *inventory)
{
	enum pgo_status status = inventory->totals.status;

	return status != PGO_STATUS_NO_METADATA && status != PGO_STATUS_INSTRUMENTED &&
	       status != PGO_STATUS_UNTRAINED &&
	       !pgo_inventory_has(inventory, PGO_TAG_CANNOT_JUDGE);
}

bool merge_link_policy_apply(struct merge_link_policy *link_policy, const char *output,
			     struct pgo_inventory *inventory, bool *rejected)
{
	bool has_evidence = can_pass(inventory);
	struct pgo_totals *totals = &inventory->totals;
	size_t kept = 0;

	if (!pgo_policy_apply(&link_policy->policy, &(struct pgo_judged){ output, output },
			      inventory))
		return false;
	totals->verdict = PGO_VERDICT_PASS;
	for (size_t i = 0; i < inventory->findings.count; i++) {
		struct pgo_finding finding = inventory->findings.items[i];

		/* No finding of a link is a stored one, so its tag is known. */
		if (link_policy->options->ignored[pgo_tag_named(finding.tag)])
			continue;
		inventory->findings.items[kept++] = finding;
		totals->errors += finding.severity == PGO_SEVERITY_ERROR;
		totals->warnings += finding.severity == PGO_SEVERITY_WARNING;
		totals->verdict = pgo_verdict_join(
			totals->verdict, pgo_policy_weigh(link_policy->policy.fail_on, &finding));
	}
	inventory->findings.count = kept;
	*rejected = totals->verdict != PGO_VERDICT_PASS;
	if (!has_evidence)
		totals->verdict = pgo_verdict_join(totals->verdict, PGO_VERDICT_UNKNOWN);
	return true;
}
