/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pgometa-cc: runs a compiler so that objects record what became of their profile. */
#include <stdio.h>
#include <sys/wait.h>

#include "compile/clang.h"
#include "compile/gcc_buffering.h"
#include "launcher/child.h"
#include "launcher/invocation.h"
#include "launcher/messages.h"
#include "merge/options.h"

static int answer(const char *option)
{
	if (strcmp(option, "--version") == 0) {
		puts(COMPILER_WRAPPER " (pgometa) " PGOMETA_VERSION);
	} else {
		puts("Usage: " COMPILER_WRAPPER " [--OPTION]... COMPILER ARGUMENT...\n"
		     "Run clang or GCC. Record in each object what became of its profile, and "
		     "check\n"
		     "each link. For example: make CC='" COMPILER_WRAPPER " clang'\n\n"
		     "Options for the check, which may also be in $PGOMETA_OPTIONS:");
		invocation_print_options();
	}
	return messages_flush_output(COMPILER_WRAPPER);
}

/* GCC's specs file does all the work, and has to be there for a link too, in case of LTO. */
static int run_gcc(const struct job *job)
{
	struct pgo_arena arena = { 0 };
	struct gcc_buffering buffering = { 0 };
	word_list flags = { 0 };

	if ((job->probe.features & PROBE_BUFFERING) && job->command.action == DRIVER_COMPILE &&
	    job->command.profile)
		gcc_buffering_init(&buffering);

	int status = probe_add_flags(PGO_COMPILER_GCC, job->probe.features, &arena, &flags)
			     ? job_hand_over(job, &flags)
			     : job_fail_nomem();

	gcc_buffering_deinit(&buffering);
	pgo_vec_deinit(&flags);
	pgo_arena_deinit(&arena);
	return status;
}

static int run(struct job *job)
{
	struct driver_command *command = &job->command;
	struct pgo_error err;

	/* What is wrong with the command is for the compiler to say. */
	if (!driver_command_init(command, job->compiler.arguments, &err) ||
	    driver_command_is_configure_test(command))
		command->action = DRIVER_NO_OBJECT;
	if (job->compiler.directory && !driver_command_run_in(command, job->compiler.directory))
		return job_fail_nomem();
	if (command->action != DRIVER_NO_OBJECT && !job->compiler.nested)
		probe_compiler(&job->compiler, &command->target_options, &job->probe);
	if (job->probe.compiler == PGO_COMPILER_GCC)
		return run_gcc(job);
	if (job->probe.compiler == PGO_COMPILER_CLANG && command->sources.count)
		return clang_run_job(job);
	return job_hand_over(job, &(word_list){ 0 });
}

static int parse_and_run(struct job *job, const char *const *at)
{
	struct merge_options options = { 0 };
	struct pgo_error err;

	/* We come twice when we are both a build system's launcher and its compiler. */
	while (*at && strcmp(basename(*at), COMPILER_WRAPPER) == 0) {
		for (at++; *at && pgo_starts_with(*at, "--") && (*at)[2]; at++) {
			if (strcmp(*at, "--help") == 0 || strcmp(*at, "--version") == 0)
				return answer(*at);
			if (!merge_options_set(&options, *at + 2, &err))
				return messages_fail_usage(COMPILER_WRAPPER, &err);
			if (!pgo_vec_push(&job->link_options, *at + 2))
				return job_fail_nomem();
		}
		if (*at && strcmp(*at, "--") == 0)
			at++;
	}
	if (!*at || **at == '-') {
		pgo_fail(&err, PGO_E_MALFORMED, "expected a compiler, as in '%s clang -c main.c'",
			 COMPILER_WRAPPER);
		return messages_fail_usage(COMPILER_WRAPPER, &err);
	}
	if (!compiler_init(&job->compiler, at, &err))
		return job_fail(&err, W_EXITCODE(EXIT_NOT_FOUND, 0));
	return run(job);
}

int main(int argc, char **argv)
{
	child_reserve_streams();

	struct job job = { 0 };
	int status = parse_and_run(&job, (const char *const *)argv);

	(void)argc;
	driver_command_deinit(&job.command);
	compiler_deinit(&job.compiler);
	pgo_vec_deinit(&job.link_options);
	return child_finish(status);
}
