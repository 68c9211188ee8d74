/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "allocator.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#ifdef PGOMETA_SANITIZE
#define NEXT(name) "__interceptor_" #name
#else
#define NEXT(name) "__libc_" #name
#endif

/* The dynamic loader allocates before the sanitizers are ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define REPLACES(name) __asm__(#name) __attribute__((visibility("default")))

void *next_malloc(size_t size) __asm__(NEXT(malloc));
void *next_calloc(size_t count, size_t size) __asm__(NEXT(calloc));
void *next_realloc(void *block, size_t size) __asm__(NEXT(realloc));
void next_free(void *block) __asm__(NEXT(free));

void *our_malloc(size_t size) REPLACES(malloc);
void *our_calloc(size_t count, size_t size) REPLACES(calloc);
void *our_realloc(void *block, size_t size) REPLACES(realloc);
void our_free(void *block) REPLACES(free);
/* AddressSanitizer's versions of these go around malloc. */
void *our_reallocarray(void *block, size_t count, size_t size) REPLACES(reallocarray);
char *our_strndup(const char *text, size_t limit) REPLACES(strndup);
char *our_strdup(const char *text) REPLACES(strdup);

static size_t allowed = SIZE_MAX;
static bool failed;
static long live;

void allocator_fail_after(size_t count)
{
	allowed = count;
	failed = false;
}

bool allocator_disarm(void)
{
	allowed = SIZE_MAX;
	return failed;
}

long allocator_live_blocks(void)
{
	return live;
}

EARLY bool allocator_must_fail(void)
{
	if (allowed--)
		return false;
	errno = ENOMEM;
	failed = true;
	return true;
}

EARLY void *our_malloc(size_t size)
{
	void *block = allocator_must_fail() ? NULL : next_malloc(size);

	live += block != NULL;
	return block;
}

EARLY void *our_calloc(size_t count, size_t size)
{
	void *block = allocator_must_fail() ? NULL : next_calloc(count, size);

	live += block != NULL;
	return block;
}

EARLY void *our_realloc(void *block, size_t size)
{
	void *moved = allocator_must_fail() ? NULL : next_realloc(block, size);

	live += moved && !block;
	return moved;
}

EARLY void our_free(void *block)
{
	live -= block != NULL;
	next_free(block);
}

EARLY void *our_reallocarray(void *block, size_t count, size_t size)
{
	return __builtin_mul_overflow(count, size, &size) ? NULL : our_realloc(block, size);
}

EARLY char *our_strndup(const char *text, size_t limit)
{
	size_t length = strnlen(text, limit);
	char *copy = our_calloc(length + 1, 1);

	return copy ? memcpy(copy, text, length) : NULL;
}

EARLY char *our_strdup(const char *text)
{
	return our_strndup(text, strlen(text));
}
