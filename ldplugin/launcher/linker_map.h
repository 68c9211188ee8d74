/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the input sections from the map of lld or mold. */
#ifndef PGOMETA_LAUNCHER_LINKER_MAP_H
#define PGOMETA_LAUNCHER_LINKER_MAP_H

#include "base/util.h"

/* Part of the map; not NUL-terminated. */
struct map_text {
	const char *start;
	size_t length;
};

struct map_entry {
	struct map_text output_section;
	struct map_text file; /* "FILE" or "ARCHIVE(MEMBER)" */
	struct map_text section;
	uint64_t address, size;
};

struct linker_map {
	struct map_text rest;
	bool has_load_addresses; /* as lld's has, whose sizes are hexadecimal too */
	struct map_text output_section;
};

struct linker_map linker_map_over(struct pgo_bytes bytes);
/* False at the end. A map holds much else, so a line that is not understood is passed over. */
bool linker_map_next(struct linker_map *map, struct map_entry *ret);

#endif
