/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the library and its tools need of a reader beyond <pgometa/blockmap.h>. */
#ifndef PGOMETA_ELF_READER_H
#define PGOMETA_ELF_READER_H

#include <pgometa/blockmap.h>

/* For a linked file whose names are known otherwise: loads no symbols, so records have no name. */
struct pgo_reader *pgo_reader_create_nameless(struct pgo_object *obj, struct pgo_error *err);

/* After an error: the function whose record is damaged, or NULL if that cannot be told. */
const char *pgo_reader_culprit(const struct pgo_reader *reader);

#endif
