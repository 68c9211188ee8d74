/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/conclude.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "merge/append.h"
#include "merge/tell.h"

/* While it is judged, the output has this after its name. */
#define ASIDE_SUFFIX ".pgometa-tmp"

enum outcome {
	ACCEPTED,
	REJECTED,
	UNCHECKED /* for the reason in *err */
};

/* The options, with the policy that they name. */
struct terms {
	const struct merge_options *options;
	struct pgo_policy policy; /* its fail_on is the one in force */
};

static bool read_terms(struct terms *terms, struct pgo_error *err)
{
	const char *path = terms->options->policy;
	bool ok = !path || pgo_policy_read(&terms->policy, path, err) ||
		  pgo_fail_within(err, "policy %s", path);

	/* A policy with a mistake cannot excuse itself. */
	if (terms->options->fail_on || !ok)
		terms->policy.fail_on = terms->options->fail_on;
	return ok;
}

static bool is_lenient(const struct terms *terms)
{
	return terms->policy.fail_on == PGO_FAIL_ON_NEVER;
}

static bool apply_terms(struct pgo_inventory *inventory, struct terms *terms, const char *output)
{
	struct pgo_totals *totals = &inventory->totals;
	struct pgo_judged file = { output, output };
	size_t kept = 0;

	if (!pgo_policy_excludes(&terms->policy, &file) &&
	    !pgo_policy_apply(&terms->policy, &file, inventory))
		return false;
	totals->verdict = PGO_VERDICT_PASS;
	for (size_t i = 0; i < inventory->findings.count; i++) {
		struct pgo_finding finding = inventory->findings.items[i];

		if (terms->options->ignored[pgo_tag_find(finding.tag) - pgo_tag_at(0)])
			continue;
		inventory->findings.items[kept++] = finding;
		totals->errors += finding.severity == PGO_SEVERITY_ERROR;
		totals->warnings += finding.severity == PGO_SEVERITY_WARNING;
		totals->verdict = pgo_verdict_join(
			totals->verdict, pgo_policy_weigh(terms->policy.fail_on, &finding));
	}
	inventory->findings.count = kept;
	return true;
}

/* `output` is the name to show, and `path` where the file is now. */
static enum outcome judge(struct merge *merge, struct terms *terms, const char *output,
			  const char *path, struct pgo_object *obj, struct pgo_error *err)
{
	const struct merge_options *options = terms->options;
	struct pgo_inventory *inventory =
		merge || pgo_fail_nomem(err) ? merge_judge(merge, obj, err) : NULL;

	if (!inventory || !(apply_terms(inventory, terms, output) || pgo_fail_nomem(err)))
		return UNCHECKED;
	merge_tell_findings(output, inventory, options->verbose);
	if (options->report && !merge_write_report(options->report, output, inventory, err))
		return UNCHECKED;
	if (inventory->totals.verdict != PGO_VERDICT_PASS && !is_lenient(terms))
		return REJECTED;
	return merge_append(path, obj, inventory, err) ? ACCEPTED : UNCHECKED;
}

/*
 * Moves the file aside meanwhile, so that a kill leaves nothing that make would take as finished.
 * Where it cannot be moved, merge_append still keeps it whole.
 */
static enum outcome judge_aside(struct merge *merge, struct terms *terms, const char *output,
				struct pgo_object *obj, struct pgo_error *err)
{
	char aside[PATH_MAX];
	bool moved =
		(size_t)snprintf(aside, sizeof(aside), "%s" ASIDE_SUFFIX, output) < sizeof(aside) &&
		rename(output, aside) == 0;
	enum outcome outcome = judge(merge, terms, output, moved ? aside : output, obj, err);
	bool keep = outcome == ACCEPTED || is_lenient(terms);

	if (moved && keep && rename(aside, output) != 0) {
		pgo_fail_errno(err, "cannot move it back from its temporary name");
		merge_tell(PGO_SEVERITY_ERROR, output, err->message);
		keep = false;
		outcome = REJECTED;
	}
	if (moved && !keep)
		unlink(aside);
	return outcome;
}

/* An interrupt waits until the file is back in its place; a write past a size limit just fails. */
static enum outcome judge_undisturbed(struct merge *merge, struct terms *terms, const char *output,
				      struct pgo_object *obj, struct pgo_error *err)
{
	static const int deferred[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE };
	struct sigaction ignore = { .sa_handler = SIG_IGN }, action;
	sigset_t blocked, mask;

	sigemptyset(&blocked);
	for (size_t i = 0; i < PGO_LENGTH(deferred); i++)
		sigaddset(&blocked, deferred[i]);
	pthread_sigmask(SIG_BLOCK, &blocked, &mask);
	sigaction(SIGXFSZ, &ignore, &action);

	enum outcome outcome = judge_aside(merge, terms, output, obj, err);

	sigaction(SIGXFSZ, &action, NULL);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return outcome;
}

static enum outcome open_and_judge(struct merge *merge, struct terms *terms, const char *output,
				   struct pgo_error *err)
{
	struct pgo_object *obj = pgo_object_open(output, err);
	enum outcome outcome = ACCEPTED;

	/* As with --oformat=binary. */
	if (!obj)
		return err->fault == PGO_E_FORMAT ? ACCEPTED : UNCHECKED;
	if (!obj->section_names)
		merge_tell(PGO_SEVERITY_WARNING, output, "not checked: it has no section headers");
	else if (!pgo_object_is_relocatable(obj))
		outcome = judge_undisturbed(merge, terms, output, obj, err);
	pgo_object_destroy(obj);
	return outcome;
}

bool merge_conclude(struct merge *merge, const struct merge_options *options, const char *output)
{
	struct pgo_error err;
	struct stat status;

	if (stat(output, &status) != 0 || !S_ISREG(status.st_mode))
		return true;

	struct terms terms = { options };
	enum outcome outcome =
		read_terms(&terms, &err) ? open_and_judge(merge, &terms, output, &err) : UNCHECKED;
	bool lenient = is_lenient(&terms);

	pgo_policy_free(&terms.policy);
	if (outcome == UNCHECKED)
		merge_tell(lenient ? PGO_SEVERITY_WARNING : PGO_SEVERITY_ERROR, output,
			   err.message);
	if (outcome == ACCEPTED || (outcome == UNCHECKED && lenient))
		return true;
	unlink(output);
	return false;
}
