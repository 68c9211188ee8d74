/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What valgrind leaves in the directory of a recording. */
#ifndef PGOMETA_TRACE_RECORDER_FILES_H
#define PGOMETA_TRACE_RECORDER_FILES_H

#include "base/fail.h"

/* Each is followed by a process's ID. */
#define RECORDER_PART "part."
#define RECORDER_LOG "log."

struct debug_info_failure {
	char *path;	   /* of the file that valgrind could not read; to be freed; NULL if none */
	bool before_start; /* no instruction of the command has run */
};

struct debug_info_failure recorder_find_debug_info_failure(const char *directory);

/* A file that ran in the place of another. */
struct substitute {
	const char *copy, *original;
};

struct trace_parts {
	size_t merged;
	size_t lost; /* processes that left no counts */
};

/*
 * Joins the parts, if there are any, into the trace, where objects get their build IDs and their
 * true names.
 */
bool recorder_merge_parts(const char *directory, struct substitute substitute,
			  const char *trace_path, struct trace_parts *ret, struct pgo_error *err);

#endif
