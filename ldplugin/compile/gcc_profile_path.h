/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where GCC looks for a unit's .gcda file, and where the file may be instead. */
#ifndef PGOMETA_COMPILE_GCC_PROFILE_PATH_H
#define PGOMETA_COMPILE_GCC_PROFILE_PATH_H

#include "compile/gcc_options.h"

/* `base` is the name of the unit's outputs without a suffix. NULL if memory ran out. */
const char *gcc_profile_path(const struct gcc_options *options, const char *base,
			     struct pgo_arena *arena);

struct gcc_nearby_profile {
	const char *path; /* or NULL */
	bool is_beside;	  /* and so is less likely to be another program's */
};

/*
 * Finds a .gcda file that is named after the unit's object or source: beside the missing file, the
 * object or the source; else in the same place in a neighbouring build directory, or one level
 * below the working directory. False if memory ran out.
 */
bool gcc_profile_find_nearby(const char *missing, const char *base, const char *source,
			     struct pgo_arena *arena, struct gcc_nearby_profile *ret);

#endif
