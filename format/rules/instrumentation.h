/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells whether a file counts its execution, or writes a profile when it runs. */
#ifndef PGOMETA_RULES_INSTRUMENTATION_H
#define PGOMETA_RULES_INSTRUMENTATION_H

#include "elf/object.h"

/*
 * Sets *ret to static text that gives the evidence, such as "it has LLVM's profile counters
 * (section __llvm_prf_cnts)", or to NULL. A runtime as its compiler ships it is not instrumented,
 * but a linked file is if a runtime in it starts by itself.
 */
bool pgo_instrumentation_find(struct pgo_object *obj, const char **ret, struct pgo_error *err);

#endif
