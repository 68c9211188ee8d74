/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Narrows many globs down to the few that may fit a name. Each glob is filed under a piece of its
 * literal text, which every name that it fits must contain.
 */
#ifndef PGOMETA_RULES_GLOB_INDEX_H
#define PGOMETA_RULES_GLOB_INDEX_H

#include "base/map.h"
#include "base/vec.h"

/* A zeroed index is empty. Globs are numbered from 0 in the order in which they were added. */
struct pgo_glob_index {
	/* A trie of the pieces, whose root is node 0. */
	struct pgo_map edges; /* (node, byte) -> node */
	PGO_VEC(struct pgo_glob_node) nodes;
	PGO_VEC(uint32_t) earlier; /* for each glob, the one filed before it under the same piece */
	PGO_VEC(uint32_t) found;
	uint64_t searches;
};

/* False if memory ran out. */
bool pgo_glob_index_add(struct pgo_glob_index *index, const char *glob);
/*
 * Leaves in index->found, in ascending order, every glob that fits one of the names or a part of
 * one, and perhaps some that do not. A name may be NULL.
 */
void pgo_glob_index_search(struct pgo_glob_index *index, const char *const *names, size_t count);
void pgo_glob_index_deinit(struct pgo_glob_index *index);

#endif
