/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/text.h"

#include "base/format.h"
#include "support/memory.h"

void text_append(text_buffer *text, const char *format, ...)
{
	va_list args;
	char *part;

	va_start(args, format);

	int length = pgo_vasprintf(&part, format, args);

	va_end(args);
	must(length >= 0);
	vec_reserve(text, (size_t)length + 1);
	memcpy(text->items + text->count, part, (size_t)length + 1);
	text->count += (size_t)length;
	free(part);
}
