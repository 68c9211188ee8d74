/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Attributes and arithmetic used throughout. */
#ifndef PGOMETA_BASE_UTIL_H
#define PGOMETA_BASE_UTIL_H

#include <stdlib.h>
#include <string.h>

#include <pgometa/types.h>

#define PGO_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define PGO_COLD __attribute__((cold))
#ifdef __OPTIMIZE__
#define PGO_INLINE static inline __attribute__((always_inline))
#else
#define PGO_INLINE static inline
#endif
#define PGO_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PGO_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define PGO_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define PGO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PGO_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define PGO_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

__extension__ typedef unsigned __int128 pgo_u128;

static inline uint64_t pgo_add_sat(uint64_t a, uint64_t b)
{
	return b > UINT64_MAX - a ? UINT64_MAX : a + b;
}

static inline uint64_t pgo_divide_up(uint64_t amount, uint64_t unit)
{
	return amount / unit + (amount % unit != 0);
}

static inline uint64_t pgo_clamp_u64(pgo_u128 value)
{
	return value > UINT64_MAX ? UINT64_MAX : (uint64_t)value;
}

static inline struct pgo_count pgo_known(uint64_t value)
{
	return (struct pgo_count){ value, true };
}

/*
 * Most names of sections and symbols differ by their second byte, which is tested without a call.
 */
static inline bool pgo_starts_with(const char *text, const char *prefix)
{
	if (prefix[0] && (text[0] != prefix[0] || (prefix[1] && text[1] != prefix[1])))
		return false;
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool pgo_same_text(const char *a, const char *b)
{
	return a[0] == b[0] && (!a[0] || (a[1] == b[1] && strcmp(a, b) == 0));
}

static inline bool pgo_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

/* qsort, which may not be given the null pointer of an empty vector. */
static inline void pgo_sort(void *items, size_t count, size_t size,
			    int (*compare)(const void *, const void *))
{
	/* Much of what we sort is in order already. */
	for (size_t i = 1; i < count; i++) {
		if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
			qsort(items, count, size, compare);
			return;
		}
	}
}

/* In sorted items, the number that come before `key`. `compare` is given an item, then the key. */
PGO_INLINE size_t pgo_lower_bound(const void *items, size_t count, size_t size, const void *key,
				  int (*compare)(const void *, const void *))
{
	size_t low = 0;

	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (compare((const char *)items + middle * size, key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

#endif
