/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/link.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mapping.h"
#include "base/scratch.h"
#include "launcher/child.h"
#include "launcher/feed.h"
#include "launcher/rewrite.h"
#include "launcher/user_map.h"
#include "merge/diagnostics.h"
#include "merge/finish_link.h"

struct link {
	struct link_command *command;
	const struct merge_options *options;
	struct additions additions;
	struct merge *merge;
	struct stat before; /* of the output */
	int status;
};

static bool plan(struct link *link, const char *scratch, word_list *ret, struct pgo_error *err)
{
	struct link_command *command = link->command;
	struct additions *additions = &link->additions;

	additions->map = pgo_arena_printf(&command->arena, "%s/map", scratch);
	additions->response_file = pgo_arena_printf(&command->arena, "%s/arguments", scratch);
	if (!additions->map || !additions->response_file)
		return pgo_fail_nomem(err);
	return rewrite_command(command, additions, ret, err);
}

/* All zero if there is no such file. */
static struct stat status_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status : (struct stat){ 0 };
}

/* A linker script can name another output than the command does, and an old one is not ours. */
static bool is_untouched(const struct stat *before, const struct stat *now)
{
	return now->st_ino == before->st_ino && now->st_size == before->st_size &&
	       now->st_ctim.tv_sec == before->st_ctim.tv_sec &&
	       now->st_ctim.tv_nsec == before->st_ctim.tv_nsec;
}

static bool check(struct link *link, struct pgo_bytes map, struct pgo_error *err)
{
	const struct link_command *command = link->command;

	if (!feed_map(link->merge, command, map, command->lto_path))
		return pgo_fail_nomem(err);
	if (!merge_finish_link(link->merge, link->options, command->output))
		link->status = W_EXITCODE(EXIT_FAILURE, 0);
	return true;
}

/* The report says "unknown", lest that of an earlier link be taken for this one's. */
static bool leave_unchecked(const struct link *link, const char *why, struct pgo_error *err)
{
	const char *report = link->options->report, *output = link->command->output;

	if (why)
		merge_print_diagnostic(PGO_SEVERITY_WARNING, output, why);
	return !report || merge_write_report(report, output, &(struct pgo_inventory){ 0 }, err);
}

/* A linker that fails may still have written a map, which the user then wants all the more. */
static bool follow_up(struct link *link, struct pgo_error *err)
{
	const char *output = link->command->output;
	struct stat now = status_of(output);
	/* It is neither a partial link nor one into /dev/null. */
	bool wanted = link->status == 0 && !link->command->partial &&
		      (!now.st_mode || S_ISREG(now.st_mode));
	bool written = now.st_mode && !is_untouched(&link->before, &now), ok = true;
	struct pgo_bytes map = { 0 };

	if (access(link->additions.map, F_OK) == 0)
		ok = pgo_mapping_open(link->additions.map, &map, err) ||
		     pgo_fail_within(err, "the linker's map");
	ok = ok && (!map.size || user_map_deliver(link->command, map, err));
	if (ok && wanted && written && map.size)
		ok = check(link, map, err);
	else if (ok && wanted && (written || map.size))
		ok = leave_unchecked(
			link,
			written ? "not checked: the linker wrote no map"
				: "not checked: the link wrote another file; name it with -o",
			err);
	pgo_mapping_deinit(&map);
	if (!ok && wanted && written) {
		leave_unchecked(link, NULL, &(struct pgo_error){ 0 });
		unlink(output);
	}
	return ok;
}

static bool run(struct link *link, const word_list *words, struct pgo_error *err)
{
	link->merge = merge_create(true);
	if (!link->merge)
		return pgo_fail_nomem(err);
	link->before = status_of(link->command->output);
	feed_foresee(link->merge, link->command);
	return child_run(words->items, STDERR_FILENO, &link->status, err) && follow_up(link, err);
}

bool link_checked(struct link_command *command, const struct merge_options *options, int *status,
		  struct pgo_error *err)
{
	struct link link = { command, options };
	word_list words = { 0 };

	/* The merge's thread inherits this. */
	child_hold_signals();

	char *scratch = pgo_scratch_create(PROGRAM, err);
	bool ok = scratch && plan(&link, scratch, &words, err) && run(&link, &words, err);

	merge_destroy(link.merge);
	pgo_vec_deinit(&words);
	pgo_scratch_destroy(scratch);
	*status = ok || link.status ? link.status : W_EXITCODE(EXIT_FAILURE, 0);
	return ok;
}
