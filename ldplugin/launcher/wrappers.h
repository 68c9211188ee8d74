/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Programs that run the command that follows their own arguments, such as ccache and nice. */
#ifndef PGOMETA_LAUNCHER_WRAPPERS_H
#define PGOMETA_LAUNCHER_WRAPPERS_H

#include "base/util.h"

bool wrapper_is_known(const char *program);

/*
 * If `words`, which end with NULL, start with a known wrapper, finds the command that it runs;
 * otherwise NULL. Sets *directory if the wrapper is told to change to one.
 */
const char *const *wrapper_command(const char *const *words, const char **directory);

#endif
