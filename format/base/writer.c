/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/writer.h"

/* Appends `size` bytes for the caller to fill. */
static bool extend(struct pgo_writer *w, size_t size)
{
	if (w->failed || !pgo_vec_reserve(&w->bytes, size)) {
		w->failed = true;
		return false;
	}
	w->bytes.count += size;
	return true;
}

void pgo_write_bytes(struct pgo_writer *w, const void *data, size_t size)
{
	if (size && extend(w, size))
		memcpy(w->bytes.items + w->bytes.count - size, data, size);
}

void pgo_patch_uint(struct pgo_writer *w, size_t at, uint64_t value, size_t width)
{
	if (w->failed)
		return;
	for (size_t i = 0; i < width; i++, value >>= 8)
		w->bytes.items[at + (w->big_endian ? width - 1 - i : i)] = (uint8_t)value;
}

void pgo_write_uint(struct pgo_writer *w, uint64_t value, size_t width)
{
	if (extend(w, width))
		pgo_patch_uint(w, w->bytes.count - width, value, width);
}

void pgo_write_padding(struct pgo_writer *w, size_t alignment)
{
	while (!w->failed && w->bytes.count % alignment)
		pgo_write_uint(w, 0, 1);
}

void pgo_writer_deinit(struct pgo_writer *w)
{
	pgo_vec_deinit(&w->bytes);
	w->failed = false;
}
