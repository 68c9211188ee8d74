/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder shows the instrumentation profiles that format/profile reads. Start here, with all
 * that a .profdata or .gcda file holds, in one form for both.
 */
#ifndef PGOMETA_PROFILES_PROFILE_CONTENTS_H
#define PGOMETA_PROFILES_PROFILE_CONTENTS_H

#include <pgometa/error.h>
#include <pgometa/layout.h>

#include "base/arena.h"
#include "base/vec.h"

struct profiled_function {
	const char *name;   /* the symbol; NULL in a .gcda file */
	const char *source; /* of a static function, else NULL */
	uint32_t ident;	    /* what a .gcda file has in place of a name */
	bool context_sensitive;
	uint64_t hash; /* of the control flow */
	uint64_t counters, weight, max_count;
};

struct profile_totals {
	uint64_t functions, functions_ran, counters, weight, max_count;
};

struct profile_contents {
	enum pgo_profile_kind kind;
	uint64_t id;	       /* 0 for GCC */
	unsigned version;      /* of LLVM's format, or GCC's major version */
	bool coverage_only;    /* every counter is 0 or 1 */
	struct pgo_count runs; /* GCC's only, like the next */
	struct pgo_count sum_max;
	/* Context-sensitive records count a second run, so they are summed apart. */
	struct profile_totals totals, cs_totals;
	/* Heaviest first, with the context-sensitive ones after the others. */
	PGO_VEC(struct profiled_function) functions;
	struct pgo_arena arena;
};

/* Whether it starts as either kind of file does. */
bool profile_contents_has_magic(struct pgo_bytes file);
/* Does not keep `file`. After a failure there is nothing to release. */
bool profile_contents_init(struct profile_contents *profile, struct pgo_bytes file,
			   struct pgo_error *err);
void profile_contents_deinit(struct profile_contents *profile);

#endif
