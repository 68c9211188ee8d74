/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells which phase and which inliner wrote each remark. */
#ifndef PGOMETA_REMARKS_REMARK_ORIGIN_H
#define PGOMETA_REMARKS_REMARK_ORIGIN_H

#include "remarks/remark.h"

/* Fills in `phase`, `inliner` and whether they are inferred. Call it once, after all reading. */
void remark_origin_find(struct remark_log *log);

#endif
