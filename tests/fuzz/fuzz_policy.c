/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A policy file, and its application to a file with findings. */
#include "fuzz.h"
#include "rules/policy.h"

static void apply(struct pgo_policy *policy, enum pgo_status status)
{
	struct pgo_judged file = { "usr/bin/app", "out/app.deb(usr/bin/app)", true };
	struct pgo_inventory inventory = { .totals = { .status = status,
						       .coverage.bytes = { 10, 20, 30, 40 } } };

	pgo_finding_add(&inventory, PGO_TAG_STALE_PROFILE, "lib/libz.a(inflate.o)", "f", "stale");
	if (!pgo_policy_excludes(policy, &file))
		pgo_policy_apply(policy, &file, &inventory);
	for (size_t i = 0; i < policy->rules.count; i++)
		pgo_policy_audit(policy, &policy->rules.items[i], &inventory);
	for (size_t i = 0; i < inventory.findings.count; i++)
		pgo_finding_write_text(discarded_output(), file.shown,
				       &inventory.findings.items[i]);
	pgo_inventory_deinit(&inventory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_policy policy = { 0 };
	struct pgo_error err;

	if (pgo_policy_parse(&policy, "policy", (struct pgo_bytes){ data, size }, &err))
		apply(&policy, size % (PGO_STATUS_INSTRUMENTED + 1));
	pgo_policy_deinit(&policy);
	return 0;
}
