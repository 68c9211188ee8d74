/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Questions to the GCC that is running us, which names itself in $COLLECT_GCC. */
#ifndef PGOMETA_COMPILE_GCC_DRIVER_H
#define PGOMETA_COMPILE_GCC_DRIVER_H

#include "compile/gcc_options.h"

/* The line that it prints for an option such as -dumpmachine, or NULL. */
const char *gcc_driver_ask(const struct gcc_options *options, const char *question,
			   struct pgo_arena *arena, struct pgo_error *err);

#endif
