/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128,
	READ_SIZE = 64 * 1024
};

static sigset_t held, original_mask;
static bool holding, signalled;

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

void child_pipe_init(struct child_pipe *pipe)
{
	*pipe = (struct child_pipe){ -1, -1, -1 };
}

bool child_pipe_open(struct child_pipe *pipe, int target, struct pgo_error *err)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return pgo_fail_errno(err, "cannot create a pipe");
	*pipe = (struct child_pipe){ ends[0], ends[1], target < 0 ? ends[1] : target };
	fcntl(pipe->read_end, F_SETFL, O_NONBLOCK);
	return true;
}

void child_pipe_consume(struct child_pipe *pipe, size_t size)
{
	if (!size)
		return;
	pipe->data.bytes.count -= size;
	memmove(pipe->data.bytes.items, pipe->data.bytes.items + size, pipe->data.bytes.count);
}

void child_pipe_deinit(struct child_pipe *pipe)
{
	if (pipe->read_end >= 0) {
		close(pipe->read_end);
		close(pipe->write_end);
	}
	pgo_writer_deinit(&pipe->data);
}

/* Returns 0 or an errno value. */
static int spawn(const struct child *child, int error_fd, pid_t *ret)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error = 0;

	/* Of these, only adding an action allocates, and so can fail. */
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &original_mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	if (error_fd != STDERR_FILENO)
		error = posix_spawn_file_actions_adddup2(&actions, error_fd, STDERR_FILENO);
	if (!error && child->isolated)
		error = posix_spawn_file_actions_adddup2(&actions, error_fd, STDOUT_FILENO);
	if (!error && child->isolated)
		error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
							 O_RDONLY, 0);
	for (size_t i = 0; !error && i < child->pipe_count; i++)
		if (child->pipes[i].read_end >= 0)
			error = posix_spawn_file_actions_adddup2(
				&actions, child->pipes[i].write_end, child->pipes[i].target);
	if (!error)
		error = posix_spawnp(ret, child->program, &actions, &attributes,
				     (char *const *)child->words,
				     (char *const *)child->environment);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return error;
}

static void empty_pipes(const struct child *child)
{
	char buffer[READ_SIZE];

	for (size_t i = 0; i < child->pipe_count; i++) {
		struct child_pipe *pipe = &child->pipes[i];

		for (ssize_t size; pipe->read_end >= 0 &&
				   (size = read(pipe->read_end, buffer, sizeof(buffer))) > 0;)
			pgo_write_bytes(&pipe->data, buffer, (size_t)size);
	}
	if (child->on_data)
		child->on_data(child->user);
}

/* Passes on the signals that have come. True once the child has ended. */
static bool take_signals(int signals, pid_t pid, int *status)
{
	struct signalfd_siginfo info;

	while (read(signals, &info, sizeof(info)) == sizeof(info)) {
		int number = (int)info.ssi_signo;

		signalled |= number != SIGCHLD;
		/* A key at the terminal has signalled the whole process group already. */
		if (number != SIGCHLD &&
		    !(info.ssi_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT)))
			kill(pid, number);
	}
	return waitpid(pid, status, WNOHANG) == pid;
}

static void wait_for(const struct child *child, pid_t pid, int signals, int *status)
{
	struct pollfd waited[1 + CHILD_MAX_PIPES] = { { signals, POLLIN } };

	for (size_t i = 0; i < child->pipe_count; i++)
		waited[1 + i] = (struct pollfd){ child->pipes[i].read_end, POLLIN };
	for (bool ended = false; !ended;) {
		poll(waited, 1 + child->pipe_count, -1);
		ended = waited[0].revents && take_signals(signals, pid, status);
		empty_pipes(child);
	}
}

static bool run(const struct child *child, int error_fd, int *status, struct pgo_error *err)
{
	child_hold_signals();

	pid_t pid = 0;
	int signals = signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
	int error = signals < 0 ? errno : spawn(child, error_fd, &pid);

	if (error)
		*status = fail_to_run(child->words[0], error, err);
	else
		wait_for(child, pid, signals, status);
	if (signals >= 0)
		close(signals);
	return !error;
}

bool child_run(const char *const *words, int error_fd, int *status, struct pgo_error *err)
{
	return run(&(struct child){ words[0], words, (const char *const *)environ }, error_fd,
		   status, err);
}

bool child_capture(const char *const *words, int fd, int *status, struct pgo_error *err)
{
	const struct child child = { words[0], words, (const char *const *)environ,
				     .isolated = true };

	return run(&child, fd, status, err);
}

bool child_run_piped(const struct child *child, int *status, struct pgo_error *err)
{
	return run(child, STDERR_FILENO, status, err);
}

bool child_was_signalled(void)
{
	return signalled;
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
