/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The source positions and source lines between a listing's instructions: objdump's -l and -S. */
#ifndef PGOMETA_VIEWS_LISTING_SOURCE_H
#define PGOMETA_VIEWS_LISTING_SOURCE_H

#include "base/map.h"
#include "binary/source_map.h"
#include "output/doc.h"

/* Set the members before `scope` and zero the rest. */
struct listing_source {
	struct source_map *map;
	bool positions;
	/* A file's line, or NULL if it cannot be read. The function is NULL to show no source. */
	const char *(*read_line)(void *user, const char *path, uint32_t number);
	void *user;
	int encoding; /* of discriminators, plus 1; 0 to recognise it */

	const struct source_scope *scope;
	struct source_position position;
	struct pgo_map furthest;  /* for each file, the last line shown so far */
	struct pgo_map encodings; /* of the compilation units met so far */
};

/* Prints what has changed since the last instruction. */
void listing_source_print(struct doc *doc, struct listing_source *listing, uint32_t section,
			  uint64_t address);
/* Makes the next instruction show its function and position, even if they are unchanged. */
void listing_source_restart(struct listing_source *listing);
void listing_source_deinit(struct listing_source *listing);

#endif
