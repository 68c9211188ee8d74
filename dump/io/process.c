/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mapping.h"
#include "support/memory.h"

enum {
	SIGNAL_STATUS_BASE = 128
};

/* Returns 0 or an errno value. */
static int spawn(const char *const *arguments, struct process_output output, bool interruptible,
		 pid_t *ret)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t ignored_by_us;

	sigemptyset(&ignored_by_us);
	if (interruptible)
		sigaddset(&ignored_by_us, SIGINT);
	must(!posix_spawnattr_init(&attributes) && !posix_spawn_file_actions_init(&actions) &&
	     !posix_spawnattr_setsigdefault(&attributes, &ignored_by_us) &&
	     !posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF) &&
	     !posix_spawn_file_actions_adddup2(&actions, output.out, STDOUT_FILENO) &&
	     !posix_spawn_file_actions_adddup2(&actions, output.error, STDERR_FILENO));

	int error = posix_spawnp(ret, arguments[0], &actions, &attributes, (char *const *)arguments,
				 environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return error;
}

bool process_run(const char *const *arguments, struct process_output output, int *status,
		 struct pgo_error *err)
{
	sighandler_t on_interrupt = signal(SIGINT, SIG_IGN);
	pid_t child;
	int result = 0, error = spawn(arguments, output, on_interrupt != SIG_IGN, &child);

	if (!error && TEMP_FAILURE_RETRY(waitpid(child, &result, 0)) < 0)
		error = errno;
	signal(SIGINT, on_interrupt);
	*status = WIFSIGNALED(result) ? SIGNAL_STATUS_BASE + WTERMSIG(result) : WEXITSTATUS(result);
	if (error)
		return pgo_fail(err, PGO_E_SYSTEM, "cannot run %s: %s", arguments[0],
				strerror(error));
	return true;
}

static char *resolve_program(const char *path)
{
	return access(path, X_OK) == 0 && pgo_is_regular_file(path) ? realpath(path, NULL) : NULL;
}

char *process_find(const char *program)
{
	if (strchr(program, '/'))
		return resolve_program(program);
	for (const char *entry = getenv("PATH"); entry;) {
		int length = (int)strcspn(entry, ":");
		char *candidate =
			memory_printf("%.*s%s%s", length, entry, length ? "/" : "", program);
		char *path = resolve_program(candidate);

		free(candidate);
		if (path)
			return path;
		entry = entry[length] ? entry + length + 1 : NULL;
	}
	return NULL;
}
