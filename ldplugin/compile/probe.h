/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds out what a compiler is and which of our flags it takes, by trying. Results are cached. */
#ifndef PGOMETA_COMPILE_PROBE_H
#define PGOMETA_COMPILE_PROBE_H

#include <pgometa/layout.h>

#include "compile/compiler.h"

enum probe_feature {
	PROBE_MAP = 1 << 0,
	PROBE_FUNCTION_TRACE = 1 << 1, /* a line for each function that meets an IR-level profile */
	PROBE_INLINER_LIST = 1 << 2,   /* a line for each function that was inlined */
	PROBE_WARNINGS = 1 << 3,       /* no script or configuration file turns warnings off */
	PROBE_MESSAGES = 1 << 4,       /* what it prints reaches our standard error */
	PROBE_BUFFERING = 1 << 5       /* GCC can load the library that buffers its dump */
};

/* It is cached as it lies in memory. */
struct probe_result {
	enum pgo_compiler compiler;
	unsigned features;
	char version[24]; /* clang's */
};

/* A compiler that cannot be probed is PGO_COMPILER_UNKNOWN. */
void probe_compiler(const struct compiler *compiler, const word_list *target_options,
		    struct probe_result *ret);

/* Appends the flags that ask for those features. False if memory ran out. */
bool probe_add_flags(enum pgo_compiler compiler, unsigned features, struct pgo_arena *arena,
		     word_list *flags);

#endif
