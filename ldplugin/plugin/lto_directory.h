/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * ld.bfd does not show a plugin the objects that LTO generates. But LLVM and GCC both write them
 * in TMPDIR, so while they work, TMPDIR is a directory of ours that holds nothing else.
 */
#ifndef PGOMETA_PLUGIN_LTO_DIRECTORY_H
#define PGOMETA_PLUGIN_LTO_DIRECTORY_H

#include "merge/merge.h"

struct lto_directory {
	char *path;
	char *previous; /* the value of TMPDIR, or NULL */
};

/* Call it before any thread starts. False if there is no such directory to be had. */
bool lto_directory_init(struct lto_directory *directory);
/* Also restores TMPDIR. False if memory ran out. `merge` may be NULL. */
bool lto_directory_add_objects(const struct lto_directory *directory, struct merge *merge);
/* Accepts a zeroed one. */
void lto_directory_deinit(struct lto_directory *directory);

#endif
