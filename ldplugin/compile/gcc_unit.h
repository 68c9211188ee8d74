/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the unit record of a compile by GCC. */
#ifndef PGOMETA_COMPILE_GCC_UNIT_H
#define PGOMETA_COMPILE_GCC_UNIT_H

#include "codec/unit.h"
#include "compile/gcc_options.h"

/* What gcc.specs tells pgometa-as. */
struct gcc_compile {
	const char *version;
	bool partition;	    /* LTO is generating code; the rest is NULL then */
	const char *source; /* as on the command line */
	const char *base;   /* the name of its outputs, without a suffix */
	const char *dump;   /* the file of -fdump-ipa-profile, or NULL */
};

/* Fills a zeroed unit, but for the state of its map. False if memory ran out. */
bool gcc_unit_describe(const struct gcc_compile *compile, const struct gcc_options *options,
		       struct pgo_unit *unit);

#endif
