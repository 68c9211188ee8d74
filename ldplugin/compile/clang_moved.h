/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An IR-level profile knows a static function by the path of its source, and clang says nothing
 * when that path has changed. This finds such functions, and those that the source has lost.
 */
#ifndef PGOMETA_COMPILE_CLANG_MOVED_H
#define PGOMETA_COMPILE_CLANG_MOVED_H

#include "compile/clang_outcomes.h"

/* `names` and `hashes` are numbered as the unit's functions. */
bool clang_moved_find(const struct clang_evidence *evidence, const struct pgo_names *names,
		      const uint64_t *hashes, struct pgo_unit *unit, struct pgo_error *err);

#endif
