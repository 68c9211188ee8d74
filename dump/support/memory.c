/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/memory.h"

#include "base/format.h"

static void (*installed_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
	installed_handler = handler;
}

void memory_exhausted(void)
{
	if (installed_handler)
		installed_handler();
	abort();
}

char *memory_vprintf(const char *format, va_list args)
{
	char *text;

	must(pgo_vasprintf(&text, format, args) >= 0);
	return text;
}

char *memory_printf(const char *format, ...)
{
	va_list args;

	va_start(args, format);

	char *text = memory_vprintf(format, args);

	va_end(args);
	return text;
}

void *memory_grow_vec(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size)
{
	items = pgo_vec_grow(items, capacity, count, extra, item_size);
	must(items && *capacity - count >= extra);
	return items;
}
