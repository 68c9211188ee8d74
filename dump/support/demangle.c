/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/demangle.h"

#include <libiberty/demangle.h>
#include <stdbool.h>
#include <string.h>

/*
 * To protect the stack, libiberty refuses symbols of over 1,024 bytes, which heavily templated code
 * has. One of this length needs less than 2 MiB of it.
 */
enum {
	MAX_SYMBOL_BYTES = 4096
};

/* Otherwise the options are those of objdump -C. */
static int options_for(const char *symbol)
{
	/* A Rust symbol can refer back to itself, so its length does not bound the recursion. */
	bool safe = strncmp(symbol, "_Z", 2) == 0 &&
		    strnlen(symbol, MAX_SYMBOL_BYTES + 1) <= MAX_SYMBOL_BYTES;

	return DMGL_ANSI | DMGL_AUTO | (safe ? DMGL_NO_RECURSE_LIMIT : 0);
}

char *demangle(const char *symbol)
{
	return cplus_demangle(symbol, DMGL_PARAMS | options_for(symbol));
}

char *demangle_bare(const char *symbol)
{
	return cplus_demangle(symbol, options_for(symbol));
}

size_t demangle_word_length(const char *text)
{
	size_t length =
		strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.");

	/* A full stop ends the sentence. */
	while (length && text[length - 1] == '.')
		length--;
	return length;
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
