/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a trace in any of the formats that we know. Messages do not name the file. */
#ifndef PGOMETA_TRACE_TRACE_READ_H
#define PGOMETA_TRACE_TRACE_READ_H

#include "io/lines.h"
#include "trace/trace.h"

/* Tells the format from the content. Free *ret with trace_deinit, after a failure too. */
bool trace_read(struct lines *lines, struct trace *ret, struct pgo_error *err);
bool trace_read_file(const char *path, struct trace *ret, struct pgo_error *err);

#endif
