/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/finish_link.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/mapping.h"
#include "merge/append.h"
#include "merge/diagnostics.h"
#include "merge/link_policy.h"

/* While it is judged, the output has this after its name. */
#define ASIDE_SUFFIX ".pgometa-tmp"

/* Below, a result of true means that the link succeeds and the output stays. */
struct finished_link {
	struct merge *merge;
	struct merge_link_policy link_policy;
	const char *output;
	struct pgo_object *obj;
};

static bool print_failure(const struct finished_link *c, const struct pgo_error *err)
{
	bool lenient = merge_link_policy_never_fails(&c->link_policy);

	merge_print_diagnostic(lenient ? PGO_SEVERITY_WARNING : PGO_SEVERITY_ERROR, c->output,
			       err->message);
	return lenient;
}

static bool report(const struct finished_link *c, const struct pgo_inventory *inventory)
{
	const char *path = c->link_policy.options->report;
	struct pgo_error err;

	return !path || merge_write_report(path, c->output, inventory, &err) ||
	       print_failure(c, &err);
}

/* The report says "unknown", lest that of an earlier link be taken for this one's. */
static bool give_up(const struct finished_link *c, const struct pgo_error *err)
{
	bool keep = print_failure(c, err);

	return report(c, &(struct pgo_inventory){ 0 }) && keep;
}

/* `path` is where the output is now. */
static bool check(struct finished_link *c, const char *path)
{
	struct pgo_error err;
	struct pgo_inventory *inventory =
		c->merge || pgo_fail_nomem(&err) ? merge_check(c->merge, c->obj, &err) : NULL;

	if (!inventory || !(merge_link_policy_apply(&c->link_policy, c->output, inventory) ||
			    pgo_fail_nomem(&err)))
		return give_up(c, &err);
	merge_print_findings(c->output, inventory, c->link_policy.options->verbose);

	bool accepted = inventory->totals.verdict == PGO_VERDICT_PASS ||
			merge_link_policy_never_fails(&c->link_policy);

	if (accepted && !merge_append(path, c->obj, inventory, &err))
		return give_up(c, &err);
	return report(c, inventory) && accepted;
}

/*
 * Moves the file aside meanwhile, so that a kill leaves nothing that make would take as finished.
 * Where it cannot be moved, merge_append still keeps it whole.
 */
static bool check_renamed(struct finished_link *c)
{
	char aside[PATH_MAX];
	struct pgo_error err;

	if ((size_t)snprintf(aside, sizeof(aside), "%s" ASIDE_SUFFIX, c->output) >= sizeof(aside) ||
	    rename(c->output, aside) != 0)
		return check(c, c->output);
	if (check(c, aside)) {
		if (rename(aside, c->output) == 0)
			return true;
		pgo_fail_errno(&err, "cannot move it back from its temporary name");
		merge_print_diagnostic(PGO_SEVERITY_ERROR, c->output, err.message);
	}
	unlink(aside);
	return false;
}

/* An interrupt waits until the file is back in its place; a write past a size limit just fails. */
static bool check_with_signals_blocked(struct finished_link *c)
{
	static const int deferred[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE };
	struct sigaction ignore = { .sa_handler = SIG_IGN }, action;
	sigset_t blocked, mask;

	sigemptyset(&blocked);
	for (size_t i = 0; i < PGO_LENGTH(deferred); i++)
		sigaddset(&blocked, deferred[i]);
	pthread_sigmask(SIG_BLOCK, &blocked, &mask);
	sigaction(SIGXFSZ, &ignore, &action);

	bool keep = check_renamed(c);

	sigaction(SIGXFSZ, &action, NULL);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return keep;
}

/* `unopened` says why there is no c->obj, if there is none. */
static bool finish(struct finished_link *c, const struct merge_options *options,
		   const struct pgo_error *unopened)
{
	struct pgo_error err;

	if (!merge_link_policy_read(options, &c->link_policy, &err))
		return give_up(c, &err);
	if (pgo_policy_excludes(&c->link_policy.policy,
				&(struct pgo_judged){ c->output, c->output }))
		return report(c, &(struct pgo_inventory){ .totals.verdict = PGO_VERDICT_PASS });
	if (!c->obj)
		return give_up(c, unopened);
	if (c->obj->section_names)
		return check_with_signals_blocked(c);
	merge_print_diagnostic(PGO_SEVERITY_WARNING, c->output,
			       "not checked: it has no section headers");
	return report(c, &(struct pgo_inventory){ 0 });
}

bool merge_finish_link(struct merge *merge, const struct merge_options *options, const char *output)
{
	if (!pgo_is_regular_file(output))
		return true;

	struct pgo_error err;
	struct finished_link c = { merge, .output = output, .obj = pgo_object_open(output, &err) };
	/* As with -r, or --oformat=binary. */
	bool left_alone = c.obj ? pgo_object_is_relocatable(c.obj) : err.fault == PGO_E_FORMAT;
	bool keep = left_alone || finish(&c, options, &err);

	pgo_policy_deinit(&c.link_policy.policy);
	pgo_object_destroy(c.obj);
	if (!keep)
		unlink(output);
	return keep;
}
