/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a trace in any of the formats that we know. Messages do not name the file. */
#ifndef PGOMETA_TRACE_TRACE_READ_H
#define PGOMETA_TRACE_TRACE_READ_H

#include "io/lines.h"
#include "trace/trace.h"

/* `pgodump record` adds these comments to callgrind's format. */
#define CALLGRIND_BUILD_ID "# build-id: " /* of the object that the line before names */
#define CALLGRIND_PARTS "# parts: "	  /* how many follow */

/* Tells the format from the content. Free *ret with trace_deinit, after a failure too. */
bool trace_read(struct lines *lines, struct trace *ret, struct pgo_error *err);
bool trace_read_file(const char *path, struct trace *ret, struct pgo_error *err);

/* The readers behind trace_read. Each fills an empty trace. */
bool trace_callgrind_read(struct lines *lines, struct trace *trace, struct pgo_error *err);
bool trace_perf_read(struct lines *lines, struct trace *trace, struct pgo_error *err);
bool trace_fdata_read(struct lines *lines, struct trace *trace, struct pgo_error *err);
bool trace_plain_read(struct lines *lines, struct trace *trace, struct pgo_error *err);

/* As lines_fail, for a reader's state that has `lines` and `err`. */
#define trace_fail(reader, ...) lines_fail((reader)->lines, (reader)->err, __VA_ARGS__)

/* Gives `read` each line that is not blank, until it fails. */
bool trace_each_line(struct lines *lines, bool (*read)(void *reader, char *line), void *reader,
		     struct pgo_error *err);

#endif
