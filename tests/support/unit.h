/* SPDX-License-Identifier: GPL-3.0-or-later */
/* cmocka with the headers that it needs, and what most unit tests share. */
#ifndef PGOMETA_UNIT_UNIT_H
#define PGOMETA_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/out.h"
#include "base/writer.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Seeded random numbers: the seed is the whole state. */
uint64_t random_next(uint64_t *seed);
uint64_t random_below(uint64_t *seed, uint64_t limit);
/* A number of at most `bits` bits, with every length about equally likely. */
uint64_t random_bits(uint64_t *seed, unsigned bits);

void write_uleb(struct pgo_writer *w, uint64_t value);

/* A copy of exactly `size` bytes, so that AddressSanitizer sees a read past them. */
struct pgo_bytes exact_copy(const void *data, size_t size);
void free_copy(struct pgo_bytes copy);

/* Collects what is written to `out`. */
struct capture {
	struct pgo_out out;
	struct pgo_writer text;
	char buffer[PGO_OUT_MIN_BUFFER];
};

struct pgo_out *capture_begin(struct capture *capture);
/* Ends the capture and compares it. */
void assert_captured(struct capture *capture, const char *expected);

#endif
