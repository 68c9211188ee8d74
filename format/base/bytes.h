/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks for magic numbers, which are given as strings without a NUL in them. */
#ifndef PGOMETA_BASE_BYTES_H
#define PGOMETA_BASE_BYTES_H

#include "base/util.h"

#define PGO_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool pgo_bytes_start_with(struct pgo_bytes bytes, const char *prefix)
{
	return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

/* The size of the UTF-8 byte-order mark that `text` starts with, or 0. */
static inline size_t pgo_byte_order_mark_size(struct pgo_bytes text)
{
	return pgo_bytes_start_with(text, PGO_BYTE_ORDER_MARK) ? strlen(PGO_BYTE_ORDER_MARK) : 0;
}

#endif
