/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A buffered text writer that hands its bytes to the owner's function. A failure is remembered,
 * so write everything and test the result of pgo_out_flush once.
 */
#ifndef PGOMETA_BASE_OUT_H
#define PGOMETA_BASE_OUT_H

#include "base/util.h"

struct pgo_out {
	char *start, *at, *end;
	/* Takes bytes; returns 0 or an errno value. */
	int (*drain)(void *user, const char *data, size_t size);
	void *user;
	int error; /* the first result of `drain` that was not 0 */
};

/* The least size of a buffer, and the most that pgo_out_room can be asked for. */
#define PGO_OUT_MIN_BUFFER 1024

static inline struct pgo_out pgo_out_over(char *buffer, size_t size,
					  int (*drain)(void *, const char *, size_t), void *user)
{
	return (struct pgo_out){ buffer, buffer, buffer + size, drain, user, 0 };
}

/* Drains for a `FILE *` and for a `struct pgo_writer *`. */
int pgo_out_drain_to_stream(void *stream, const char *data, size_t size);
int pgo_out_drain_to_writer(void *writer, const char *data, size_t size);

/* False if anything has been lost, now or earlier. */
bool pgo_out_flush(struct pgo_out *out);
void pgo_out_overflow(struct pgo_out *out, const char *data, size_t size);

/* Room for `size` bytes. Write there, then set out->at to the end of what was written. */
static inline char *pgo_out_room(struct pgo_out *out, size_t size)
{
	if (PGO_UNLIKELY((size_t)(out->end - out->at) < size))
		pgo_out_flush(out);
	return out->at;
}

PGO_INLINE void pgo_out_bytes(struct pgo_out *out, const char *data, size_t size)
{
	if (PGO_UNLIKELY((size_t)(out->end - out->at) < size))
		pgo_out_overflow(out, data, size);
	else
		out->at = mempcpy(out->at, data, size);
}

/* Our own text. Text from an input goes through base/escape.h. */
PGO_INLINE void pgo_out_text(struct pgo_out *out, const char *text)
{
	pgo_out_bytes(out, text, strlen(text));
}

static inline void pgo_out_char(struct pgo_out *out, char c)
{
	*pgo_out_room(out, 1) = c;
	out->at++;
}

void pgo_out_spaces(struct pgo_out *out, size_t count);
void pgo_out_decimal(struct pgo_out *out, uint64_t value);
/* Lower case, without a prefix, padded with zeros to `width` digits (at most 16). */
void pgo_out_hex(struct pgo_out *out, uint64_t value, unsigned width);
void pgo_out_printf(struct pgo_out *out, const char *format, ...) PGO_PRINTF(2, 3);

/* These add no NUL, and return the end. A decimal needs room for 20 bytes, however short it is. */
char *pgo_put_decimal(char *to, uint64_t value);
char *pgo_put_hex(char *to, uint64_t value, unsigned width);

#endif
