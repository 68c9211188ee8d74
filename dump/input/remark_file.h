/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the inliners' remarks from LLVM's optimisation records. */
#ifndef PGOMETA_INPUT_REMARK_FILE_H
#define PGOMETA_INPUT_REMARK_FILE_H

#include "input/lines.h"
#include "model/remark.h"

#define MAX_REMARK_BYTES (16 * 1024 * 1024)

/* Reads one stream as a file whose name tells `phase`. */
bool remarks_read_lines(struct lines *lines, enum phase phase, struct remark_log *log,
			struct pgo_error *err);

/* Reads files, and the records anywhere below directories, each once. Messages name the file. */
bool remarks_read_paths(char *const *paths, size_t count, struct remark_log *log,
			struct pgo_error *err);

#endif
