/* SPDX-License-Identifier: GPL-3.0-or-later */
/* iconv would need glibc's conversion modules, which small systems leave out. */
#include "launcher/utf16.h"

#include "base/cursor.h"

enum {
	UNIT_SIZE = 2,
	MAX_BYTES_PER_UNIT = 3,

	/* Two surrogates of 10 bits each stand for a character from FIRST_PAIRED on. */
	HIGH_SURROGATE = 0xd800,
	SURROGATE_BITS = 10,
	SURROGATE_MASK = (1 << SURROGATE_BITS) - 1,
	FIRST_PAIRED = 0x10000
};

static uint8_t *write_utf8(uint8_t *to, uint64_t code)
{
	static const uint8_t lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= FIRST_PAIRED));

	*to++ = (uint8_t)(lead[more] | code >> 6 * more);
	while (more--)
		*to++ = (uint8_t)(0x80 | (code >> 6 * more & 0x3f));
	return to;
}

/* The compiler refuses a malformed text, so what comes of one here does not matter. */
bool utf16_convert(struct pgo_bytes *text, struct pgo_arena *arena)
{
	bool big_endian = pgo_bytes_start_with(*text, "\xfe\xff");

	if (!big_endian && !pgo_bytes_start_with(*text, "\xff\xfe"))
		return true;

	struct pgo_error unused;
	struct pgo_cursor c = pgo_cursor_over(*text, big_endian, &unused);
	uint8_t *start = pgo_arena_alloc(arena, text->size / UNIT_SIZE, MAX_BYTES_PER_UNIT),
		*to = start;

	if (!start)
		return false;
	for (uint64_t code, low; pgo_read_uint(&c, "character", UNIT_SIZE, &code);) {
		if (code >> SURROGATE_BITS == HIGH_SURROGATE >> SURROGATE_BITS &&
		    pgo_read_uint(&c, "character", UNIT_SIZE, &low))
			code = FIRST_PAIRED +
			       ((code & SURROGATE_MASK) << SURROGATE_BITS | (low & SURROGATE_MASK));
		to = write_utf8(to, code);
	}
	*text = (struct pgo_bytes){ start, (size_t)(to - start) };
	return true;
}
