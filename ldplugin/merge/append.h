/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds .pgometa and .note.pgometa to a linked file. */
#ifndef PGOMETA_MERGE_APPEND_H
#define PGOMETA_MERGE_APPEND_H

#include "merge/merge.h"

/*
 * `obj` is the file at `path`. The sections, a longer table of names and a new section table go
 * after its end, and one write to the ELF header then brings them into use. So at every moment,
 * and after a failure, the file is whole.
 */
bool merge_append(const char *path, const struct pgo_object *obj, const struct merge *merge,
		  const struct pgo_inventory *inventory, struct pgo_error *err);

#endif
