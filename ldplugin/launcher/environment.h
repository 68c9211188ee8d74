/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The environment for a child, as ours with a few changes. */
#ifndef PGOMETA_LAUNCHER_ENVIRONMENT_H
#define PGOMETA_LAUNCHER_ENVIRONMENT_H

#include "launcher/words.h"

/* A zeroed one has no changes. Running out of memory is remembered. */
struct environment {
	word_list variables; /* NAME=VALUE, or NAME to remove it */
	struct pgo_arena arena;
	bool failed;
};

/* A NULL value removes the variable. Each name may be set once. */
void environment_set(struct environment *environment, const char *name, const char *value);
/* Call it once, last. The list ends with NULL; it is NULL itself if memory ran out. */
const char *const *environment_list(struct environment *environment);
void environment_deinit(struct environment *environment);

#endif
