/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where in a file's code the hot blocks lie. */
#ifndef PGODUMP_ANALYSIS_CODE_MAP_H
#define PGODUMP_ANALYSIS_CODE_MAP_H

#include "analysis/heat.h"
#include "model/subject.h"

#define CODE_PAGE_SIZE 4096

enum {
	CODE_MAP_COLUMNS = 256,
	CODE_MAP_ROWS = 8
};

/* A stretch of code, which takes after its hottest block. */
struct code_cell {
	uint64_t address;
	const struct pgo_function *function; /* NULL if the block map has nothing here */
	struct pgo_count count;
	enum heat heat;
};

/* The code sections end to end, in equal cells. "Hot" is LLVM's: HEAT_WARM and above. */
struct code_map {
	PGO_VEC(struct code_cell) cells; /* none if no block has a count */
	uint64_t cell_size;
	uint64_t code_bytes;
	uint64_t hot_bytes;
	uint64_t hot_pages; /* that hold some hot block */
	/* The shortest run of pages that has most of their executions; at least `hot_pages`. */
	uint64_t stretch_pages;
	/* What the hot blocks would fill side by side, and what the ranges that hold them would. */
	uint64_t packed_block_pages, packed_function_pages;
};

/* Free the cells. A record that cannot be read is left out, and noted in the subject. */
struct code_map map_code(struct subject *subject);

enum locality {
	LOCALITY_PACKED,  /* the hot blocks lie together */
	LOCALITY_GROUPED, /* their functions do */
	LOCALITY_LOOSE,
	LOCALITY_SCATTERED /* another order of the functions would bring them much closer */
};

enum locality code_map_locality(const struct code_map *map);

#endif
