/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Strings: building one from parts, and lists of them. */
#ifndef PGOMETA_SUPPORT_TEXT_H
#define PGOMETA_SUPPORT_TEXT_H

#include "base/bytes.h"
#include "base/vec.h"

/* It borrows its strings. A copy of the list borrows the array too. */
typedef PGO_VEC(const char *) string_list;

/* After any append, `items` is a string of `count` bytes, to be freed. Zeroed, it is empty. */
typedef PGO_VEC(char) text_buffer;

void text_append(text_buffer *text, const char *format, ...) PGO_PRINTF(2, 3);

/* For sorting: NULL is as "". Equal pointers are not read, as many items may share a long name. */
static inline int text_compare(const char *a, const char *b)
{
	return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

/* Two digits for each byte. To be freed. */
char *text_hex(struct pgo_bytes bytes);

/* The ending of a regular noun. */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
