/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the globs of a policy match names. */
#ifndef PGOMETA_RULES_GLOB_H
#define PGOMETA_RULES_GLOB_H

#include "base/util.h"

/*
 * A glob without "/" is for the last part of the path. One with "/" is for the whole path or any
 * tail of it that begins a part, and its "*" matches "/" too.
 */
bool pgo_glob_fits_path(const char *glob, const char *path);
/* The part of such a glob that counts: what follows any leading slashes, dots and stars. */
const char *pgo_glob_skip_root(const char *glob);

/* For a name such as "lib/libz.a(inflate.o)": the whole, the archive, or the member. */
bool pgo_glob_fits_input(const char *glob, const char *input);

/* The whole name, which may also be given as it is: "operator[]" is no sensible glob. */
bool pgo_glob_fits_name(const char *glob, const char *name);

#endif
