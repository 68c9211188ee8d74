/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What really ran: the counts of one or more traces, checked and laid on a program's graph. */
#ifndef PGOMETA_TRACE_OBSERVED_COUNTS_H
#define PGOMETA_TRACE_OBSERVED_COUNTS_H

#include "trace/flow.h"
#include "trace/trace.h"

/* How one trace fared. */
struct observed_source {
	const char *path; /* NULL for the post-link counts in the binary */
	const char *format;
	bool sampled;
	uint64_t checked, contradicted; /* as in struct trace_counts */
	/* Blocks whose inflow or outflow is not their count. Unknown for samples. */
	struct pgo_count unbalanced;
};

/* Zeroed, it is empty. */
struct observed_counts {
	struct flow flow; /* what no trace covers is unknown */
	bool sampled;	  /* the counts are numbers of samples, at least in part */
	PGO_VEC(struct observed_source) sources;
	bool *covered; /* for each function */
};

/*
 * Adds the trace that was read from `trace_path`, or refuses it as another build's. The binary's
 * path serves to find it among the traced objects. Messages do not name the trace.
 */
bool observed_counts_add_trace(struct observed_counts *observed, const struct cfg *cfg,
			       const char *binary_path, const struct trace *trace,
			       const char *trace_path, struct pgo_error *err);

/* Reads and adds the traces. The message names the trace. */
bool observed_counts_read(struct observed_counts *observed, const struct cfg *cfg,
			  const char *const *paths, size_t count, struct pgo_error *err);
/* Adds the counts that a post-link optimiser left in the block map. False if there are none. */
bool observed_counts_add_post_link(struct observed_counts *observed, const struct cfg *cfg);

void observed_counts_deinit(struct observed_counts *observed);

#endif
