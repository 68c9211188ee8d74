/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A link's options together with the policy that they name: what turns findings into a verdict. */
#ifndef PGOMETA_MERGE_TERMS_H
#define PGOMETA_MERGE_TERMS_H

#include "merge/options.h"

struct merge_terms {
	const struct merge_options *options; /* borrowed */
	struct pgo_policy policy;	     /* its fail_on is the one in force */
};

/* Free the result's policy after a failure too; merge_terms_are_lenient holds even then. */
bool merge_terms_read(const struct merge_options *options, struct merge_terms *ret,
		      struct pgo_error *err);

/* Whether nothing may fail the link. */
static inline bool merge_terms_are_lenient(const struct merge_terms *terms)
{
	return terms->policy.fail_on == PGO_FAIL_ON_NEVER;
}

/* Applies the policy, drops what is ignored and sets the verdict. False if memory ran out. */
bool merge_terms_apply(struct merge_terms *terms, const char *output,
		       struct pgo_inventory *inventory);

#endif
