/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an input's path says about it. */
#ifndef PGOMETA_MERGE_INPUT_NAMES_H
#define PGOMETA_MERGE_INPUT_NAMES_H

#include "merge/input.h"

/*
 * The name to store, which is the same wherever the build runs. `directory` is the link's working
 * directory, or NULL. NULL if memory ran out.
 */
const char *merge_stored_name(const struct merge_input *input, const char *directory,
			      struct pgo_arena *arena);

/* Whether a file, or a symbol that an object defines, shows that the toolchain supplied it. */
bool merge_is_runtime_file(const char *path);
bool merge_is_runtime_symbol(const char *producer, const char *name);

#endif
