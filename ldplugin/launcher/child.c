/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "launcher/words.h"

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_SIGNAL_BASE = 128,
	READ_SIZE = 64 * 1024,
	STREAM_COUNT = 3,
	/* A linker reports each input in a write of its own. To wake for each would slow it down.
	 */
	SMALL_SIZE = 4096,
	REST_MILLISECONDS = 2
};

static sigset_t held, original_mask;
static bool holding;
static int last_signal; /* that came for us while a child ran */

void child_reserve_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH | O_CLOEXEC);
}

/* Once blocked, even such a signal would be kept for us. */
static bool is_ignored(int number)
{
	struct sigaction action;

	return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void child_hold_signals(void)
{
	static const int numbers[] = { SIGHUP,	SIGINT,	 SIGQUIT, SIGTERM, SIGUSR1,
				       SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ, SIGCHLD };

	if (holding)
		return;
	holding = true;
	sigemptyset(&held);
	/* Were it ignored, the kernel would discard the child's status. */
	signal(SIGCHLD, SIG_DFL);
	for (size_t i = 0; i < PGO_LENGTH(numbers); i++)
		if (!is_ignored(numbers[i]))
			sigaddset(&held, numbers[i]);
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

/* The real terminal will translate line ends, so this one must not. */
static bool open_terminal(int ends[2])
{
	struct termios settings;
	struct winsize size;

	ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (ends[0] < 0)
		return false;
	ends[1] = unlockpt(ends[0]) == 0
			  ? ioctl(ends[0], TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)
			  : -1;
	if (ends[1] < 0) {
		close(ends[0]);
		return false;
	}
	if (tcgetattr(ends[1], &settings) == 0) {
		cfmakeraw(&settings);
		tcsetattr(ends[1], TCSANOW, &settings);
	}
	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
		ioctl(ends[1], TIOCSWINSZ, &size);
	return true;
}

bool child_pipe_open(struct child_pipe *pipe, int target, struct pgo_error *err)
{
	int ends[2];

	if (!(target == STDERR_FILENO && isatty(target) && open_terminal(ends)) &&
	    pipe2(ends, O_CLOEXEC) != 0)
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

/* posix_spawn, unlike a shell, refuses a script that does not start with "#!". */
static int spawn_shell(const struct child *child, const posix_spawn_file_actions_t *actions,
		       const posix_spawnattr_t *attributes, pid_t *ret)
{
	word_list words = { 0 };
	bool ok = WORDS_APPEND(&words, "/bin/sh", "-c", "exec \"$0\" \"$@\"", child->program);

	for (const char *const *word = child->words; ok && *word; word++)
		ok = pgo_vec_push(&words, word[1]);

	int error = ok ? posix_spawn(ret, words.items[0], actions, attributes,
				     (char *const *)words.items, (char *const *)child->environment)
		       : ENOMEM;

	pgo_vec_deinit(&words);
	return error;
}

/* Returns 0 or an errno value. */
static int spawn(const struct child *child, const int streams[STREAM_COUNT], pid_t *ret)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error = 0;

	/* Of these, only adding an action allocates, and so can fail. */
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &original_mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; !error && fd < STREAM_COUNT; fd++) {
		if (streams[fd] < 0)
			error = posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR,
								 0);
		else if (streams[fd] != fd)
			error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
	}
	for (size_t i = 0; !error && i < child->pipe_count; i++)
		if (child->pipes[i].read_end >= 0)
			error = posix_spawn_file_actions_adddup2(
				&actions, child->pipes[i].write_end, child->pipes[i].target);
	if (!error)
		error = posix_spawnp(ret, child->program, &actions, &attributes,
				     (char *const *)child->words,
				     (char *const *)child->environment);
	if (error == ENOEXEC)
		error = spawn_shell(child, &actions, &attributes, ret);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return error;
}

/* Returns how much they held. */
static size_t empty_pipes(const struct child *child)
{
	char buffer[READ_SIZE];
	size_t total = 0;

	for (size_t i = 0; i < child->pipe_count; i++) {
		struct child_pipe *pipe = &child->pipes[i];

		for (ssize_t size; pipe->read_end >= 0 &&
				   (size = read(pipe->read_end, buffer, sizeof(buffer))) > 0;) {
			pgo_write_bytes(&pipe->data, buffer, (size_t)size);
			total += (size_t)size;
		}
	}
	if (child->on_data)
		child->on_data(child->user);
	return total;
}

/* Passes on the signals that have come. True once the child has ended. */
static bool take_signals(int signals, pid_t pid, int *status)
{
	struct signalfd_siginfo info;

	while (read(signals, &info, sizeof(info)) == sizeof(info)) {
		int number = (int)info.ssi_signo;

		if (number == SIGCHLD)
			continue;
		last_signal = number;
		/* A key at the terminal has signalled the whole process group already. */
		if (info.ssi_code != SI_KERNEL || (number != SIGINT && number != SIGQUIT))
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
		if (empty_pipes(child) < SMALL_SIZE && !ended)
			poll(waited, 1, REST_MILLISECONDS);
	}
}

/* `streams` are our descriptors for the child's standard ones, or -1 for /dev/null. */
static bool run(const struct child *child, const int streams[STREAM_COUNT], int *status,
		struct pgo_error *err)
{
	child_hold_signals();

	pid_t pid = 0;
	int signals = signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
	int error = signals < 0 ? errno : spawn(child, streams, &pid);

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
	return run(&(struct child){ words[0], words, (const char *const *)environ },
		   (int[]){ STDIN_FILENO, STDOUT_FILENO, error_fd }, status, err);
}

bool child_run_query(const char *const *words, int output_fd, int error_fd)
{
	struct pgo_error err;
	int status, earlier_signal = last_signal;

	last_signal = 0;

	bool ran = run(&(struct child){ words[0], words, (const char *const *)environ },
		       (int[]){ -1, output_fd, error_fd }, &status, &err);

	if (last_signal)
		kill(getpid(), last_signal);
	else
		last_signal = earlier_signal;
	return ran && status == 0;
}

bool child_run_piped(const struct child *child, int *status, struct pgo_error *err)
{
	return run(child, (int[]){ STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO }, status, err);
}

bool child_was_signalled(void)
{
	return last_signal;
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
