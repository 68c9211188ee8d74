/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the separate debug file of a stripped ELF file, on the local disk only. */
#ifndef PGOMETA_INPUT_DEBUG_FILE_H
#define PGOMETA_INPUT_DEBUG_FILE_H

#include <pgometa/types.h>

/* How a file names its debug file. Points into the file's image. */
struct debug_reference {
	struct pgo_bytes build_id; /* empty if it has none */
	const char *link;	   /* the name in .gnu_debuglink, or NULL */
	uint32_t crc;
};

/* Directories to search before /usr/lib/debug. Zeroed, there are none. */
struct debug_directories {
	const char *const *items;
	size_t count;
};

/* Empty if `image` is not ELF. */
struct debug_reference debug_reference_of(struct pgo_bytes image);

/* Whether `candidate` has the same build ID or, if one of the two has none, the link's CRC. */
bool debug_file_matches(const struct debug_reference *reference, struct pgo_bytes candidate);

/*
 * The path, to be freed, of a matching debug file for the file at `path`, or NULL. Tries in turn
 *	DIRECTORY/.build-id/XX/REST.debug
 *	HOME/LINK and HOME/.debug/LINK, where HOME is the directory that really holds `path`
 *	DIRECTORY/HOME/LINK and DIRECTORY/LINK
 */
char *debug_file_find(const char *path, const struct debug_reference *reference,
		      struct debug_directories directories);

#endif
