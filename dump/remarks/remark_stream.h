/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the remarks of one record in YAML. */
#ifndef PGOMETA_REMARKS_REMARK_STREAM_H
#define PGOMETA_REMARKS_REMARK_STREAM_H

#include "io/lines.h"
#include "remarks/remark.h"

#define MAX_REMARK_BYTES (16 * 1024 * 1024)

/* Reads one stream as a file whose name tells `phase`. */
bool remark_stream_read(struct lines *lines, enum phase phase, struct remark_log *log,
			struct pgo_error *err);

#endif
