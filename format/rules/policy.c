/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Applies a policy to a file's totals and findings. False means that memory ran out. */
#include "rules/policy.h"

#include "rules/glob.h"

static bool fits_file(const char *glob, const struct pgo_judged *file)
{
	if (pgo_glob_fits_path(glob, file->path))
		return true;
	if (!strchr(glob, '('))
		return false;

	/* The glob names the package too, with or without its directory. */
	const char *name = memrchr(file->shown, '/', strcspn(file->shown, "("));

	return pgo_glob_fits_name(glob, file->shown) ||
	       (name && pgo_glob_fits_name(glob, name + 1));
}

/* How many rules may be for the file or for its finding, which may be NULL. */
static size_t find_candidates(struct pgo_policy *policy, const struct pgo_judged *file,
			      const struct pgo_finding *finding)
{
	const char *const names[] = { file->path, file->shown, finding ? finding->input : NULL,
				      finding ? finding->function : NULL };

	pgo_glob_index_search(&policy->globs, names, PGO_LENGTH(names));
	return policy->globs.found.count;
}

/* One of the rules that were found last. They keep the policy's order. */
static struct pgo_rule *candidate(struct pgo_policy *policy, size_t i)
{
	return &policy->rules.items[policy->globs.found.items[i]];
}

bool pgo_policy_excludes(struct pgo_policy *policy, const struct pgo_judged *file)
{
	for (size_t i = 0, count = find_candidates(policy, file, NULL); i < count; i++)
		if (candidate(policy, i)->kind == PGO_RULE_EXCLUDE &&
		    fits_file(candidate(policy, i)->glob, file))
			return true;
	return false;
}

/* The requirements of every rule that matches a file. */
struct demands {
	bool profile, link_check;
	double profiled_share, matched_share;
	uint64_t executions;
	bool functions;
};

static struct demands demands_on(struct pgo_policy *policy, const struct pgo_judged *file)
{
	struct demands demands = { 0 };

	for (size_t i = 0, count = find_candidates(policy, file, NULL); i < count; i++) {
		struct pgo_rule *rule = candidate(policy, i);

		if (rule->kind == PGO_RULE_OVERRIDE || !fits_file(rule->glob, file) ||
		    (rule->kind == PGO_RULE_LINK_CHECK && !file->was_linked))
			continue;
		rule->used = true;
		demands.profile |= rule->kind == PGO_RULE_PROFILE;
		demands.link_check |= rule->kind == PGO_RULE_LINK_CHECK;
		demands.functions |= rule->kind == PGO_RULE_RAN;
		demands.executions = PGO_MAX(demands.executions, rule->executions);
		if (rule->kind == PGO_RULE_SHARE)
			demands.profiled_share = PGO_MAX(demands.profiled_share, rule->share);
		if (rule->kind == PGO_RULE_MATCHED_SHARE)
			demands.matched_share = PGO_MAX(demands.matched_share, rule->share);
	}
	return demands;
}

void pgo_policy_find_functions(const struct pgo_policy *policy,
			       const struct pgo_inventory *inventory, enum pgo_ran *ran)
{
	for (size_t i = 0; policy->function_rules && i < policy->rules.count; i++) {
		const struct pgo_rule *rule = &policy->rules.items[i];

		if (rule->kind != PGO_RULE_RAN)
			continue;

		enum pgo_ran found = pgo_require_find_ran(inventory, rule->function);

		ran[rule->function_rule] = PGO_MAX(ran[rule->function_rule], found);
	}
}

static bool require_functions(struct pgo_policy *policy, const struct pgo_judged *file,
			      struct pgo_inventory *inventory)
{
	for (size_t i = 0, count = find_candidates(policy, file, NULL); i < count; i++) {
		const struct pgo_rule *rule = candidate(policy, i);

		if (rule->kind == PGO_RULE_RAN && fits_file(rule->glob, file) &&
		    !pgo_require_ran(inventory, rule->function,
				     file->ran ? file->ran[rule->function_rule]
					       : pgo_require_find_ran(inventory, rule->function)))
			return false;
	}
	return true;
}

static bool require_counts(struct pgo_policy *policy, const struct pgo_judged *file,
			   const struct demands *demands, struct pgo_inventory *inventory)
{
	return (demands->profiled_share == 0 ||
		pgo_require_profiled_share(inventory, demands->profiled_share)) &&
	       (demands->matched_share == 0 ||
		pgo_require_matched_share(inventory, demands->matched_share)) &&
	       (!demands->executions || pgo_require_executions(inventory, demands->executions)) &&
	       (!demands->functions || require_functions(policy, file, inventory));
}

