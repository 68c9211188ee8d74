/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each place in a list of directories, such as PATH, that has a program of one name. */
#ifndef PGOMETA_LAUNCHER_PATH_SEARCH_H
#define PGOMETA_LAUNCHER_PATH_SEARCH_H

#include <limits.h>
#include <sys/stat.h>

#include "base/util.h"

struct path_search {
	const char *name;
	const char *rest; /* of the list; NULL at its end */
	char path[PATH_MAX];
	struct stat status;
};

/* `variable` holds the list. */
void path_search_start(struct path_search *search, const char *variable, const char *name);
/* Whether the next directory has the program. There must be one. */
bool path_search_step(struct path_search *search);
/* Moves to the next directory that has it. False at the end. */
bool path_search_next(struct path_search *search);

#endif
