/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What BOLT leaves in a file that it has rewritten. */
#ifndef PGOMETA_ELF_BOLT_H
#define PGOMETA_ELF_BOLT_H

#include "elf/object.h"

#define PGO_BOLT_NOTE_SECTION ".note.bolt_info"

/* The name of a section that shows BOLT's work, or NULL. */
const char *pgo_bolt_section(const struct pgo_object *obj);
/* The text of BOLT's note, which has its command line and no NUL. Empty if there is none. */
struct pgo_bytes pgo_bolt_note(const struct pgo_object *obj);

#endif
