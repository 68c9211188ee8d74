/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the link so that, to whoever started it, the launcher might as well not be there. */
#ifndef PGOMETA_LAUNCHER_CHILD_H
#define PGOMETA_LAUNCHER_CHILD_H

#include "base/fail.h"
#include "base/writer.h"

/* As a shell gives for a command that does not exist. */
#define EXIT_NOT_FOUND 127

/* Keeps our files off the numbers of closed standard streams. Children find them closed. */
void child_reserve_streams(void);

/*
 * From now on, signals that would end the launcher wait: child_run passes them on, and
 * child_finish takes any that are left. So there is always time to remove temporary files.
 */
void child_hold_signals(void);

/*
 * Runs a command, which ends with NULL, and gives its status as waitpid does. Its standard error
 * goes to `error_fd`. A command that cannot be run is given the status that a shell gives it.
 */
bool child_run(const char *const *words, int error_fd, int *status, struct pgo_error *err);
/*
 * Runs a command of our own, without input, and returns whether it succeeded. A descriptor of -1
 * discards that stream. A signal ends it, and is still there for the user's command or for us.
 */
bool child_run_query(const char *const *words, int output_fd, int error_fd);

/* Collects what a child writes to one of its descriptors. */
struct child_pipe {
	int read_end, write_end; /* -1 while it is not open */
	int target;		 /* the child's descriptor */
	struct pgo_writer data;
};

void child_pipe_init(struct child_pipe *pipe);
/*
 * With a `target` of -1, the child has it as `write_end`. In place of a terminal on standard error
 * it is a pseudo-terminal, so that compilers and linkers choose the same colours and width.
 */
bool child_pipe_open(struct child_pipe *pipe, int target, struct pgo_error *err);
/* Drops the first `size` bytes of its data. */
void child_pipe_consume(struct child_pipe *pipe, size_t size);
void child_pipe_deinit(struct child_pipe *pipe);

struct child {
	const char *program;	  /* searched for in PATH unless it has a slash */
	const char *const *words; /* ends with NULL, like the next */
	const char *const *environment;
	struct child_pipe *pipes; /* at most CHILD_MAX_PIPES; some may be closed */
	size_t pipe_count;
	/* If not NULL, it is called each time that the pipes, in their order, have been emptied. */
	void (*on_data)(void *user);
	void *user;
};

#define CHILD_MAX_PIPES 4

/* As child_run. It waits for the child alone, not for others that may keep the pipes open. */
bool child_run_piped(const struct child *child, int *status, struct pgo_error *err);
/* Whether a signal has come for us while a child ran. */
bool child_was_signalled(void);

/* Becomes the command. Returns only if that fails, with the same status. */
int child_become(const char *const *words, struct pgo_error *err);

/* Lets signals in again, and returns the exit code of `status`, or dies of its signal. */
int child_finish(int status);

#endif
