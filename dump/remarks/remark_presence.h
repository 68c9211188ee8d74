/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the calls that the inliners missed among a binary's instructions. */
#ifndef PGOMETA_REMARKS_REMARK_PRESENCE_H
#define PGOMETA_REMARKS_REMARK_PRESENCE_H

#include "binary/binary.h"
#include "remarks/remark_misses.h"

/* Drops the misses that are no longer calls, and ranks the others by their blocks' counts. */
bool remark_presence_filter(struct remark_misses *misses, struct remark_index *index,
			    struct binary *binary, struct pgo_error *err);

#endif
