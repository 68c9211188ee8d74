/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells whether a file's own code counts its execution. */
#ifndef PGOMETA_RULES_INSTRUMENTATION_H
#define PGOMETA_RULES_INSTRUMENTATION_H

#include "elf/object.h"

/*
 * Sets *ret to static text that gives the evidence, such as "it has LLVM's profile counters
 * (section __llvm_prf_cnts)", or to NULL. A profile runtime alone is not instrumented.
 */
bool pgo_instrumentation_find(struct pgo_object *obj, const char **ret, struct pgo_error *err);

#endif
