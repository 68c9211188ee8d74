/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The archives of a link, each mapped and indexed once. A zeroed set is empty. */
#ifndef PGOMETA_MERGE_ARCHIVES_H
#define PGOMETA_MERGE_ARCHIVES_H

#include "base/map.h"
#include "base/names.h"
#include "elf/archive.h"

struct merge_member {
	struct pgo_member member;
	uint32_t next; /* of the same name, or PGO_NO_INDEX */
};

struct merge_archive {
	struct pgo_bytes image;
	struct pgo_archive reader;
	PGO_VEC(struct merge_member) members;
	struct pgo_map index;
};

struct merge_archives {
	struct pgo_names paths;
	PGO_VEC(struct merge_archive) all; /* by the number of the path */
};

/*
 * The result holds until the next call; the members' bytes and names hold until the set is freed.
 */
struct merge_archive *merge_archive_open(struct merge_archives *archives, const char *path,
					 struct pgo_error *err);
/* The first member of that name, or if `name` is NULL the one at that offset; else PGO_NO_INDEX. */
uint32_t merge_archive_find(const struct merge_archive *archive, const char *name, uint64_t offset);
void merge_archives_deinit(struct merge_archives *archives);

#endif
