/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In the first PowerPC64 ABI a function's symbol names a descriptor in .opd, not its code. */
#ifndef PGOMETA_ELF_OPD_H
#define PGOMETA_ELF_OPD_H

#include "elf/object.h"

/* Moves each such symbol, already loaded, to the code that its descriptor points at. */
bool pgo_opd_follow(struct pgo_object *obj, struct pgo_error *err);

#endif
