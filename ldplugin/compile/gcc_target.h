/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What differs between the assembly languages that the filter reads. */
#ifndef PGOMETA_COMPILE_GCC_TARGET_H
#define PGOMETA_COMPILE_GCC_TARGET_H

#include "compile/gcc_text.h"

enum gcc_transfer {
	GCC_TRANSFER_NONE,
	GCC_TRANSFER_CALL,
	GCC_TRANSFER_JUMP
};

struct gcc_instruction {
	enum gcc_transfer transfer; /* conditional branches are NONE */
	bool indirect;
	struct gcc_text symbol; /* the destination; empty for a local label, or if not known */
};

struct gcc_target {
	const char *comment; /* starts one, with its space */
	const char *asm_end; /* the line after an asm statement */
	const char *trailer; /* starts the comment after a directive */
	struct gcc_instruction (*decode)(struct gcc_text line, bool intel_syntax);
};

/* For the output of -dumpmachine; NULL if the filter does not read that target's assembly. */
const struct gcc_target *gcc_target_named(const char *triple);

#endif
