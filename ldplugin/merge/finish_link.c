/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/finish_link.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/mapping.h"
#include "merge/append.h"
#include "merge/diagnostics.h"
#include "merge/link_policy.h"
#include "merge/report.h"
#include "rules/profile_fit.h"

/* While it is judged, the output has this after its name. */
#define TEMPORARY_SUFFIX ".pgometa-tmp"

/* Below, a result of true means that the link succeeds and the output stays. */
struct finished_link {
	struct merge *merge;
	struct merge_link_policy link_policy;
	const char *output;
	const char *file; /* the output, or what it is a symbolic link to */
	struct pgo_object *obj;
};

static bool print_failure(const struct finished_link *link, const struct pgo_error *err)
{
	bool lenient = merge_link_policy_never_fails(&link->link_policy);

	merge_print_diagnostic(lenient ? PGO_SEVERITY_WARNING : PGO_SEVERITY_ERROR, link->output,
			       err->message);
	return lenient;
}

static bool report(const struct finished_link *link, const struct pgo_inventory *inventory)
{
	const char *path = link->link_policy.options->report;
	struct pgo_error err;

	if (path && !merge_write_report(path, link->output, inventory, &err))
		return print_failure(link, &err);
	return true;
}

static bool give_up(const struct finished_link *link, const struct pgo_error *err)
{
	bool keep = print_failure(link, err);

	return report(link, &(struct pgo_inventory){ 0 }) && keep;
}

/* `path` is where the output is now, or NULL if nothing can be appended to it. */
static bool judge(struct finished_link *link, struct pgo_inventory *inventory, const char *path)
{
	struct pgo_error err;
	bool rejected;

	if (!merge_link_policy_apply(&link->link_policy, link->output, inventory, &rejected)) {
		pgo_fail_nomem(&err);
		return give_up(link, &err);
	}
	merge_print_findings(link->output, inventory, link->link_policy.options->verbose);

	bool keep = !rejected || merge_link_policy_never_fails(&link->link_policy);

	if (keep && path && !merge_append(path, link->obj, link->merge, inventory, &err))
		return give_up(link, &err);
	return report(link, inventory) && keep;
}

static bool check(struct finished_link *link, const char *path)
{
	const char *profile = link->link_policy.options->profile;
	struct pgo_inventory *inventory = NULL;
	struct pgo_error err;

	if (link->merge)
		inventory = merge_check(link->merge, link->obj, &err);
	else
		pgo_fail_nomem(&err);
	if (inventory && profile &&
	    !pgo_profile_fit_check_path(profile, link->obj, inventory, &err))
		return give_up(link, &err);
	return inventory ? judge(link, inventory, path) : give_up(link, &err);
}

/* Nothing is known of it, so it meets no requirement. */
static bool check_unreadable(struct finished_link *link, const char *why, bool always_warns)
{
	struct pgo_inventory nothing = { 0 };
	struct pgo_error err;
	bool keep = judge(link, &nothing, NULL);

	pgo_error_set(&err, PGO_E_FORMAT, "not checked: %s", why);
	if (always_warns || nothing.totals.errors)
		merge_print_diagnostic(PGO_SEVERITY_WARNING, link->output, err.message);
	pgo_inventory_deinit(&nothing);
	return keep;
}

/*
 * Moves the file aside meanwhile, so that a kill leaves nothing that make would take as finished.
 * Where it cannot be moved, merge_append still keeps it whole.
 */
static bool check_renamed(struct finished_link *link)
{
	char temporary[PATH_MAX];
	struct pgo_error err;

	if ((size_t)snprintf(temporary, sizeof(temporary), "%s" TEMPORARY_SUFFIX, link->file) >=
		    sizeof(temporary) ||
	    rename(link->file, temporary) != 0)
		return check(link, link->file);
	if (check(link, temporary)) {
		if (rename(temporary, link->file) == 0)
			return true;
		pgo_fail_errno(&err, "cannot move it back from its temporary name");
		merge_print_diagnostic(PGO_SEVERITY_ERROR, link->output, err.message);
	}
	unlink(temporary);
	return false;
}

/* A write past a size limit, or into a closed pipe, is to fail rather than end the process. */
static const int ignored_signals[] = { SIGXFSZ, SIGPIPE };

struct signal_state {
	sigset_t mask;
	struct sigaction actions[PGO_LENGTH(ignored_signals)];
};

