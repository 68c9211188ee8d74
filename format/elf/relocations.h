/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The relocations of a relocatable object: REL, RELA and CREL alike. */
#ifndef PGOMETA_ELF_RELOCATIONS_H
#define PGOMETA_ELF_RELOCATIONS_H

#include "elf/symbols.h"

struct pgo_relocation {
	uint64_t offset;
	int64_t addend;
	uint32_t symbol; /* always an index in obj->symbols */
	uint32_t type;
	uint32_t order;	 /* in its section */
	bool has_addend; /* if not, the field's content is the addend */
};

typedef PGO_VEC(struct pgo_relocation) pgo_relocations;

/* Replaces the vector's contents with those for `section`, by offset and then by order. */
bool pgo_relocations_read(struct pgo_object *obj, uint32_t section, pgo_relocations *ret,
			  struct pgo_error *err);
/* The first at that offset, or NULL. */
const struct pgo_relocation *pgo_relocation_at(const pgo_relocations *relocations, uint64_t offset);

/* The offset in the symbol's section that a field holding `content` refers to. */
uint64_t pgo_relocation_value(const struct pgo_object *obj, const struct pgo_relocation *relocation,
			      uint64_t content);

#endif
