/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * GCC's LTO plugin always comes before ours, so the linker does not show us the files that it
 * claims. But it lists them in its resolution file, which lasts until the linker has ended.
 */
#ifndef PGOMETA_PLUGIN_GCC_RESOLUTION_H
#define PGOMETA_PLUGIN_GCC_RESOLUTION_H

#include "merge/merge.h"

typedef void gcc_resolution_visitor(void *context, const struct merge_source *source);

/* Visits each file that the text of a resolution file lists. False if memory ran out. */
bool gcc_resolution_parse(struct pgo_bytes text, gcc_resolution_visitor *visit, void *context);

/* Adds the files of the list that this linker's command names, if any. False if memory ran out. */
bool gcc_resolution_add_inputs(struct merge *merge);

#endif
