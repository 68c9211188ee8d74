/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/cursor.h"

#include <inttypes.h>

/* The tenth byte of a LEB128 number has room for bit 63 only. */
enum {
	LAST_LEB_BYTE = 9
};

void pgo_error_set_truncated(struct pgo_error *err, size_t at, const char *field)
{
	pgo_error_set_field(err, PGO_E_TRUNCATED, at, field, "the data ends too soon");
}

void pgo_error_set_overflow(struct pgo_error *err, size_t at, const char *field)
{
	pgo_error_set_field(err, PGO_E_OVERFLOW, at, field, "the number is too large");
}

void pgo_error_set_count(struct pgo_error *err, size_t at, const char *field, uint64_t count,
			 size_t left)
{
	pgo_error_set_field(err, PGO_E_TRUNCATED, at, field,
			    "%" PRIu64 " items cannot fit in the %zu bytes left", count, left);
}

struct pgo_leb pgo_decode_uleb(const uint8_t *data, size_t size, size_t at, const char *field,
			       struct pgo_error *err)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size - at; i++) {
		uint8_t byte = data[at + i];

		if (i == LAST_LEB_BYTE && byte > 1) {
			pgo_error_set_overflow(err, at, field);
			return (struct pgo_leb){ 0 };
		}
		value |= (uint64_t)(byte & 0x7f) << (7 * i);
		if (byte < 0x80)
			return (struct pgo_leb){ value, i + 1 };
	}
	pgo_error_set_truncated(err, at, field);
	return (struct pgo_leb){ 0 };
}

bool pgo_read_sleb(struct pgo_cursor *c, const char *field, int64_t *ret)
{
	uint64_t value = 0;

	for (size_t i = 0; i < pgo_cursor_left(c); i++) {
		uint8_t byte = c->data[c->at + i];

		if (i == LAST_LEB_BYTE && byte != 0 && byte != 0x7f) {
			pgo_error_set_overflow(c->err, c->at, field);
			return false;
		}
		value |= (uint64_t)(byte & 0x7f) << (7 * i);
		if (byte < 0x80) {
			if (i < LAST_LEB_BYTE && (byte & 0x40))
				value |= UINT64_MAX << (7 * (i + 1));
			c->at += i + 1;
			*ret = (int64_t)value;
			return true;
		}
	}
	pgo_error_set_truncated(c->err, c->at, field);
	return false;
}

bool pgo_read_string(struct pgo_cursor *c, const char *field, const char **ret)
{
	size_t left = pgo_cursor_left(c);
	const uint8_t *end = left ? memchr(c->data + c->at, '\0', left) : NULL;

	if (!end) {
		pgo_error_set_truncated(c->err, c->at, field);
		return false;
	}
	*ret = (const char *)c->data + c->at;
	c->at = (size_t)(end - c->data) + 1;
	return true;
}
