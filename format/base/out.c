/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/out.h"

#include <endian.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/format.h"
#include "base/writer.h"

enum {
	MAX_DIGITS = 20
};

int pgo_out_drain_to_stream(void *stream, const char *data, size_t size)
{
	return fwrite(data, 1, size, stream) == size && fflush(stream) == 0 ? 0 : errno;
}

int pgo_out_drain_to_writer(void *writer, const char *data, size_t size)
{
	struct pgo_writer *w = writer;

	pgo_write_bytes(w, data, size);
	return w->failed ? ENOMEM : 0;
}

static void drain(struct pgo_out *out, const char *data, size_t size)
{
	if (size && !out->error)
		out->error = out->drain(out->user, data, size);
}

bool pgo_out_flush(struct pgo_out *out)
{
	drain(out, out->start, (size_t)(out->at - out->start));
	out->at = out->start;
	return !out->error;
}

void pgo_out_overflow(struct pgo_out *out, const char *data, size_t size)
{
	pgo_out_flush(out);
	if (size > (size_t)(out->end - out->start))
		drain(out, data, size);
	else
		out->at = mempcpy(out->at, data, size);
}

void pgo_out_spaces(struct pgo_out *out, size_t count)
{
	while (count) {
		size_t part = PGO_MIN(count, PGO_OUT_MIN_BUFFER);

		memset(pgo_out_room(out, part), ' ', part);
		out->at += part;
		count -= part;
	}
}

/* The eight digits of a number below 10^8, one in each byte and the first in the lowest. */
PGO_INLINE uint64_t spread_digits(uint64_t value)
{
	/* Each product and shift divides every lane at once: by 100, and then by 10. */
	uint64_t fours = (uint32_t)value / 10000 | (uint64_t)((uint32_t)value % 10000) << 32;
	uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
	uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
	uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;

	return tens | (twos - tens * 10) << 8;
}

/* Stores a whole word, whose bytes after the digits are 0. */
PGO_INLINE char *put_digits(char *to, uint64_t digits, unsigned skipped)
{
	uint64_t text = htole64((digits | 0x3030303030303030) >> 8 * skipped);

	memcpy(to, &text, sizeof(text));
	return to + sizeof(text) - skipped;
}

PGO_INLINE char *put_leading_digits(char *to, uint64_t value)
{
	uint64_t digits = spread_digits(value);

	return put_digits(to, digits, (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8);
}

char *pgo_put_decimal(char *to, uint64_t value)
{
	const uint64_t word = 100000000;

	if (value < word)
		return put_leading_digits(to, value);

	uint64_t high = value / word;

	if (high < word)
		to = put_leading_digits(to, high);
	else
		to = put_digits(put_leading_digits(to, high / word), spread_digits(high % word), 0);
	return put_digits(to, spread_digits(value % word), 0);
}

char *pgo_put_hex(char *to, uint64_t value, unsigned width)
{
	unsigned digits = (unsigned)(67 - __builtin_clzll(value | 1)) / 4;

	digits = PGO_MAX(digits, width);
	for (unsigned i = digits; i-- > 0; value >>= 4)
		to[i] = "0123456789abcdef"[value & 15];
	return to + digits;
}

void pgo_out_decimal(struct pgo_out *out, uint64_t value)
{
	out->at = pgo_put_decimal(pgo_out_room(out, MAX_DIGITS), value);
}

void pgo_out_hex(struct pgo_out *out, uint64_t value, unsigned width)
{
	out->at = pgo_put_hex(pgo_out_room(out, MAX_DIGITS), value, width);
}

void pgo_out_printf(struct pgo_out *out, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);

	int length = pgo_vasprintf(&text, format, args);

	va_end(args);
	if (length < 0) {
		out->error = out->error ? out->error : ENOMEM;
		return;
	}
	pgo_out_bytes(out, text, (size_t)length);
	free(text);
}
