/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The comments that -dA puts around each basic block:
 *
 *	# BLOCK 4, count:857 (precise) seq:2
 *	# PRED: 6 [85.7%]  count:857 (adjusted) (CAN_FALLTHRU)
 *	# SUCC: 5 [99.9%]  count:856 (precise) (FALLTHRU) a.c:7:3 EXIT [0.1%]  count:1 (precise)
 */
#ifndef PGOMETA_COMPILE_GCC_COMMENTS_H
#define PGOMETA_COMPILE_GCC_COMMENTS_H

#include <pgometa/layout.h>

#include "compile/gcc_text.h"

struct gcc_count {
	uint64_t value; /* executions if pgo_gcc_quality_is_count, else a relative weight */
	enum pgo_gcc_quality quality;
};

struct gcc_block_comment {
	uint32_t id;
	struct gcc_count count;
	bool starts_function;
};

/* GCC numbers its two blocks without code like this, and the others from 2. */
enum {
	GCC_ENTRY_BLOCK,
	GCC_EXIT_BLOCK,
	GCC_FIRST_BLOCK
};

enum gcc_edge_flag {
	GCC_EDGE_FALLS_THROUGH = 1 << 0,
	GCC_EDGE_EXCEPTION = 1 << 1,
	GCC_EDGE_TAIL_CALL = 1 << 2
};

struct gcc_edge {
	uint32_t block; /* at the other end */
	unsigned flags;
	bool has_probability;
	uint32_t per_mille;
	struct gcc_count count;
};

/* `text` is what follows "BLOCK ". */
bool gcc_comment_read_block(struct gcc_text text, struct gcc_block_comment *ret);
/*
 * Takes the next edge from what follows "PRED:" or "SUCC:". `edge` holds the one before it, or
 * zeros.
 */
enum pgo_step gcc_comment_next_edge(struct gcc_text *list, struct gcc_edge *edge);

#endif
