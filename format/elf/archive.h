/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The members of an ar archive: GNU, BSD or thin. libelf and libarchive refuse thin ones. */
#ifndef PGOMETA_ELF_ARCHIVE_H
#define PGOMETA_ELF_ARCHIVE_H

#include "base/arena.h"
#include "base/cursor.h"

/* Its strings last until pgo_archive_deinit. */
struct pgo_member {
	const char *name; /* as stored; in a thin archive, a path */
	const char *path; /* the file that holds a thin archive's member; else NULL */
	uint64_t offset;  /* of the data in the archive, as a linker tells its plugins; 0 if thin */
	uint64_t size;
	/* If not 0, `path` is an ordinary archive, and the member's header is at this offset. */
	uint64_t nested_header;
};

struct pgo_archive {
	const char *path;
	struct pgo_bytes bytes, long_names;
	size_t at;
	bool thin;
	struct pgo_bytes mapping; /* of the last thin member that was read */
	struct pgo_arena arena;
};

bool pgo_archive_has_magic(struct pgo_bytes bytes);

/* Borrows both arguments. `bytes` must pass pgo_archive_has_magic; `path` locates thin members. */
struct pgo_archive pgo_archive_open(const char *path, struct pgo_bytes bytes);
/* Steps over the symbol index and the name table. After an error, the next step is the end. */
enum pgo_step pgo_archive_next(struct pgo_archive *archive, struct pgo_member *ret,
			       struct pgo_error *err);
/*
 * The member's contents, which in a thin archive last until the next read. A member of a nested
 * archive is given its own name. A failure harms no other member.
 */
bool pgo_archive_read(struct pgo_archive *archive, struct pgo_member *member, struct pgo_bytes *ret,
		      struct pgo_error *err);
void pgo_archive_deinit(struct pgo_archive *archive);

#endif
