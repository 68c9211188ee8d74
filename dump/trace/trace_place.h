/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds one binary among the objects of a trace, and puts its counts at link-time addresses. */
#ifndef PGOMETA_TRACE_TRACE_PLACE_H
#define PGOMETA_TRACE_TRACE_PLACE_H

#include "binary/cfg.h"
#include "trace/trace.h"

/* As in struct trace_object. An address outside the binary's code is TRACE_ELSEWHERE. */
struct placed_count {
	uint64_t a, b, count;
};

/* Sorted by address, so that nothing depends on the order of a hash table. */
typedef PGO_VEC(struct placed_count) placed_counts;

struct placed_trace {
	const struct trace *trace;
	placed_counts counts[TRACE_KIND_COUNT];
	bool identified; /* by build ID or by name; if not, it is the object that fits best */
};

/* `path` is the binary's. Free *ret after a failure too. */
bool trace_place(const struct trace *trace, const struct cfg *cfg, const char *path,
		 struct placed_trace *ret, struct pgo_error *err);
void trace_place_deinit(struct placed_trace *placed);

#endif
