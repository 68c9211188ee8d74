/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds a .profdata file's functions by their symbols. The file's own hash table cannot, because
 * it has a static function under its source's path, which a linked file does not keep.
 */
#ifndef PGOMETA_PROFILE_PROFILE_INDEX_H
#define PGOMETA_PROFILE_PROFILE_INDEX_H

#include "base/map.h"
#include "base/vec.h"
#include "profile/profdata.h"

struct pgo_indexed_function {
	struct pgo_profdata_entry entry;
	uint64_t weight; /* see pgo_profdata_heaviest */
};

/* A zeroed index is empty. */
struct pgo_profile_index {
	const char *path; /* borrowed */
	struct pgo_profdata profile;
	PGO_VEC(struct pgo_indexed_function) functions; /* heaviest first */
	uint64_t weight;				/* of them all */
	uint64_t total, max_count; /* of every counter, the context-sensitive ones too */
	struct pgo_map symbols;
};

/* Reads the whole file. The message does not name it. After a failure the index is empty. */
bool pgo_profile_index_open(struct pgo_profile_index *index, const char *path,
			    struct pgo_error *err);
void pgo_profile_index_deinit(struct pgo_profile_index *index);

/* Each gives NULL unless exactly one function fits. */
const struct pgo_indexed_function *pgo_profile_index_global(const struct pgo_profile_index *index,
							    const char *symbol, size_t length);
/* Only the last part of the path `source` is compared. If it is NULL, any source fits. */
const struct pgo_indexed_function *pgo_profile_index_static(const struct pgo_profile_index *index,
							    const char *symbol, size_t length,
							    const char *source);

#endif
