/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of the source files that debug information names. */
#ifndef PGOMETA_IO_SOURCE_FILES_H
#define PGOMETA_IO_SOURCE_FILES_H

#include "base/map.h"
#include "base/vec.h"

/* A zeroed set is empty. */
struct source_files {
	PGO_VEC(struct source_file) list;
	struct pgo_map by_path;
	PGO_VEC(char) line;
};

/*
 * The line of that number, from 1, without its line end; valid until the next call. NULL if the
 * file cannot be read or is shorter. Files are told apart by the pointer `path`.
 */
const char *source_files_line(void *source_files, const char *path, uint32_t number);
void source_files_deinit(struct source_files *files);

#endif
