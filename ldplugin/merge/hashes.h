/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hashes by which a function of the output is recognised in the inputs. */
#ifndef PGOMETA_MERGE_HASHES_H
#define PGOMETA_MERGE_HASHES_H

#include <pgometa/blockmap.h>

#include "elf/symbols.h"

/* Of a global symbol or a section. A symbol's version is left out. */
uint64_t merge_name_hash(const char *name);
/* Of a local symbol, with the source file that the symbol table gives for it. */
uint64_t merge_local_name_hash(const struct pgo_object *obj, const struct pgo_symbol *symbol);

/* Whether the linker shortens code, and so changes the blocks' sizes in the records. */
bool merge_linker_relaxes(const struct pgo_object *obj);
/* Of what the link leaves unchanged in a record. */
uint64_t merge_fingerprint(const struct pgo_object *obj, const struct pgo_record *record);

#endif