/* An interrupt waits until the file is back in its place. */
static void defer_signals(struct signal_state *saved)
{
	static const int deferred[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < PGO_LENGTH(deferred); i++)
		sigaddset(&blocked, deferred[i]);
	pthread_sigmask(SIG_BLOCK, &blocked, &saved->mask);
	for (size_t i = 0; i < PGO_LENGTH(ignored_signals); i++)
		sigaction(ignored_signals[i], &(struct sigaction){ .sa_handler = SIG_IGN },
			  &saved->actions[i]);
}

static void restore_signals(const struct signal_state *saved)
{
	for (size_t i = 0; i < PGO_LENGTH(ignored_signals); i++) {
		/* If the caller blocks it, it is pending now; ignoring it again discards it. */
		signal(ignored_signals[i], SIG_IGN);
		sigaction(ignored_signals[i], &saved->actions[i], NULL);
	}
	pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
}

/* `unopened` says why there is no link->obj, if there is none. */
static bool finish(struct finished_link *link, const struct merge_options *options,
		   const struct pgo_error *unopened)
{
	struct pgo_error err;

	if (!merge_link_policy_read(options, &link->link_policy, &err))
		return give_up(link, &err);
	if (pgo_policy_excludes(&link->link_policy.policy,
				&(struct pgo_judged){ link->output, link->output }))
		return report(link, &(struct pgo_inventory){ 0 });
	if (!link->file)
		return check_unreadable(link, unopened->message, true);
	if (!link->obj && unopened->fault == PGO_E_FORMAT)
		return check_unreadable(link, "it is not an ELF file", false);
	if (!link->obj)
		return give_up(link, unopened);
	if (!link->obj->section_names)
		return check_unreadable(link, "it has no section headers", true);
	return check_renamed(link);
}

static bool finish_and_clean_up(struct finished_link *link, const struct merge_options *options,
				const struct pgo_error *unopened)
{
	struct signal_state signals;

	defer_signals(&signals);

	bool keep = finish(link, options, unopened);

	if (!keep && link->file) {
		unlink(link->file);
		unlink(link->output);
	}
	restore_signals(&signals);
	pgo_policy_deinit(&link->link_policy.policy);
	return keep;
}

bool merge_finish_link(struct merge *merge, const struct merge_options *options, const char *output)
{
	char target[PATH_MAX];
	struct pgo_error err;
	struct finished_link link = { merge, .output = output, .file = output };
	bool keep = true;

	if (!pgo_is_regular_file(output)) {
		merge_abandon_link(options);
		return true;
	}
	/* gold and mold write through a symbolic link. */
	if (realpath(output, target))
		link.file = target;
	link.obj = pgo_object_open(output, &err);
	if (link.obj && pgo_object_is_relocatable(link.obj))
		merge_abandon_link(options);
	else
		keep = finish_and_clean_up(&link, options, &err);
	pgo_object_destroy(link.obj);
	return keep;
}

bool merge_finish_unseen_link(const struct merge_options *options, const char *output,
			      const char *why)
{
	struct pgo_error err;

	pgo_error_set(&err, PGO_E_SYSTEM, "%s", why);
	return finish_and_clean_up(&(struct finished_link){ .output = output }, options, &err);
}

/* Anything but a regular file, such as /dev/stdout, is overwritten at the end instead. */
void merge_begin_link(const struct merge_options *options)
{
	struct stat status;

	if (options->report && lstat(options->report, &status) == 0 && S_ISREG(status.st_mode))
		unlink(options->report);
}

void merge_explain_failure(struct merge *merge, const struct merge_options *options,
			   const char *output)
{
	if (!merge || options->ignored[PGO_TAG_MIXED_PROFILES])
		return;

	const struct pgo_inventory *inventory = merge_check_failure(merge);

	if (inventory)
		merge_print_findings(output, inventory, false);
}

void merge_abandon_link(const struct merge_options *options)
{
	struct signal_state signals;
	struct pgo_error err;

	if (!options->report)
		return;
	defer_signals(&signals);
	merge_begin_link(options);
	if (!merge_write_report(options->report, "", &(struct pgo_inventory){ 0 }, &err))
		merge_print_diagnostic(PGO_SEVERITY_WARNING, options->report, err.message);
	restore_signals(&signals);
}
