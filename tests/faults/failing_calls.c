/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Makes each of these calls count as an allocation. Most calls to an arena or a map reach no
 * malloc, so their callers' handling of a failure would go untried. CMakeLists.txt has the same
 * list.
 */
#include <stdint.h>

#include "allocator.h"
#include "base/arena.h"
#include "base/map.h"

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