static bool denies_profile(const struct pgo_finding *finding, enum pgo_status status)
{
	return (status == PGO_STATUS_UNTRAINED && pgo_finding_is(finding, PGO_TAG_UNTRAINED)) ||
	       pgo_finding_is(finding, PGO_TAG_PROFILE_NOT_APPLIED) ||
	       pgo_finding_is(finding, PGO_TAG_NO_METADATA) ||
	       pgo_finding_is(finding, PGO_TAG_INSTRUMENTED_CODE);
}

static void set_severity(const struct pgo_policy *policy, struct pgo_finding *finding)
{
	enum pgo_tag tag = pgo_tag_named(finding->tag);

	if (tag < PGO_TAG_COUNT && policy->severities[tag].given)
		finding->severity = policy->severities[tag].value;
}

static bool fits_finding(const struct pgo_rule *rule, const struct pgo_judged *file,
			 const struct pgo_finding *finding)
{
	return rule->kind == PGO_RULE_OVERRIDE && strcmp(rule->tag, finding->tag) == 0 &&
	       (fits_file(rule->glob, file) ||
		(finding->input && pgo_glob_fits_input(rule->glob, finding->input)) ||
		(finding->function && pgo_glob_fits_name(rule->glob, finding->function)));
}

static bool apply_overrides(struct pgo_policy *policy, const struct pgo_judged *file,
			    struct pgo_arena *arena, struct pgo_finding *finding)
{
	static const char mark[] = " (overridden: ";

	for (size_t i = 0, count = find_candidates(policy, file, finding); i < count; i++) {
		struct pgo_rule *rule = candidate(policy, i);

		if (!fits_finding(rule, file, finding))
			continue;
		rule->used = true;
		finding->severity = PGO_SEVERITY_NOTE;
		if (strstr(finding->message, mark))
			continue;

		const char *message =
			pgo_arena_printf(arena, "%s%s%s)", finding->message, mark, rule->reason);
		const char *problem =
			pgo_arena_printf(arena, "%s%s%s)", finding->problem, mark, rule->reason);

		if (!message || !problem)
			return false;
		finding->message = message;
		finding->problem = problem;
	}
	return true;
}

static bool grade(struct pgo_policy *policy, const struct pgo_judged *file, bool needs_profile,
		  struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < inventory->findings.count; i++) {
		struct pgo_finding *finding = &inventory->findings.items[i];

		set_severity(policy, finding);
		if (needs_profile && denies_profile(finding, inventory->totals.status))
			finding->severity = PGO_SEVERITY_ERROR;
		if (!apply_overrides(policy, file, &inventory->arena, finding))
			return false;
	}
	return true;
}

bool pgo_policy_apply(struct pgo_policy *policy, const struct pgo_judged *file,
		      struct pgo_inventory *inventory)
{
	struct demands demands = demands_on(policy, file);
	/* A training link has no profile yet, and a shipped one already has its finding. */
	bool training = inventory->totals.status == PGO_STATUS_INSTRUMENTED;

	return (!demands.profile || pgo_require_profile(inventory)) &&
	       (!demands.link_check || pgo_require_link_check(inventory)) &&
	       (training || require_counts(policy, file, &demands, inventory)) &&
	       grade(policy, file, demands.profile || demands.profiled_share > 0, inventory);
}

bool pgo_policy_audit(struct pgo_policy *policy, const struct pgo_rule *rule,
		      struct pgo_inventory *inventory)
{
	if (rule->used || rule->kind == PGO_RULE_EXCLUDE)
		return true;

	const char *place =
		rule->file ? pgo_arena_printf(&inventory->arena, "line %u: ", rule->line) : "--";
	bool ok = place;

	if (ok && rule->kind == PGO_RULE_OVERRIDE)
		ok = pgo_finding_add(inventory, PGO_TAG_UNUSED_OVERRIDE, NULL, NULL,
				     "%soverride of %s for '%s' matches no finding", place,
				     rule->tag, rule->glob);
	else if (ok)
		ok = pgo_finding_add(inventory, PGO_TAG_CANNOT_JUDGE, NULL, NULL,
				     "%s%s '%s' matches no %sELF file", place, rule->setting,
				     rule->glob,
				     rule->kind == PGO_RULE_LINK_CHECK ? "linked " : "");
	if (ok)
		set_severity(policy, pgo_newest_finding(inventory));
	return ok;
}

enum pgo_verdict pgo_policy_weigh(enum pgo_fail_on fail_on, const struct pgo_finding *finding)
{
	if (finding->severity <
	    (fail_on == PGO_FAIL_ON_WARNING ? PGO_SEVERITY_WARNING : PGO_SEVERITY_ERROR))
		return PGO_VERDICT_PASS;
	if (pgo_finding_is(finding, PGO_TAG_CANNOT_JUDGE) ||
	    (pgo_finding_is(finding, PGO_TAG_NO_METADATA) &&
	     finding->severity == PGO_SEVERITY_ERROR))
		return PGO_VERDICT_UNKNOWN;
	return PGO_VERDICT_FAIL;
}
