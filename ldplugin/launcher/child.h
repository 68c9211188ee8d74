/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the link so that, to whoever started it, the launcher might as well not be there. */
#ifndef PGOMETA_LAUNCHER_CHILD_H
#define PGOMETA_LAUNCHER_CHILD_H

#include "base/fail.h"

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
/* Becomes the command. Returns only if that fails, with the same status. */
int child_become(const char *const *words, struct pgo_error *err);

/* Lets signals in again, and returns the exit code of `status`, or dies of its signal. */
int child_finish(int status);

#endif
