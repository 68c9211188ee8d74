/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Interned strings, numbered from 0 in the order of their arrival. A zeroed set is empty. */
#ifndef PGOMETA_BASE_NAMES_H
#define PGOMETA_BASE_NAMES_H

#include "base/arena.h"
#include "base/vec.h"

struct pgo_name {
	const char *text; /* NUL-terminated; never moves */
	uint32_t length;
	uint32_t hash;
};

struct pgo_names {
	PGO_VEC(struct pgo_name) list;
	uint32_t *slots; /* a name's number plus 1, or 0 */
	size_t slot_count;
	struct pgo_arena arena;
};

/* The name's number, after copying it in if it is new. PGO_NO_INDEX if memory ran out. */
uint32_t pgo_names_add(struct pgo_names *names, const char *text, size_t length);
/* The name's number, or PGO_NO_INDEX. */
uint32_t pgo_names_find(const struct pgo_names *names, const char *text, size_t length);
void pgo_names_deinit(struct pgo_names *names);

static inline const char *pgo_names_text(const struct pgo_names *names, uint32_t number)
{
	return names->list.items[number].text;
}

#endif
