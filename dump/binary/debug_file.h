/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the separate debug file of a stripped ELF file, on the local disk only. */
#ifndef PGOMETA_BINARY_DEBUG_FILE_H
#define PGOMETA_BINARY_DEBUG_FILE_H

#include "elf/object.h"
#include "support/text.h"

/* What .gnu_debuglink says. */
struct debug_link {
	const char *name; /* lasts as long as its object; NULL if there is no link */
	uint32_t crc;
};

struct debug_link debug_file_link(const struct pgo_object *obj);
/* The CRC that a link to this file would hold. */
uint32_t debug_file_crc(struct pgo_bytes image);

/*
 * The path, to be freed, of the debug file for `obj`, the file at `path`; or NULL. It has the same
 * build ID or, if one of the two has none, the link's CRC. These are tried in turn, with DIRECTORY
 * each of `directories` and then /usr/lib/debug:
 *	DIRECTORY/.build-id/XX/REST.debug
 *	HOME/LINK and HOME/.debug/LINK, where HOME is the directory that really holds `path`
 *	DIRECTORY/HOME/LINK and DIRECTORY/LINK
 */
char *debug_file_find(const char *path, struct pgo_object *obj, string_list directories);
/*
 * The same for the supplementary file that dwz made, given the `link` and the build ID that the
 * file at `path` has for it. Each directory also stands in for a /usr/lib/debug in the link.
 */
char *debug_file_find_supplement(const char *path, const char *link, const char *build_id,
				 string_list directories);

#endif
