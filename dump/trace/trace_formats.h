/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A reader for each format. The table in trace_read.c chooses among them. */
#ifndef PGOMETA_TRACE_TRACE_FORMATS_H
#define PGOMETA_TRACE_TRACE_FORMATS_H

#include "io/lines.h"
#include "trace/trace.h"

/* `pgodump record` adds these comments to callgrind's format. */
#define CALLGRIND_BUILD_ID "# build-id: " /* of the object that the line before names */
#define CALLGRIND_PARTS "# parts: "	  /* how many follow */

/* Each fills an empty trace. */
bool trace_callgrind_read(struct lines *lines, struct trace *trace, struct pgo_error *err);
bool trace_perf_read(struct lines *lines, struct trace *trace, struct pgo_error *err);
bool trace_fdata_read(struct lines *lines, struct trace *trace, struct pgo_error *err);
bool trace_plain_read(struct lines *lines, struct trace *trace, struct pgo_error *err);

/* As lines_fail, for a reader's state that has `lines` and `err`. */
#define trace_fail(reader, ...) lines_fail((reader)->lines, (reader)->err, __VA_ARGS__)

#endif
