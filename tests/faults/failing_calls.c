/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Makes each of these calls count as an allocation. Most calls to an arena or a map reach no
 * malloc, so their callers' handling of a failure would go untried. The kernel can lack memory too.
 * CMakeLists.txt has the same list.
 */
#include "failing_calls.h"

#include "allocator.h"
#include "base/arena.h"
#include "base/fail.h"
#include "base/map.h"
#include "base/names.h"
#include "launcher/words.h"

#define FAILING(type, name, failure, parameters, ...)                                \
	type real_##name parameters __asm__("__real_" #name);                        \
	type failing_##name parameters __asm__("__wrap_" #name);                     \
	type failing_##name parameters                                               \
	{                                                                            \
		return allocator_must_fail() ? (failure) : real_##name(__VA_ARGS__); \
	}

FAILING(void *, pgo_arena_alloc, NULL, (struct pgo_arena * arena, size_t count, size_t size), arena,
	count, size)
FAILING(char *, pgo_arena_text, NULL, (struct pgo_arena * arena, const char *text, size_t length),
	arena, text, length)
FAILING(char *, pgo_arena_strdup, NULL, (struct pgo_arena * arena, const char *text), arena, text)
FAILING(uint64_t *, pgo_map_insert, NULL,
	(struct pgo_map * map, uint64_t a, uint64_t b, uint64_t initial), map, a, b, initial)
FAILING(uint32_t, pgo_names_add, PGO_NO_INDEX,
	(struct pgo_names * names, const char *text, size_t length), names, text, length)
FAILING(bool, words_append, false, (word_list * list, const char *const *words, size_t count), list,
	words, count)
FAILING(bool, pgo_mapping_open, (*ret = (struct pgo_bytes){ 0 }, pgo_fail_nomem(err)),
	(const char *path, struct pgo_bytes *ret, struct pgo_error *err), path, ret, err)
FAILING(int, pipe2, -1, (int ends[2], int flags), ends, flags)
FAILING(int, memfd_create, -1, (const char *name, unsigned flags), name, flags)

char *failing_printf(struct pgo_arena *arena, const char *format,
		     ...) __asm__("__wrap_pgo_arena_printf") PGO_PRINTF(2, 3);

char *failing_printf(struct pgo_arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	char *text = allocator_must_fail() ? NULL : pgo_arena_vprintf(arena, format, args);

	va_end(args);
	return text;
}

struct pgo_bytes map_without_failing(const char *path)
{
	struct pgo_bytes bytes;
	struct pgo_error err;

	if (!real_pgo_mapping_open(path, &bytes, &err))
		abort();
	return bytes;
}
