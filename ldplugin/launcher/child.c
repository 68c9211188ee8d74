/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128
};

static sigset_t held, original_mask;
static bool holding;

void child_hold_signals(void)
{
	static const int numbers[] = { SIGHUP,	SIGINT,	 SIGQUIT, SIGTERM, SIGUSR1,
				       SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ, SIGCHLD };

	if (holding)
		return;
	holding = true;
	sigemptyset(&held);
	for (size_t i = 0; i < PGO_LENGTH(numbers); i++)
		sigaddset(&held, numbers[i]);
	/* Were it ignored, the kernel would discard the child's status. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &held, &original_mask);
}

static void release_signals(void)
{
	if (holding)
		sigprocmask(SIG_SETMASK, &original_mask, NULL);
	holding = false;
}

static int fail_to_run(const char *program, int error, struct pgo_error *err)
{
	pgo_error_set(err, error == ENOMEM ? PGO_E_NOMEM : PGO_E_SYSTEM, "cannot run %s: %s",
		      program, strerror(error));
	return W_EXITCODE(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, 0);
}

/* Returns 0 or an errno value. */
static int spawn(const char *const *words, int error_fd, pid_t *ret)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	/* Of these, only adding an action allocates, and so can fail. */
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &original_mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);

	int error = error_fd == STDERR_FILENO
			    ? 0
			    : posix_spawn_file_actions_adddup2(&actions, error_fd, STDERR_FILENO);

	if (!error)
		error = posix_spawnp(ret, words[0], &actions, &attributes, (char *const *)words,
				     environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return error;
}

bool child_run(const char *const *words, int error_fd, int *status, struct pgo_error *err)
{
	pid_t child;

	child_hold_signals();

	int error = spawn(words, error_fd, &child);

	if (error) {
		*status = fail_to_run(words[0], error, err);
		return false;
	}
	for (;;) {
		siginfo_t info;
		int number = sigwaitinfo(&held, &info);

		if (number == SIGCHLD && waitpid(child, status, WNOHANG) == child)
			return true;
		/* A key at the terminal has signalled the whole process group already. */
		if (number > 0 && number != SIGCHLD &&
		    !(info.si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT)))
			kill(child, number);
	}
}

int child_become(const char *const *words, struct pgo_error *err)
{
	release_signals();
	execvp(words[0], (char *const *)words);
	return fail_to_run(words[0], errno, err);
}

int child_finish(int status)
{
	release_signals();
	if (!WIFSIGNALED(status))
		return WEXITSTATUS(status);
	/* Our core file would only replace the linker's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	signal(WTERMSIG(status), SIG_DFL);
	raise(WTERMSIG(status));
	return EXIT_SIGNAL_BASE + WTERMSIG(status);
}
