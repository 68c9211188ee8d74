/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One step of a bisection: build with a limit on the passes, run, and score. */
#ifndef PGOMETA_CLI_BISECT_STEP_H
#define PGOMETA_CLI_BISECT_STEP_H

#include "accuracy/metrics.h"
#include "accuracy/pass_log.h"
#include "cli/command.h"

/* The build command finds the compiler's flags in this variable, or in the place of "{}". */
#define BISECT_FLAGS_VARIABLE "PGOMETA_BISECT_FLAGS"

/* Past every pass, but with the log. */
#define BISECT_NO_LIMIT INT32_MAX

struct bisect_step {
	const char *build, *run; /* shell commands */
	const char *binary;
	string_list functions;
	enum metric metric;
	const char *directory; /* for scratch files */
	struct pass_log log;   /* of the last command */
	bool built;	       /* some build has taken a limit */
};

/* Each reports its own failure, with the end of the command's output. */
bool bisect_step_build(struct bisect_step *step, uint32_t limit);
bool bisect_step_score(struct bisect_step *step, double *ret);
/* Builds without any flags, so that no half-optimised binary is left behind. */
bool bisect_step_restore(struct bisect_step *step);

#endif
