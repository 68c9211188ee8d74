/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/arena.h"

#include "base/format.h"

struct pgo_arena_chunk {
	struct pgo_arena_chunk *next;
	uint64_t data[];
};

/* Chunks double, so that thousands of little arenas stay little. */
enum {
	FIRST_CHUNK = 512,
	LARGEST_CHUNK = 1 << 20
};

static void *take(struct pgo_arena *arena, size_t size, size_t alignment)
{
	size_t start = (arena->used + alignment - 1) & ~(alignment - 1);

	if (!arena->chunks || start > arena->size || size > arena->size - start) {
		size_t room = arena->size ? PGO_MIN(arena->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;

		room = PGO_MAX(room, size);

		struct pgo_arena_chunk *chunk = calloc(1, sizeof(*chunk) + room);

		if (!chunk)
			return NULL;
		chunk->next = arena->chunks;
		*arena = (struct pgo_arena){ chunk, 0, room };
		start = 0;
	}
	arena->used = start + size;
	return (char *)arena->chunks->data + start;
}

void *pgo_arena_alloc(struct pgo_arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 4)
		return NULL;
	return take(arena, total, sizeof(uint64_t));
}

char *pgo_arena_text(struct pgo_arena *arena, const char *text, size_t length)
{
	char *copy = take(arena, length + 1, 1);

	if (copy && length)
		memcpy(copy, text, length);
	return copy;
}

char *pgo_arena_strdup(struct pgo_arena *arena, const char *text)
{
	return pgo_arena_text(arena, text, strlen(text));
}

char *pgo_arena_vprintf(struct pgo_arena *arena, const char *format, va_list args)
{
	char *text;
	int length = pgo_vasprintf(&text, format, args);

	if (length < 0)
		return NULL;

	char *copy = pgo_arena_text(arena, text, (size_t)length);

	free(text);
	return copy;
}

char *pgo_arena_printf(struct pgo_arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	char *text = pgo_arena_vprintf(arena, format, args);

	va_end(args);
	return text;
}

void pgo_arena_deinit(struct pgo_arena *arena)
{
	while (arena->chunks) {
		struct pgo_arena_chunk *next = arena->chunks->next;

		free(arena->chunks);
		arena->chunks = next;
	}
	*arena = (struct pgo_arena){ 0 };
}
