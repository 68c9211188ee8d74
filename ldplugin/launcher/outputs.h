/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the file that a command wrote. Which "-oWORD" names an output, and which is another option
 * or the value of one, differs between linkers and releases. So each is a candidate, and the file
 * system shows afterwards which was meant.
 */
#ifndef PGOMETA_LAUNCHER_OUTPUTS_H
#define PGOMETA_LAUNCHER_OUTPUTS_H

#include <sys/stat.h>
#include <time.h>

#include "launcher/words.h"

struct output_candidate {
	const char *path;
	bool certain;	    /* it follows "-o" or "--output" */
	struct stat before; /* all zero if there was no such file */
	time_t start;	    /* of the command */
};

/* In the order of the command. Without a certain one, "a.out" comes first. */
typedef PGO_VEC(struct output_candidate) output_candidates;

/* For a file whose name is known. Call it before the command runs. Borrows the path. */
struct output_candidate outputs_watch(const char *path);
bool outputs_has_changed(const struct output_candidate *candidate);

/* Call it before the command runs. Borrows the words. False if memory ran out. */
bool outputs_find(const word_list *arguments, output_candidates *ret);
/* The last candidate that has changed since, or NULL. */
const char *outputs_written(const output_candidates *candidates);

#endif
