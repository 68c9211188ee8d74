/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_outcomes.h"

enum pgo_step clang_outcomes_find_static(const struct clang_evidence *evidence, const char *name,
					 struct pgo_profdata_entry *ret, struct pgo_error *err)
{
	size_t prefix = strlen(evidence->static_prefix), length = prefix + 1 + strlen(name);
	char *key = malloc(length + 1);
	enum pgo_step step = PGO_STEP_END;

	if (!key) {
		pgo_fail_nomem(err);
		return PGO_STEP_ERROR;
	}
	memcpy(key, evidence->static_prefix, prefix);
	memcpy(key + prefix + 1, name, length - prefix);
	/* Front-end profiles, and others before LLVM 18, have the second separator. */
	for (const char *separator = ";:"; *separator && step == PGO_STEP_END; separator++) {
		key[prefix] = *separator;
		step = pgo_profdata_find(evidence->profile, key, length, ret, err);
	}
	free(key);
	return step;
}

unsigned clang_outcomes_linkage(unsigned definition)
{
	return (definition & DEFINITION_LOCAL ? PGO_UNIT_FUNCTION_LOCAL : 0) |
	       (definition & DEFINITION_WEAK ? PGO_UNIT_FUNCTION_WEAK : 0);
}
