/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out what clang made of the profile of each function of one unit. */
#ifndef PGOMETA_COMPILE_CLANG_OUTCOMES_H
#define PGOMETA_COMPILE_CLANG_OUTCOMES_H

#include "codec/unit.h"
#include "compile/clang_messages.h"
#include "compile/definitions.h"
#include "profile/profdata.h"

struct clang_evidence {
	const struct pgo_profdata *profile;
	const struct definitions *definitions;
	/* The lines that clang printed for this unit. */
	const struct clang_function *functions;
	size_t function_count;
	/* What the profile has before the name of one of its static functions. */
	const char *static_prefix;

	/* With a front-end profile, what clang's warnings leave possible. */
	bool may_lack_functions;
	bool lacks_whole_unit;
	/* With an IR-level profile, whether its second, context-sensitive round was applied. */
	bool uses_context;
};

/* What the evidence left open. The unit's IR would settle it. */
enum clang_doubt {
	CLANG_DOUBT_LINKAGE = 1 << 0, /* a changed inline function, or an unrelated static one? */
	CLANG_DOUBT_ABSENT = 1 << 1   /* a new function, or one that gets no counters? */
};

/* Each appends to the unit's functions, whose names it borrows from the evidence. */
bool clang_outcomes_of_ir_profile(const struct clang_evidence *evidence, struct pgo_unit *unit,
				  unsigned *doubts, struct pgo_error *err);
/* Unless the definitions are from IR, clang must have said that no function was mismatched. */
bool clang_outcomes_of_front_end_profile(const struct clang_evidence *evidence,
					 struct pgo_unit *unit, struct pgo_error *err);

/* For those two: looks up a static function of this unit. */
enum pgo_step clang_outcomes_find_static(const struct clang_evidence *evidence, const char *name,
					 struct pgo_profdata_entry *ret, struct pgo_error *err);
/* For those two: the flags of a function in the record, from those of its definition. */
unsigned clang_outcomes_linkage(unsigned definition);

#endif
