/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The one type that touches input bytes. Each read names its field for the error message, checks
 * its bounds, and leaves the position unchanged if it fails.
 */
#ifndef PGOMETA_BASE_CURSOR_H
#define PGOMETA_BASE_CURSOR_H

#include <endian.h>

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
	if (width == sizeof(value)) {
		memcpy(&value, bytes.data, sizeof(value));
		*ret = c->big_endian ? be64toh(value) : le64toh(value);
		return true;
	}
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

/* The next eight bytes, taken as ULEB128 numbers. */
struct pgo_leb_word {
	uint64_t groups; /* the low seven bits of each byte, with the gaps closed */
	uint64_t stops;	 /* the top bit of each byte that ends a number; 0 near the data's end */
};

PGO_INLINE struct pgo_leb_word pgo_peek_leb_word(const struct pgo_cursor *c)
{
	uint64_t bytes = UINT64_MAX;

	if (PGO_LIKELY(pgo_cursor_left(c) >= sizeof(bytes)))
		memcpy(&bytes, c->data + c->at, sizeof(bytes));
	bytes = le64toh(bytes);

	uint64_t pairs = (bytes & 0x007f007f007f007f) | (bytes >> 1 & 0x3f803f803f803f80);
	uint64_t fours = (pairs & 0x00003fff00003fff) | (pairs & ~0x00003fff00003fffULL) >> 2;

	return (struct pgo_leb_word){ (uint32_t)fours | fours >> 32 << 28,
				      ~bytes & 0x8080808080808080 };
}

/* The number of bytes up to and including the first stop. */
PGO_INLINE unsigned pgo_leb_length(uint64_t stops)
{
	return (unsigned)__builtin_ctzll(stops) / 8 + 1;
}

PGO_INLINE uint64_t pgo_low_groups(uint64_t groups, unsigned count)
{
	return groups & ~(UINT64_MAX << 7 * count);
}

/* As pgo_read_uleb, and faster for a field that usually takes 3 to 8 bytes. */
PGO_INLINE bool pgo_read_uleb_wide(struct pgo_cursor *c, const char *field, uint64_t *ret)
{
	struct pgo_leb_word word = pgo_peek_leb_word(c);

	if (PGO_UNLIKELY(!word.stops))
		return pgo_read_uleb(c, field, ret);
	*ret = pgo_low_groups(word.groups, pgo_leb_length(word.stops));
	c->at += pgo_leb_length(word.stops);
	return true;
}

PGO_INLINE bool pgo_read_uleb32(struct pgo_cursor *c, const char *field, uint32_t *ret)
{
	size_t start = c->at;
	uint64_t value;

	if (!pgo_read_uleb(c, field, &value))
		return false;
	if (PGO_UNLIKELY(value > UINT32_MAX)) {
		c->at = start;
		pgo_error_set_overflow(c->err, start, field);
		return false;
	}
	*ret = (uint32_t)value;
	return true;
}

/* As pgo_read_uleb32, without a branch on whether the field takes one byte or two. */
PGO_INLINE bool pgo_read_uleb32_short(struct pgo_cursor *c, const char *field, uint32_t *ret)
{
	if (PGO_LIKELY(pgo_cursor_left(c) >= 2)) {
		uint32_t low = c->data[c->at], more = low >> 7, high = c->data[c->at + 1] & -more;

		if (PGO_LIKELY(high < 0x80)) {
			*ret = (low & 0x7f) | high << 7;
			c->at += 1 + more;
			return true;
		}
	}
	return pgo_read_uleb32(c, field, ret);
}

/* As pgo_read_uleb32 twice, and faster for fields that usually share eight bytes. */
PGO_INLINE bool pgo_read_uleb32_pair(struct pgo_cursor *c, const char *field, uint32_t *ret,
				     const char *second_field, uint32_t *second_ret)
{
	struct pgo_leb_word word = pgo_peek_leb_word(c);
	uint64_t later_stops = word.stops & (word.stops - 1);

	if (PGO_LIKELY(later_stops)) {
		unsigned middle = pgo_leb_length(word.stops), end = pgo_leb_length(later_stops);
		uint64_t first = pgo_low_groups(word.groups, middle);
		uint64_t second = pgo_low_groups(word.groups, end) >> 7 * middle;

		if (PGO_LIKELY((first | second) <= UINT32_MAX)) {
			*ret = (uint32_t)first;
			*second_ret = (uint32_t)second;
			c->at += end;
			return true;
		}
	}
	return pgo_read_uleb32(c, field, ret) && pgo_read_uleb32(c, second_field, second_ret);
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
