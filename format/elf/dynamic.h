/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The dynamic section of a linked file. */
#ifndef PGOMETA_ELF_DYNAMIC_H
#define PGOMETA_ELF_DYNAMIC_H

#include "elf/object.h"

/*
 * The string of the next entry with that tag, such as DT_NEEDED; NULL at the end or at damage.
 * *position starts as 0.
 */
const char *pgo_dynamic_next_string(struct pgo_object *obj, uint64_t tag, size_t *position);

#endif
