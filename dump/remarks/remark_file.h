/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the inliners' remarks from LLVM's optimisation records. */
#ifndef PGOMETA_REMARKS_REMARK_FILE_H
#define PGOMETA_REMARKS_REMARK_FILE_H

#include <pgometa/error.h>

#include "remarks/remark.h"

/* Reads files, and the records anywhere below directories, each once. Messages name the file. */
bool remark_file_read_paths(char *const *paths, size_t count, struct remark_log *log,
			    struct pgo_error *err);

#endif
