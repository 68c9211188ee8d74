/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder holds small helpers that know nothing of profiles: allocation, strings, demangling
 * and shell quoting.
 *
 * Start here. These allocations do not fail: unlike the library, pgodump owns its process, so when
 * memory runs out it calls the handler that the command line installed, which does not return.
 */
#ifndef PGOMETA_SUPPORT_MEMORY_H
#define PGOMETA_SUPPORT_MEMORY_H

#include <stdarg.h>

#include "base/vec.h"

void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Wrap a call into format/base whose only failure is lack of memory. */
static inline void must(bool ok)
{
	if (PGO_UNLIKELY(!ok))
		memory_exhausted();
}

static inline void *must_have(void *pointer)
{
	must(pointer);
	return pointer;
}

/* `count` zeroed items, to be freed with free(). */
static inline void *memory_array(size_t count, size_t size)
{
	return must_have(calloc(count ? count : 1, size));
}

/* A formatted string, to be freed with free(). */
char *memory_printf(const char *format, ...) PGO_PRINTF(1, 2);
char *memory_vprintf(const char *format, va_list args) PGO_PRINTF(1, 0);

void *memory_grow_vec(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size)
	__attribute__((returns_nonnull));

/* As pgo_vec_reserve and pgo_vec_push. */
#define vec_reserve(v, extra)                                                                \
	((void)(PGO_LIKELY((v)->items && pgo_vec_has_room(v, extra)) ||                      \
		((v)->items = memory_grow_vec((v)->items, &(v)->capacity, (v)->count, extra, \
					      sizeof(*(v)->items)))))
#define vec_push(v, ...) \
	(vec_reserve(v, 1), (v)->items[(v)->count] = (__VA_ARGS__), (void)++(v)->count)

/* `from` may be NULL if `number` is 0. */
#define vec_append(v, from, number)                                                             \
	(vec_reserve(v, number),                                                                \
	 (number) ? (void)memcpy((v)->items + (v)->count, from, (number) * sizeof(*(v)->items)) \
		  : (void)0,                                                                    \
	 (void)((v)->count += (number)))

#endif
