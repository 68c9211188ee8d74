/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The name by which a shared library is loaded. */
#ifndef PGOMETA_VIEWS_SONAME_H
#define PGOMETA_VIEWS_SONAME_H

#include "elf/object.h"

/* It lasts as long as `obj`. NULL if there is none, or it cannot be read. */
const char *soname_of(struct pgo_object *obj);

#endif
