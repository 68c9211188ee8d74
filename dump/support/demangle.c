/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/demangle.h"

#include <libiberty/demangle.h>
#include <string.h>

char *demangle(const char *symbol)
{
	/* The options of objdump -C. */
	return cplus_demangle(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO);
}

char *demangle_bare(const char *symbol)
{
	return cplus_demangle(symbol, DMGL_ANSI | DMGL_AUTO);
}

static size_t without_suffix(const char *symbol, size_t length, const char *suffix)
{
	size_t size = strlen(suffix);

	return length > size && memcmp(symbol + length - size, suffix, size) == 0 ? length - size
										  : length;
}

size_t demangle_length_before_link(const char *symbol)
{
	const char *dot = strrchr(symbol, '.');

	if (!dot || dot == symbol || dot[1 + strspn(dot + 1, "0123456789")])
		return strlen(symbol);

	size_t length = (size_t)(dot - symbol);

	/* That number is the compiler's. */
	if (without_suffix(symbol, length, ".__uniq") < length)
		return strlen(symbol);
	return without_suffix(symbol, length, ".llvm");
}
