/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/text.h"

#include "base/out.h"
#include "support/memory.h"

void text_append(text_buffer *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	char *part = memory_vprintf(format, args);
	size_t length = strlen(part);

	va_end(args);
	vec_reserve(text, length + 1);
	memcpy(text->items + text->count, part, length + 1);
	text->count += length;
	free(part);
}

char *text_hex(struct pgo_bytes bytes)
{
	char *hex = memory_array(bytes.size + 1, 2);

	for (size_t i = 0; i < bytes.size; i++)
		pgo_put_hex(hex + 2 * i, bytes.data[i], 2);
	return hex;
}
