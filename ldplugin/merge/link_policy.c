/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/link_policy.h"

#include "base/fail.h"

bool merge_link_policy_read(const struct merge_options *options, struct merge_link_policy *ret,
			    struct pgo_error *err)
{
	*ret = (struct merge_link_policy){ options };

	bool ok = !options->policy || pgo_policy_read(&ret->policy, options->policy, err) ||
		  pgo_fail_within(err, "policy %s", options->policy);

	/* A policy with a mistake cannot excuse itself. */
	if (options->fail_on || !ok)
		ret->policy.fail_on = options->fail_on;
	return ok;
}

bool merge_link_policy_apply(struct merge_link_policy *link_policy, const char *output,
			     struct pgo_inventory *inventory)
{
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
	return true;
}
