/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the library and its tools need of a reader beyond <pgometa/blockmap.h>. */
#ifndef PGOMETA_ELF_READER_H
#define PGOMETA_ELF_READER_H

#include <pgometa/blockmap.h>

/* Loads no symbols of a linked file. Its records have names only after pgo_symbols_index. */
struct pgo_reader *pgo_reader_create_unindexed(struct pgo_object *obj, struct pgo_error *err);

const struct pgo_object *pgo_reader_object(const struct pgo_reader *reader);
/* The blocks of the record that was read last, to be changed. */
struct pgo_block *pgo_reader_blocks(struct pgo_reader *reader);

/* After an error: the function whose record is damaged, or NULL if that cannot be told. */
const char *pgo_reader_damaged_function(const struct pgo_reader *reader);

#endif
