/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where in a file's code the hot blocks lie. */
#ifndef PGOMETA_REPORT_CODE_MAP_H
#define PGOMETA_REPORT_CODE_MAP_H

#include "binary/binary.h"
#include "binary/heat.h"
#include "report/locality.h"
#include "report/observed_heat.h"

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
	struct hot_pages hot;
};

/* Free the cells. A record that cannot be read is left out, and noted in the binary. */
struct code_map code_map_make(struct binary *binary, const struct heat_scale *scale);

#endif
