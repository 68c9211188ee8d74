/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What clang prints under -mllvm -opt-bisect-limit, among the rest of a build's output. */
#ifndef PGOMETA_ACCURACY_PASS_LOG_H
#define PGOMETA_ACCURACY_PASS_LOG_H

#include "accuracy/bisection.h"
#include "io/lines.h"

#define PASS_LOG_TAIL 20

/* A zeroed log is empty. */
struct pass_log {
	PGO_VEC(struct pass_run) runs;
	size_t compilations;
	uint32_t last; /* the highest number */
	/* The highest number of a pass that reads a profile, or 0. */
	uint32_t profile_read;
	/*
	 * The last of the other lines, to show if the build fails: a ring, of `other_lines` in all.
	 */
	char *tail[PASS_LOG_TAIL];
	size_t other_lines;
	struct pgo_names names;
};

bool pass_log_read(struct lines *lines, struct pass_log *log, struct pgo_error *err);
void pass_log_deinit(struct pass_log *log);

#endif
