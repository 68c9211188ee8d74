/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the comments of -dA into a block map, in one pass that remembers one function at a time. */
#ifndef PGOMETA_COMPILE_GCC_FILTER_H
#define PGOMETA_COMPILE_GCC_FILTER_H

#include "base/fail.h"
#include "base/out.h"
#include "codec/unit.h"
#include "compile/gcc_target.h"

/*
 * Copies assembly to `out`, with labels at the blocks' bounds and the directives that make the map.
 * `unit` gives the functions' outcomes. After a failure the output is of no use.
 */
bool gcc_filter(struct gcc_text text, const struct gcc_target *target, const struct pgo_unit *unit,
		struct pgo_out *out, struct pgo_error *err);

#endif
