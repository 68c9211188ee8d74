/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tracing a command, and every process that it starts, with callgrind. */
#ifndef PGOMETA_TRACE_RECORDER_H
#define PGOMETA_TRACE_RECORDER_H

#include "io/process.h"

struct recording {
	const char *const *command; /* ends with NULL */
	const char *trace_path;
	struct process_output output;

	/* The results. */
	int status;    /* the command's */
	size_t parts;  /* merged into the trace */
	size_t lost;   /* processes that were killed, or still run, and so left no counts */
	bool stripped; /* valgrind could not read the program's DWARF, so a copy ran */
};

/* False if there is no trace. A command that fails still leaves one. */
bool recorder_run(struct recording *recording, struct pgo_error *err);

/* Writes the ELF file `from` without its debug sections to `to`, which may be the same. */
bool recorder_strip_debug(const char *from, const char *to, struct pgo_error *err);

#endif
