/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file's DWARF debug information, read through libdw. Messages do not name the file. */
#ifndef PGOMETA_BINARY_DEBUG_INFO_H
#define PGOMETA_BINARY_DEBUG_INFO_H

#include "binary/source_map.h"
#include "elf/object.h"

#define MAX_INLINE_DEPTH 1000
#define MAX_DWARF_REREADING 64
/* DW_RLE_offset_pair, with two operands of one byte. */
#define SMALLEST_RANGE_BYTES 3

struct debug_info;

/*
 * Reads `obj`, which is at `path`; that is NULL for an archive's member. The result is NULL if
 * there is no debug information. If it is damaged, the map is empty and holds the error.
 */
struct debug_info *debug_info_open(struct pgo_object *obj, const char *path, struct pgo_error *err);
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
