/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds the objects that link-time optimisation has generated in a directory. */
#ifndef PGOMETA_MERGE_LTO_OBJECTS_H
#define PGOMETA_MERGE_LTO_OBJECTS_H

#include "merge/merge.h"

struct merge_lto_objects {
	size_t added;
	size_t damaged; /* cut short, as on a full disk */
};

/*
 * Takes the files whose names end in ".o": those named by a number in that order, and the others
 * in an order that depends only on their contents. A file whose name starts with `cached_prefix`,
 * which may be NULL, is left out if it repeats another. False if memory ran out.
 */
bool merge_add_lto_objects(struct merge *merge, const char *directory, const char *cached_prefix,
			   struct merge_lto_objects *ret);

#endif
