/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the calls that the inliners missed among a binary's instructions. */
#ifndef PGOMETA_ANALYSIS_REMARK_PRESENCE_H
#define PGOMETA_ANALYSIS_REMARK_PRESENCE_H

#include "analysis/remark_misses.h"
#include "model/instruction.h"
#include "model/source.h"
#include "model/subject.h"

/* Drops the misses that are no longer calls, and ranks the others by their blocks' counts. */
void remark_misses_keep_present(struct remark_misses *misses, struct remark_index *index,
				struct subject *binary, struct source_map *map,
				struct decoder *decoder);

#endif
