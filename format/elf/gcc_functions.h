/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The section .pgometa.gcc: which of the block map's functions GCC compiled, and on what counts. */
#ifndef PGOMETA_ELF_GCC_FUNCTIONS_H
#define PGOMETA_ELF_GCC_FUNCTIONS_H

#include <pgometa/blockmap.h>
#include <pgometa/layout.h>

#include "elf/object.h"

struct pgo_gcc_function {
	enum pgo_gcc_quality quality; /* of the entry count */
	enum pgo_outcome outcome;     /* as in its unit's record; unknown after LTO */
	unsigned flags;		      /* enum pgo_gcc_flag */
};

/* Whether a number of this quality counts executions, rather than weighing blocks. */
static inline bool pgo_gcc_quality_is_count(enum pgo_gcc_quality quality)
{
	return quality >= PGO_GCC_GUESSED;
}

/* Reads them once. Damage fails every call, and those before it are kept. */
bool pgo_gcc_functions_load(struct pgo_object *obj, struct pgo_error *err);
/* False if the record is not GCC's. */
bool pgo_gcc_function_find(const struct pgo_object *obj, const struct pgo_record *record,
			   struct pgo_gcc_function *ret);

#endif
