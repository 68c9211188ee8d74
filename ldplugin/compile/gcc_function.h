/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One function of GCC's assembly, and the directives that describe it in the object. */
#ifndef PGOMETA_COMPILE_GCC_FUNCTION_H
#define PGOMETA_COMPILE_GCC_FUNCTION_H

#include "base/fail.h"
#include "base/map.h"
#include "base/out.h"
#include "base/vec.h"
#include "compile/gcc_comments.h"

/* The number of a label that the filter added; never 0. */
typedef uint32_t gcc_label;

struct gcc_block {
	uint32_t id;
	uint32_t flags; /* enum pgo_block_flag */
	struct gcc_count count;
	gcc_label start, end;
	size_t first_edge, edge_count;
};

/* The function's code in one section: all of it, or its hot or cold part. */
struct gcc_range {
	gcc_label start; /* at its symbol */
	size_t first_block;
};

struct gcc_call {
	struct gcc_text callee;
	uint64_t count;
};

/* A zeroed function is empty. */
struct gcc_function {
	struct gcc_text name;
	enum pgo_outcome outcome;
	unsigned flags; /* enum pgo_gcc_flag */
	/* Spans the code before GCC's first block, such as endbr64, and has the entry count. */
	struct gcc_block entry;

	PGO_VEC(struct gcc_range) ranges;
	PGO_VEC(struct gcc_block) blocks;
	PGO_VEC(struct gcc_edge) edges; /* between blocks with code */
	PGO_VEC(struct gcc_call) calls;
};

void gcc_label_write(struct pgo_out *out, gcc_label label);

/*
 * Writes the function's record in the block map, its count quality and its calls, then empties it.
 * The assembler must be in the section of the function's entry, and `section` a label there.
 */
bool gcc_function_write(struct gcc_function *function, gcc_label section, struct pgo_out *out,
			struct pgo_error *err);
void gcc_function_deinit(struct gcc_function *function);

#endif
