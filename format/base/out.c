/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/out.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/writer.h"

enum {
	MAX_DIGITS = 20
};

int pgo_drain_to_stream(void *stream, const char *data, size_t size)
{
	return fwrite(data, 1, size, stream) == size && fflush(stream) == 0 ? 0 : errno;
}

int pgo_drain_to_writer(void *writer, const char *data, size_t size)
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

char *pgo_put_decimal(char *to, uint64_t value)
{
	static const char pairs[] = "00010203040506070809101112131415161718192021222324"
				    "25262728293031323334353637383940414243444546474849"
				    "50515253545556575859606162636465666768697071727374"
				    "75767778798081828384858687888990919293949596979899";
	size_t digits = 1;

	for (uint64_t limit = 10; digits < MAX_DIGITS && value >= limit; limit *= 10)
		digits++;

	char *at = to + digits;

	for (; value >= 10; value /= 100) {
		at -= 2;
		memcpy(at, pairs + value % 100 * 2, 2);
	}
	if (at > to)
		*to = (char)('0' + value);
	return to + digits;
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

	int length = vasprintf(&text, format, args);

	va_end(args);
	if (length < 0) {
		out->error = out->error ? out->error : ENOMEM;
		return;
	}
	pgo_out_bytes(out, text, (size_t)length);
	free(text);
}
