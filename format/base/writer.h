/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Builds bytes in memory. A zeroed writer is empty and little-endian. Running out of memory is
 * remembered, so write everything and test `failed` once.
 */
#ifndef PGOMETA_BASE_WRITER_H
#define PGOMETA_BASE_WRITER_H

#include "base/vec.h"

struct pgo_writer {
	PGO_VEC(uint8_t) bytes;
	bool big_endian;
	bool failed;
};

void pgo_write_bytes(struct pgo_writer *w, const void *data, size_t size);
/* The low `width` bytes of `value`; 0 to 8. */
void pgo_write_uint(struct pgo_writer *w, uint64_t value, size_t width);
/* Zeros up to a multiple of `alignment`. */
void pgo_write_padding(struct pgo_writer *w, size_t alignment);
/* Overwrites an integer that was written at offset `at`. */
void pgo_patch_uint(struct pgo_writer *w, size_t at, uint64_t value, size_t width);
void pgo_writer_deinit(struct pgo_writer *w);

static inline struct pgo_bytes pgo_writer_bytes(const struct pgo_writer *w)
{
	return (struct pgo_bytes){ w->bytes.items, w->bytes.count };
}

#endif
