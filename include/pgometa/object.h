/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An ELF file: a relocatable object, an executable, a shared library or a debug file. */
#ifndef PGOMETA_OBJECT_H
#define PGOMETA_OBJECT_H

#include <pgometa/error.h>

/* One thread at a time may use an object and what was made from it. */
struct pgo_object;

/* Maps a file, keeping no descriptor. Messages do not name the file. */
PGO_API struct pgo_object *pgo_object_open(const char *path, struct pgo_error *err);
/* Borrows `image`, which must outlive the result. It is not written to. */
PGO_API struct pgo_object *pgo_object_create(const void *image, size_t size, struct pgo_error *err);
/* Frees every name obtained from `obj`. Accepts NULL. */
PGO_API void pgo_object_destroy(struct pgo_object *obj);

PGO_API struct pgo_target pgo_object_target(const struct pgo_object *obj);
/* In lower-case hex; "" if there is none. */
PGO_API const char *pgo_object_build_id(const struct pgo_object *obj);

#endif
