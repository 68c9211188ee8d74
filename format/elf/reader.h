/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the library and its tools need of a reader beyond <pgometa/blockmap.h>. */
#ifndef PGOMETA_ELF_READER_H
#define PGOMETA_ELF_READER_H

#include "codec/outline.h"

/* Loads no symbols of a linked file. Its records have names only after pgo_symbols_index. */
struct pgo_reader *pgo_reader_create_unindexed(struct pgo_object *obj, struct pgo_error *err);

const struct pgo_object *pgo_reader_object(const struct pgo_reader *reader);
/* The blocks of the record that was read last, to be changed. */
struct pgo_block *pgo_reader_blocks(struct pgo_reader *reader);

/* The rest of the section that holds the next record, or nothing if that is not at hand. */
struct pgo_bytes pgo_reader_peek(struct pgo_reader *reader);
/*
 * The next record, which the outline fits, without its blocks, edges and calls. NULL if it has to
 * be decoded after all. The reader stays in place until pgo_reader_skip.
 */
const struct pgo_record *pgo_reader_outlined(struct pgo_reader *reader,
					     struct pgo_outline_view outline);
void pgo_reader_skip(struct pgo_reader *reader, const struct pgo_record *record);

/* After an error: the function whose record is damaged, or NULL if that cannot be told. */
const char *pgo_reader_damaged_function(const struct pgo_reader *reader);

#endif
