/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the text that the real assembler gets: GCC's, with the block map and the unit record. */
#ifndef PGOMETA_COMPILE_GCC_REWRITE_H
#define PGOMETA_COMPILE_GCC_REWRITE_H

#include "compile/gcc_filter.h"

/* Without a `target`, only the record is added. Only the filter can find fault with the text. */
bool gcc_rewrite(struct gcc_text text, const struct gcc_target *target, const struct pgo_unit *unit,
		 struct pgo_out *out, struct pgo_error *err);

/* Whether any function of annotated assembly ran, or is known from a profile not to have run. */
bool gcc_shows_profile(struct gcc_text text);

#endif
