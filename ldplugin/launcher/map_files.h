/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The files that a linker's map names: what each is, and in which order they were loaded. */
#ifndef PGOMETA_LAUNCHER_MAP_FILES_H
#define PGOMETA_LAUNCHER_MAP_FILES_H

#include "base/names.h"
#include "launcher/command.h"
#include "launcher/linker_map.h"
#include "merge/merge.h"

struct map_file {
	const char *name;	    /* as the map has it */
	struct merge_source source; /* its path is NULL if there is no such file */
	size_t place;		    /* on the command line */
	uint32_t number;	    /* in the order of the map */
	uint32_t input;		    /* for the caller */
};

struct map_files {
	PGO_VEC(struct map_file) all; /* in the order of loading, as nearly as can be told */
	uint32_t *positions;	      /* in `all`, by number */
	struct pgo_names names;
	bool has_llvm_lto;
	struct pgo_arena arena;
};

/* `lto_path` is where LLVM kept its objects, or NULL. False if memory ran out; free it then too. */
bool map_files_read(struct map_files *ret, struct pgo_bytes map, const struct link_command *command,
		    const char *lto_path);
/* The file of an entry of that map. */
struct map_file *map_files_of(const struct map_files *files, const struct map_entry *entry);
void map_files_free(struct map_files *files);

#endif
