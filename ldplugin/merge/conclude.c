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

static void apply_options(struct pgo_inventory *inventory, const struct merge_options *options)
{
	struct pgo_totals *totals = &inventory->totals;
	size_t kept = 0;

	for (size_t i = 0; i < inventory->findings.count; i++) {
		struct pgo_finding finding = inventory->findings.items[i];

		if (options->ignored[pgo_tag_find(finding.tag) - pgo_tag_at(0)])
			continue;
		inventory->findings.items[kept++] = finding;
		totals->errors += finding.severity == PGO_SEVERITY_ERROR;
		totals->warnings += finding.severity == PGO_SEVERITY_WARNING;
	}
	inventory->findings.count = kept;

	bool fails =
		totals->errors || (totals->warnings && options->fail_on == MERGE_FAIL_ON_WARNING);

	totals->verdict = fails ? PGO_VERDICT_FAIL : PGO_VERDICT_PASS;
}

/* `output` is the name to show, and `path` where the file is now. */
static enum outcome judge(struct merge *merge, const struct merge_options *options,
			  const char *output, const char *path, struct pgo_object *obj,
			  struct pgo_error *err)
{
	struct pgo_inventory *inventory =
		merge || pgo_fail_nomem(err) ? merge_judge(merge, obj, err) : NULL;

	if (!inventory)
		return UNCHECKED;
	apply_options(inventory, options);
	merge_tell_findings(output, inventory, options->verbose);
	if (options->report && !merge_write_report(options->report, output, inventory, err))
		return UNCHECKED;
	if (inventory->totals.verdict == PGO_VERDICT_FAIL && options->fail_on != MERGE_FAIL_NEVER)
		return REJECTED;
	return merge_append(path, obj, inventory, err) ? ACCEPTED : UNCHECKED;
}

/*
 * Moves the file aside meanwhile, so that a kill leaves nothing that make would take as finished.
 * Where it cannot be moved, merge_append still keeps it whole.
 */
static enum outcome judge_aside(struct merge *merge, const struct merge_options *options,
				const char *output, struct pgo_object *obj, struct pgo_error *err)
{
	char aside[PATH_MAX];
	bool moved =
		(size_t)snprintf(aside, sizeof(aside), "%s" ASIDE_SUFFIX, output) < sizeof(aside) &&
		rename(output, aside) == 0;
	enum outcome outcome = judge(merge, options, output, moved ? aside : output, obj, err);
	bool keep = outcome == ACCEPTED || options->fail_on == MERGE_FAIL_NEVER;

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
static enum outcome judge_undisturbed(struct merge *merge, const struct merge_options *options,
				      const char *output, struct pgo_object *obj,
				      struct pgo_error *err)
{
	static const int deferred[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE };
	struct sigaction ignore = { .sa_handler = SIG_IGN }, action;
	sigset_t blocked, mask;

	sigemptyset(&blocked);
	for (size_t i = 0; i < PGO_LENGTH(deferred); i++)
		sigaddset(&blocked, deferred[i]);
	pthread_sigmask(SIG_BLOCK, &blocked, &mask);
	sigaction(SIGXFSZ, &ignore, &action);

	enum outcome outcome = judge_aside(merge, options, output, obj, err);

	sigaction(SIGXFSZ, &action, NULL);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return outcome;
}

static enum outcome open_and_judge(struct merge *merge, const struct merge_options *options,
				   const char *output, struct pgo_error *err)
{
	struct pgo_object *obj = pgo_object_open(output, err);
	enum outcome outcome = ACCEPTED;

	/* As with --oformat=binary. */
	if (!obj)
		return err->fault == PGO_E_FORMAT ? ACCEPTED : UNCHECKED;
	if (!obj->section_names)
		merge_tell(PGO_SEVERITY_WARNING, output, "not checked: it has no section headers");
	else if (!pgo_object_is_relocatable(obj))
		outcome = judge_undisturbed(merge, options, output, obj, err);
	pgo_object_destroy(obj);
	return outcome;
}

bool merge_conclude(struct merge *merge, const struct merge_options *options, const char *output)
{
	struct pgo_error err;
	struct stat status;

	if (stat(output, &status) != 0 || !S_ISREG(status.st_mode))
		return true;

	enum outcome outcome = open_and_judge(merge, options, output, &err);
	bool lenient = options->fail_on == MERGE_FAIL_NEVER;

	if (outcome == UNCHECKED)
		merge_tell(lenient ? PGO_SEVERITY_WARNING : PGO_SEVERITY_ERROR, output,
			   err.message);
	if (outcome == ACCEPTED || (outcome == UNCHECKED && lenient))
		return true;
	unlink(output);
	return false;
}
