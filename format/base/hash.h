/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The hash functions that our formats and LLVM's are defined by. */
#ifndef PGOMETA_BASE_HASH_H
#define PGOMETA_BASE_HASH_H

#include <string.h>

#include <pgometa/types.h>

/* XXH3, 64 bits. */
uint64_t pgo_hash(const void *data, size_t size, uint64_t seed);

/* The key of a string in a struct pgo_map. */
static inline uint64_t pgo_hash_text(const char *text)
{
	return pgo_hash(text, strlen(text), 0);
}

/* LLVM's identifier for a function name: the first 8 bytes of its MD5, little-endian. */
uint64_t pgo_hash_guid(const char *name, size_t length);

/* As pgo_hash. It calls `done` with each piece of the bytes once that is no longer needed. */
uint64_t pgo_hash_in_pieces(struct pgo_bytes bytes, size_t piece_size, uint64_t seed,
			    void (*done)(const void *user, struct pgo_bytes piece),
			    const void *user);

#endif
