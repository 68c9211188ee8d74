/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A profile knows a static function by its source's path or name, and clang says nothing when that
 * has changed. This finds such functions, and those that the source has lost.
 */
#ifndef PGOMETA_COMPILE_CLANG_MOVED_H
#define PGOMETA_COMPILE_CLANG_MOVED_H

#include "compile/clang_outcomes.h"

/* `hashes` has one for each of the unit's functions, or is NULL if they are not known. */
bool clang_moved_find(const struct clang_evidence *evidence, const uint64_t *hashes,
		      struct pgo_unit *unit, struct pgo_error *err);

#endif
