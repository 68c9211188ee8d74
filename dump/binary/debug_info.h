/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file's DWARF debug information, read through libdw. Messages do not name the file. */
#ifndef PGOMETA_BINARY_DEBUG_INFO_H
#define PGOMETA_BINARY_DEBUG_INFO_H

#include "binary/debug_file.h"
#include "binary/source_map.h"

#define MAX_INLINE_DEPTH 1000
#define MAX_DWARF_REREADING 64

struct debug_info;

/*
 * Opens a linked file or a relocatable object or, if it is stripped, its separate debug file.
 * The fault is PGO_E_FORMAT if there is no debug information, with a message that says what to do.
 */
struct debug_info *debug_info_open(const char *path, string_list directories,
				   struct pgo_error *err);
/* Reads a copy of `image`, such as an archive's member. Looks for no separate file. */
struct debug_info *debug_info_open_memory(struct pgo_bytes image, struct pgo_error *err);
/* Accepts NULL. */
void debug_info_destroy(struct debug_info *info);

/* NULL for NULL. */
struct source_map *debug_info_map(struct debug_info *info);

/*
 * Visits the linkage name, else the name, of every function that is defined, inlined or declared.
 * A name can come more than once, and lasts as long as `info`.
 */
bool debug_info_each_function(struct debug_info *info, void (*visit)(void *user, const char *name),
			      void *user, struct pgo_error *err);

#endif
