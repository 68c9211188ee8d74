/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A link's options together with the policy that they name: what turns findings into a verdict. */
#ifndef PGOMETA_MERGE_LINK_POLICY_H
#define PGOMETA_MERGE_LINK_POLICY_H

#include "merge/options.h"

struct merge_link_policy {
	const struct merge_options *options; /* borrowed */
	struct pgo_policy policy;	     /* its fail_on is the one in force */
};

/* Free the result's policy after a failure too; merge_link_policy_never_fails holds even then. */
bool merge_link_policy_read(const struct merge_options *options, struct merge_link_policy *ret,
			    struct pgo_error *err);

/* Whether nothing may fail the link. */
static inline bool merge_link_policy_never_fails(const struct merge_link_policy *link_policy)
{
	return link_policy->policy.fail_on == PGO_FAIL_ON_NEVER;
}

/*
 * Applies the policy, drops what is ignored and sets the verdict. *rejected says whether a finding
 * is severe enough to fail the link; an unknown verdict alone is not. False if memory ran out.
 */
bool merge_link_policy_apply(struct merge_link_policy *link_policy, const char *output,
			     struct pgo_inventory *inventory, bool *rejected);

#endif
