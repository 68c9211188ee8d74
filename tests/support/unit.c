/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "unit.h"

/* SplitMix64. */
uint64_t random_next(uint64_t *seed)
{
	uint64_t value = *seed += 0x9e3779b97f4a7c15;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

uint64_t random_below(uint64_t *seed, uint64_t limit)
{
	return random_next(seed) % limit;
}

uint64_t random_bits(uint64_t *seed, unsigned bits)
{
	uint64_t length = random_below(seed, bits + 1);

	return length ? random_next(seed) >> (64 - length) : 0;
}

void write_uleb(struct pgo_writer *w, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		pgo_write_uint(w, value | 0x80, 1);
	pgo_write_uint(w, value, 1);
}

struct pgo_bytes exact_copy(const void *data, size_t size)
{
	uint8_t *copy = malloc(size ? size : 1);

	if (!copy)
		abort();
	if (size)
		memcpy(copy, data, size);
	return (struct pgo_bytes){ copy, size };
}

void free_copy(struct pgo_bytes copy)
{
	free((void *)copy.data);
}

struct pgo_out *capture_begin(struct capture *capture)
{
	capture->text = (struct pgo_writer){ 0 };
	capture->out = pgo_out_over(capture->buffer, sizeof(capture->buffer),
				    pgo_out_drain_to_writer, &capture->text);
	return &capture->out;
}

void assert_captured(struct capture *capture, const char *expected)
{
	pgo_out_char(&capture->out, '\0');
	assert_true(pgo_out_flush(&capture->out));
	assert_string_equal(capture->text.bytes.items, expected);
	pgo_writer_deinit(&capture->text);
}
