/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The name by which findings and .pgometa know an input. */
#ifndef PGOMETA_MERGE_INPUT_NAMES_H
#define PGOMETA_MERGE_INPUT_NAMES_H

#include "merge/input.h"

/*
 * The name to store, which is the same wherever the build runs. `directory` is the link's working
 * directory, or NULL. NULL if memory ran out.
 */
const char *merge_stored_name(const struct merge_input *input, const char *directory,
			      struct pgo_arena *arena);

#endif
