/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What BOLT leaves in a file that it has rewritten. */
#ifndef PGOMETA_ELF_BOLT_H
#define PGOMETA_ELF_BOLT_H

#include "elf/symbols.h"

#define PGO_BOLT_NOTE_SECTION ".note.bolt_info"

/* The name of a section that shows BOLT's work, or NULL. */
const char *pgo_bolt_section(const struct pgo_object *obj);
/* The text of BOLT's note, which has its command line and no NUL. Empty if there is none. */
struct pgo_bytes pgo_bolt_note(const struct pgo_object *obj);

/*
 * BOLT updates the symbols but not the block map. This notes in `obj` what BOLT did, and renames
 * each "f.org.0", which BOLT leaves where f was, to "f". pgo_symbols_index calls it.
 */
bool pgo_bolt_restore_names(struct pgo_object *obj, struct pgo_error *err);

/* Whether BOLT moved the symbol's function, perhaps to where the block map describes another. */
bool pgo_bolt_moved(const struct pgo_object *obj, const struct pgo_symbol *symbol);

#endif
