/* SPDX-License-Identifier: GPL-3.0-or-later */
/* File names in the form in which they are stored. */
#ifndef PGOMETA_BASE_PATHS_H
#define PGOMETA_BASE_PATHS_H

#include "base/arena.h"

/*
 * `path` as seen from the working directory, so that what is stored does not depend on where the
 * build was made. If the two have only the root in common, just the file's name is kept. The result
 * is in `arena` or is part of `path`. NULL if memory ran out.
 */
const char *pgo_path_relative(struct pgo_arena *arena, const char *path);

#endif
