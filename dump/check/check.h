/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder judges the files that are about to be released. walk.h finds them in directories and
 * packages, collect.h reduces each to a record in a struct check_inputs, and check.c, the place to
 * start reading, applies a policy to those.
 */
#ifndef PGOMETA_CHECK_CHECK_H
#define PGOMETA_CHECK_CHECK_H

#include "binary/build_evidence.h"
#include "check/check_inputs.h"
#include "rules/policy.h"

struct placed_finding {
	const char *path; /* down to the member of a static archive */
	struct pgo_finding finding;
	enum pgo_verdict verdict; /* what it alone would give */
	bool is_notable; /* a note that changes what a pass means, so text shows it unasked */
};

/* The findings on one file, or on the policy or the run as a whole. */
struct check_case {
	const char *path;
	const struct checked_file *file;  /* or NULL */
	const struct checked_file *debug; /* the debug file that spoke for it, or NULL */
	const char *disk_path;		  /* of the file, its package or the policy; or NULL */
	unsigned line;			  /* in the policy, or 0 */
	struct pgo_totals totals;
	const struct weights *weights; /* NULL for the policy */
	struct build_evidence evidence;
	enum pgo_verdict verdict;
	size_t first_finding, finding_count;
};

/* Borrows from the inputs. */
struct check_report {
	struct check_inputs *inputs;
	enum pgo_verdict verdict;
	bool has_unknown; /* even if a failure outweighs it */
	size_t file_count;
	size_t counts[PGO_SEVERITY_ERROR + 1];
	PGO_VEC(struct check_case) cases;
	PGO_VEC(struct placed_finding) findings;
	struct pgo_inventory scratch; /* its arena holds the messages made here */
};

struct check_report check_apply_policy(struct check_inputs *inputs, struct pgo_policy *policy);
void check_report_deinit(struct check_report *report);

#endif
