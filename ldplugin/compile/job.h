/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One command that pgometa-cc was given, and how it is run. */
#ifndef PGOMETA_COMPILE_JOB_H
#define PGOMETA_COMPILE_JOB_H

#include "compile/driver_command.h"
#include "compile/probe.h"
#include "launcher/launch.h"

struct job {
	word_list link_options; /* without dashes */
	struct compiler compiler;
	struct driver_command command;
	struct probe_result probe;
};

/* Those that return an int give a status as waitpid does. */
int job_fail(const struct pgo_error *err, int status);
int job_fail_nomem(void);

/*
 * Runs the command with `flags` added, and checks its link. If there is none to check, this process
 * becomes the compiler.
 */
int job_hand_over(const struct job *job, const word_list *flags);
/* The same, but it always returns. `hook` may be NULL. */
int job_run(const struct job *job, const word_list *flags, const struct before_link_hook *hook);

#endif
