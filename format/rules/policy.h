/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a packager demands of a build. The link and "pgodump check" read the same file. */
#ifndef PGOMETA_RULES_POLICY_H
#define PGOMETA_RULES_POLICY_H

#include "rules/findings.h"
#include "rules/glob_index.h"
#include "rules/requirements.h"

#define PGO_MAX_POLICY_BYTES (256 * 1024)

enum pgo_rule_kind {
	PGO_RULE_PROFILE,
	PGO_RULE_LINK_CHECK,
	PGO_RULE_SHARE,
	PGO_RULE_MATCHED_SHARE,
	PGO_RULE_RAN,
	PGO_RULE_EXECUTIONS,
	PGO_RULE_OVERRIDE,
	PGO_RULE_EXCLUDE
};

struct pgo_rule {
	enum pgo_rule_kind kind;
	const char *setting; /* its name */
	const char *glob;
	double share;		  /* the least that a rule for a share accepts */
	uint64_t executions;	  /* likewise */
	const char *function;	  /* the glob of PGO_RULE_RAN */
	size_t function_rule;	  /* its number among the rules of that kind */
	const char *tag, *reason; /* of an override */
	const char *file;	  /* where it was written, or NULL for an option */
	unsigned line;
	bool used;
};

enum pgo_fail_on {
	PGO_FAIL_ON_UNSET,
	PGO_FAIL_ON_ERROR,
	PGO_FAIL_ON_WARNING,
	PGO_FAIL_ON_NEVER
};

/* PGO_FAIL_ON_UNSET unless `name` is "error", "warning" or "never". */
enum pgo_fail_on pgo_fail_on_named(const char *name);

/* A zeroed policy demands nothing. Of two settings for one value, the later wins. */
struct pgo_policy {
	PGO_VEC(struct pgo_rule) rules;
	struct pgo_glob_index globs; /* of the rules, by the same numbers */
	struct {
		enum pgo_severity value;
		bool given;
	} severities[PGO_TAG_COUNT];
	size_t function_rules; /* how many are of the kind PGO_RULE_RAN */
	enum pgo_fail_on fail_on;
	struct pgo_arena arena;
};

/* Each adds to the policy. Messages give the line, but do not name the file. */
bool pgo_policy_read(struct pgo_policy *policy, const char *path, struct pgo_error *err);
bool pgo_policy_parse(struct pgo_policy *policy, const char *path, struct pgo_bytes text,
		      struct pgo_error *err);
/* Adds a setting that was given as the option --NAME=VALUE. */
bool pgo_policy_set(struct pgo_policy *policy, const char *name, const char *value,
		    struct pgo_error *err);
void pgo_policy_deinit(struct pgo_policy *policy);

/*
 * `ran` has an item for each of the policy's function_rules. Zero it, then call this for the file
 * or for each of its members.
 */
void pgo_policy_find_functions(const struct pgo_policy *policy,
			       const struct pgo_inventory *inventory, enum pgo_ran *ran);

/* The file that a policy is applied to. */
struct pgo_judged {
	const char *path;	 /* in its package, or on disk */
	const char *shown;	 /* as findings name it, such as "app.deb(usr/bin/app)" */
	bool was_linked;	 /* false for an object, and during its link */
	const enum pgo_ran *ran; /* or NULL, if the inventory still has the functions */
};

bool pgo_policy_excludes(struct pgo_policy *policy, const struct pgo_judged *file);

/*
 * Adds a finding for each requirement that the inventory's totals do not meet, sets severities,
 * and turns overridden findings into notes. False if memory ran out.
 */
bool pgo_policy_apply(struct pgo_policy *policy, const struct pgo_judged *file,
		      struct pgo_inventory *inventory);

/* Once every file is judged: adds a finding if the rule should have matched. False likewise. */
bool pgo_policy_audit(struct pgo_policy *policy, const struct pgo_rule *rule,
		      struct pgo_inventory *inventory);

/* What one finding makes of a verdict. PGO_FAIL_ON_NEVER changes the exit status, not this. */
enum pgo_verdict pgo_policy_weigh(enum pgo_fail_on fail_on, const struct pgo_finding *finding);

/* A failure outweighs an unknown, and an unknown a pass. */
static inline enum pgo_verdict pgo_verdict_join(enum pgo_verdict a, enum pgo_verdict b)
{
	return a == PGO_VERDICT_PASS || b == PGO_VERDICT_FAIL ? b : a;
}

#endif
