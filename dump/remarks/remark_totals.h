/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How many calls each inliner took and left. */
#ifndef PGOMETA_REMARKS_REMARK_TOTALS_H
#define PGOMETA_REMARKS_REMARK_TOTALS_H

#include "remarks/remark_index.h"

struct remark_total {
	enum phase phase;
	const char *inliner;
	uint64_t inlined, missed;
	uint64_t inferred; /* of those, the remarks whose phase or inliner is */
};

typedef PGO_VEC(struct remark_total) remark_totals;

/* Of the selected remarks, in the order of the pipeline. Free with pgo_vec_deinit. */
remark_totals remark_totals_count(struct remark_index *index);

#endif
