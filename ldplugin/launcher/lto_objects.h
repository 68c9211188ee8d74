/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The objects that lld kept from link-time optimisation. Its map calls them by names that no file
 * has, so they are recognised by the names and sizes of their sections. A zeroed set is empty.
 */
#ifndef PGOMETA_LAUNCHER_LTO_OBJECTS_H
#define PGOMETA_LAUNCHER_LTO_OBJECTS_H

#include "base/arena.h"
#include "base/map.h"
#include "base/vec.h"
#include "launcher/linker_map.h"

struct lto_objects {
	PGO_VEC(const char *) paths;
	struct pgo_map sections; /* (name, size) -> the only object that has such a section */
	struct pgo_arena arena;
};

/* Reads PREFIX, PREFIX1 and so on. False if memory ran out. */
bool lto_objects_read(struct lto_objects *objects, const char *prefix);
/* The path of the object that the entry must be from, or NULL. */
const char *lto_objects_find(const struct lto_objects *objects, const struct map_entry *entry);
void lto_objects_free(struct lto_objects *objects);

#endif
