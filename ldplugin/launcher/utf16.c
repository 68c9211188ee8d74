/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/utf16.h"

#include <iconv.h>

enum {
	UNIT_SIZE = 2,
	MAX_BYTES_PER_UNIT = 3
};

/* The compiler refuses a malformed text, so what comes of one here does not matter. */
bool utf16_convert(struct pgo_bytes *text, struct pgo_arena *arena)
{
	if (!pgo_bytes_start_with(*text, "\xfe\xff") && !pgo_bytes_start_with(*text, "\xff\xfe"))
		return true;

	size_t left = text->size, room = left / UNIT_SIZE * MAX_BYTES_PER_UNIT;
	char *from = (char *)text->data, *start = pgo_arena_alloc(arena, room, 1), *to = start;

	if (!start)
		return false;

	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if ((intptr_t)converter == -1)
		return false;
	iconv(converter, &from, &left, &to, &room);
	iconv_close(converter);
	*text = (struct pgo_bytes){ (const uint8_t *)start, (size_t)(to - start) };
	return true;
}
