/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What became of one call, or of the calls to one function, phase by phase. */
#ifndef PGOMETA_REMARKS_REMARK_HISTORY_H
#define PGOMETA_REMARKS_REMARK_HISTORY_H

#include "remarks/remark_index.h"

struct remark_event {
	const struct remark *remark;
	uint32_t site;
	uint64_t times; /* an inliner can come back to a call and say the same again */
};

typedef PGO_VEC(struct remark_event) remark_history;

/*
 * The selected remarks on `call`, which is FILE:LINE[:COLUMN] or a glob for the callee, by call
 * site and then by phase. Free with pgo_vec_deinit.
 */
remark_history remark_history_find(struct remark_index *index, const char *call);

#endif
