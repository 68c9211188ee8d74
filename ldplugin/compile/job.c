/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/job.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/mapping.h"
#include "elf/units.h"
#include "launcher/child.h"
#include "launcher/messages.h"

int job_fail(const struct pgo_error *err, int status)
{
	return messages_fail(COMPILER_WRAPPER, err, status);
}

int job_fail_nomem(void)
{
	struct pgo_error err;

	pgo_fail_nomem(&err);
	return job_fail(&err, W_EXITCODE(EXIT_FAILURE, 0));
}

static bool was_optimised_with_profile(const char *path)
{
	struct pgo_units units = { 0 };
	struct pgo_bytes image;
	struct pgo_error err;
	bool found = false;

	if (!pgo_is_regular_file(path) || !pgo_mapping_open(path, &image, &err))
		return false;
	pgo_image_units(image, &units, &err);
	for (size_t i = 0; i < units.count; i++)
		found |= units.items[i].profile.kind != PGO_KIND_NONE &&
			 !(units.items[i].flags & PGO_UNIT_INSTRUMENTED);
	pgo_units_deinit(&units);
	pgo_mapping_deinit(&image);
	return found;
}

/*
 * Whether the command links something that is to be checked.
 *
 * A program for training is meant to be instrumented, so it is not checked. An optimised one needs
 * the same flag as soon as one instrumented object has strayed into it, and its other objects tell
 * the two apart. Archives are not asked: a library that was built earlier may well be optimised.
 */
static bool checks_link(const struct job *job)
{
	const struct driver_command *command = &job->command;

	if (command->action != DRIVER_LINK || command->instruments_context)
		return false;
	if (!command->instruments || command->profile || command->sample_profile)
		return true;
	for (size_t i = 0; i < command->other_inputs.count; i++)
		if (was_optimised_with_profile(command->other_inputs.items[i]))
			return true;
	return false;
}

static int run(const struct job *job, const word_list *flags, const struct before_link_hook *hook,
	       bool must_return)
{
	word_list words = { 0 };
	struct pgo_error err;
	int status;

	if (!compiler_command(&job->compiler, flags, job->command.flags_at, &words)) {
		status = job_fail_nomem();
	} else if (checks_link(job)) {
		status = launch_command(&(struct launch){ .words = words.items,
							  .options = &job->link_options,
							  .from_compiler_wrapper = true,
							  .before_link = hook });
	} else if (!must_return) {
		status = child_become(words.items, &err);
		job_fail(&err, status);
	} else if (!child_run(words.items, STDERR_FILENO, &status, &err)) {
		job_fail(&err, status);
	}
	pgo_vec_deinit(&words);
	return status;
}

int job_hand_over(const struct job *job, const word_list *flags)
{
	return run(job, flags, NULL, false);
}

int job_run(const struct job *job, const word_list *flags, const struct before_link_hook *hook)
{
	return run(job, flags, hook, true);
}
