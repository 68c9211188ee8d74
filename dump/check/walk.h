/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the ELF files and static archives in directories and packages, writing nothing to disk. */
#ifndef PGOMETA_CHECK_WALK_H
#define PGOMETA_CHECK_WALK_H

#include <pgometa/error.h>

/* For a member that is held in memory: code, a zip file or an RPM package. */
#define DEFAULT_MAX_MEMBER_SIZE ((uint64_t)2 << 30)
/* A file may unpack to this many times its size, or to the limit for a member if that is more. */
#define MAX_EXPANSION 1000
/* Archives within archives. A compressed tar file takes two layers, and a .deb three. */
#define MAX_LAYERS 12

struct walk_place {
	const char *path;      /* in the innermost package, or on disk */
	const char *shown;     /* such as "app.deb(usr/bin/app)" */
	const char *disk_path; /* of the file itself, or of the outermost package */
	/* The innermost package, else the directory that was named; 0 for a file that was named. */
	uint32_t package;
	bool on_disk;
};

/* What the callbacks are given lasts only for the call. */
struct walker {
	/* Sees every file and directory. Returns false to pass it over. */
	bool (*accepts)(void *user, const struct walk_place *place);
	void (*visit)(void *user, const struct walk_place *place, struct pgo_bytes contents);
	/* Two members of a package are one file. Only one of them is visited, before or after. */
	void (*hard_link)(void *user, const struct walk_place *place,
			  const struct walk_place *first);
	/* A member that holds code was not accepted. `first` is the first of its names. */
	void (*skip_member)(void *user, const struct walk_place *first);
	/* The walk then goes on with the next file on disk. */
	void (*trouble)(void *user, const char *shown, const struct pgo_error *err);
	void *user;
	struct pgo_count max_member_size; /* if the user gave one */

	uint32_t packages; /* how many have been numbered */
};

/* Follows `path` if it is a symbolic link, but none below it. */
void walk_path(struct walker *walker, const char *path);

/* Walks a file that is in memory. False if it is of no kind that can hold code. */
bool walk_file(struct walker *walker, const struct walk_place *place, struct pgo_bytes contents);

#endif
