/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What valgrind leaves in the directory of a recording. */
#ifndef PGOMETA_TRACE_RECORDER_FILES_H
#define PGOMETA_TRACE_RECORDER_FILES_H

#include "trace/recorder.h"

/* Each is followed by a process's ID. */
#define RECORDER_PART "part."
#define RECORDER_LOG "log."

struct debug_info_failure {
	char *path;	   /* of the file that valgrind choked on; to be freed; NULL if none */
	bool before_start; /* no instruction of the command has run */
};

struct debug_info_failure recorder_find_debug_info_failure(const char *directory);

/* A file that ran in the place of another. */
struct substitute {
	const char *copy, *original;
};

/* Joins the parts into the trace, where objects get their build IDs and their true names. */
bool recorder_merge_parts(const char *directory, struct substitute substitute,
			  struct recording *recording, struct pgo_error *err);

#endif
