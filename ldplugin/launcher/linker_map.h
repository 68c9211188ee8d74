/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the input sections from a linker's map, in the layout of ld.bfd and gold, lld or mold. */
#ifndef PGOMETA_LAUNCHER_LINKER_MAP_H
#define PGOMETA_LAUNCHER_LINKER_MAP_H

#include "base/util.h"

/* Part of the map; not NUL-terminated. */
struct map_text {
	const char *start;
	size_t length;
};

struct map_entry {
	/* For a discarded section this is a word of the heading above it, in any language. */
	struct map_text output_section;
	struct map_text file; /* "FILE" or "ARCHIVE(MEMBER)" */
	struct map_text section;
	uint64_t address, size;
};

enum map_layout {
	MAP_GNU,
	MAP_LLD,
	MAP_MOLD
};

struct linker_map {
	struct map_text rest;
	enum map_layout layout;
	struct map_text output_section;
	bool past_loads; /* ld.bfd's "LOAD" lines, which follow its discarded sections */
};

struct linker_map linker_map_over(struct pgo_bytes bytes);
/* False at the end. A map holds much else, so a line that is not understood is passed over. */
bool linker_map_next(struct linker_map *map, struct map_entry *ret);
/* Steps instead to the next object or archive that ld.bfd says it loaded. */
bool linker_map_next_load(struct linker_map *map, struct map_text *ret);

#endif
