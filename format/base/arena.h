/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Many small allocations with one lifetime. A zeroed arena is empty. NULL means out of memory. */
#ifndef PGOMETA_BASE_ARENA_H
#define PGOMETA_BASE_ARENA_H

#include <stdarg.h>

#include "base/util.h"

struct pgo_arena {
	struct pgo_arena_chunk *chunks;
	size_t used, size; /* of the first chunk */
};

/* `count` zeroed items, aligned for pointers and 64-bit numbers. */
void *pgo_arena_alloc(struct pgo_arena *arena, size_t count, size_t size);
/* A NUL-terminated copy of `length` bytes. */
char *pgo_arena_text(struct pgo_arena *arena, const char *text, size_t length);
char *pgo_arena_strdup(struct pgo_arena *arena, const char *text);
char *pgo_arena_printf(struct pgo_arena *arena, const char *format, ...) PGO_PRINTF(2, 3);
char *pgo_arena_vprintf(struct pgo_arena *arena, const char *format, va_list args) PGO_PRINTF(2, 0);
void pgo_arena_deinit(struct pgo_arena *arena);

#endif
