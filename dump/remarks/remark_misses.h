/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The calls that no phase inlined. */
#ifndef PGOMETA_REMARKS_REMARK_MISSES_H
#define PGOMETA_REMARKS_REMARK_MISSES_H

#include "remarks/remark_index.h"

struct remark_miss {
	const struct remark *remark; /* the last word on the call: of the last phase, the hottest */
	struct pgo_count hotness;
	/* After remark_presence_filter: the call instructions, and how often they run. */
	uint64_t copies;
	struct pgo_count count;
};

struct remark_misses {
	PGO_VEC(struct remark_miss) list;	/* one for each call site, hottest first */
	size_t in_system_headers;		/* left out */
	struct remark_miss hottest_system_call; /* of those; zeroed if there are none */
	size_t gone;				/* left out by remark_presence_filter */
};

/* Free the result's list with pgo_vec_deinit. */
struct remark_misses remark_misses_find(struct remark_index *index, bool with_system_headers);
bool remark_misses_in_system_header(const struct remark_log *log, const struct remark *remark);
/* No flag can inline a function that only the system's libraries define. */
bool remark_misses_calls_system_library(const struct remark_log *log, const struct remark *remark);
/* By count, then by hotness, and then those first that have a cost. */
void remark_misses_rank(struct remark_misses *misses);

#endif
