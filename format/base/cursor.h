/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The one type that touches input bytes. Each read names its field for the error message, checks
 * its bounds, and leaves the position unchanged if it fails.
 */
#ifndef PGOMETA_BASE_CURSOR_H
#define PGOMETA_BASE_CURSOR_H

#include "base/fail.h"

struct pgo_cursor {
	const uint8_t *data;
	size_t size, at;
	bool big_endian;
	struct pgo_error *err;
};

static inline struct pgo_cursor pgo_cursor_over(struct pgo_bytes bytes, bool big_endian,
						struct pgo_error *err)
{
	return (struct pgo_cursor){ bytes.data, bytes.size, 0, big_endian, err };
}

static inline size_t pgo_cursor_left(const struct pgo_cursor *c)
{
	return c->size - c->at;
}

/*
 * The slow paths take the cursor's parts by value. As its address never escapes, a decoder can
 * keep a local cursor in registers.
 */
struct pgo_leb {
	uint64_t value;
	size_t length; /* 0 on failure */
};

struct pgo_leb pgo_decode_uleb(const uint8_t *data, size_t size, size_t at, const char *field,
			       struct pgo_error *err);
void pgo_error_set_truncated(struct pgo_error *err, size_t at, const char *field) PGO_COLD;
void pgo_error_set_overflow(struct pgo_error *err, size_t at, const char *field) PGO_COLD;
void pgo_error_set_count(struct pgo_error *err, size_t at, const char *field, uint64_t count,
			 size_t left) PGO_COLD;

PGO_INLINE bool pgo_read_bytes(struct pgo_cursor *c, const char *field, uint64_t size,
			       struct pgo_bytes *ret)
{
	if (PGO_UNLIKELY(size > pgo_cursor_left(c))) {
		pgo_error_set_truncated(c->err, c->at, field);
		return false;
	}
	*ret = (struct pgo_bytes){ size ? c->data + c->at : c->data, (size_t)size };
	c->at += (size_t)size;
	return true;
}

static inline bool pgo_seek(struct pgo_cursor *c, const char *field, uint64_t offset)
{
	if (offset > c->size) {
		pgo_error_set_truncated(c->err, c->size, field);
		return false;
	}
	c->at = (size_t)offset;
	return true;
}

/* An unsigned integer of 0 to 8 bytes, in the cursor's byte order. */
PGO_INLINE bool pgo_read_uint(struct pgo_cursor *c, const char *field, size_t width, uint64_t *ret)
{
	struct pgo_bytes bytes;
	uint64_t value = 0;

	if (!pgo_read_bytes(c, field, width, &bytes))
		return false;
	for (size_t i = 0; i < width; i++)
		value = value << 8 | bytes.data[c->big_endian ? i : width - 1 - i];
	*ret = value;
	return true;
}

PGO_INLINE bool pgo_read_uleb(struct pgo_cursor *c, const char *field, uint64_t *ret)
{
	if (PGO_LIKELY(c->at < c->size && c->data[c->at] < 0x80)) {
		*ret = c->data[c->at++];
		return true;
	}

	struct pgo_leb leb = pgo_decode_uleb(c->data, c->size, c->at, field, c->err);

	c->at += leb.length;
	*ret = leb.value;
	return leb.length != 0;
}

/* As pgo_read_uleb, and faster for a field that usually takes 2 to 8 bytes. */
PGO_INLINE bool pgo_read_uleb_wide(struct pgo_cursor *c, const char *field, uint64_t *ret)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
	uint64_t word;

	if (PGO_LIKELY(pgo_cursor_left(c) >= sizeof(word))) {
		memcpy(&word, c->data + c->at, sizeof(word));

		uint64_t stops = ~word & 0x8080808080808080;

		if (PGO_LIKELY(stops)) {
			/* Drop what follows the last byte, then close the gaps in three steps. */
			word &= (stops ^ (stops - 1)) & 0x7f7f7f7f7f7f7f7f;
			word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
			word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
			*ret = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
			c->at += (size_t)__builtin_ctzll(stops) / 8 + 1;
			return true;
		}
	}
#endif
	return pgo_read_uleb(c, field, ret);
}

/* Completes the read of a 32-bit field that began at `start`. */
PGO_INLINE bool pgo_narrow(struct pgo_cursor *c, const char *field, size_t start, uint64_t value,
			   uint32_t *ret)
{
	if (PGO_UNLIKELY(value > UINT32_MAX)) {
		c->at = start;
		pgo_error_set_overflow(c->err, start, field);
		return false;
	}
	*ret = (uint32_t)value;
	return true;
}

PGO_INLINE bool pgo_read_uleb32(struct pgo_cursor *c, const char *field, uint32_t *ret)
{
	size_t start = c->at;
	uint64_t value;

	return pgo_read_uleb(c, field, &value) && pgo_narrow(c, field, start, value, ret);
}

PGO_INLINE bool pgo_read_uleb32_wide(struct pgo_cursor *c, const char *field, uint32_t *ret)
{
	size_t start = c->at;
	uint64_t value;

	return pgo_read_uleb_wide(c, field, &value) && pgo_narrow(c, field, start, value, ret);
}

/* A ULEB128 count of items, refused unless that many could follow, so it is safe to allocate. */
PGO_INLINE bool pgo_read_count(struct pgo_cursor *c, const char *field, size_t min_item_bytes,
			       uint32_t *ret)
{
	size_t start = c->at;

	if (!pgo_read_uleb32(c, field, ret))
		return false;
	if (PGO_UNLIKELY((uint64_t)*ret * min_item_bytes > pgo_cursor_left(c))) {
		pgo_error_set_count(c->err, start, field, *ret, pgo_cursor_left(c));
		c->at = start;
		return false;
	}
	return true;
}

bool pgo_read_sleb(struct pgo_cursor *c, const char *field, int64_t *ret);
/* A NUL-terminated string, left in place. */
bool pgo_read_string(struct pgo_cursor *c, const char *field, const char **ret);

#endif
