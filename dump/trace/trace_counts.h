/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The counts that a trace states outright. Those that it only implies are left unknown. */
#ifndef PGOMETA_TRACE_TRACE_COUNTS_H
#define PGOMETA_TRACE_TRACE_COUNTS_H

#include "trace/flow.h"
#include "trace/trace_place.h"

struct trace_counts {
	struct flow flow;
	uint64_t *exits; /* for flow_solve */
	bool *departed;	 /* for each block: a call or return left it */
	bool *covered;	 /* for each function: the trace covers it */
	bool ran;	 /* some of the mapped code did */
	/* Distinct facts that were held against the block map, and those that contradict it. */
	uint64_t checked, contradicted;
};

struct trace_counts trace_counts_gather(const struct cfg *cfg, const struct placed_trace *placed);
void trace_counts_deinit(struct trace_counts *traced);

#endif
