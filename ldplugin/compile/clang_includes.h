/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Looks for a hint in all the text that went into a unit: its source, its options, the headers that
 * clang listed, and those that it does not list, which are the forced and the precompiled ones.
 */
#ifndef PGOMETA_COMPILE_CLANG_INCLUDES_H
#define PGOMETA_COMPILE_CLANG_INCLUDES_H

#include "compile/clang_unit.h"
#include "compile/source_text.h"

/* Also true if some of the text is out of reach. */
bool clang_includes_may_have(const struct clang_run *run, const struct driver_source *source,
			     enum source_hint hint);

#endif
