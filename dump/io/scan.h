/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Steps through a NUL-terminated line. A function that fails leaves *at where it was. */
#ifndef PGOMETA_IO_SCAN_H
#define PGOMETA_IO_SCAN_H

#include "base/util.h"

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline char *skip_blanks(char *at)
{
	while (is_blank(*at))
		at++;
	return at;
}

static inline char *skip_word(char *at)
{
	while (*at && !is_blank(*at))
		at++;
	return at;
}

PGO_INLINE bool scan_char(char **at, char c)
{
	if (**at != c)
		return false;
	++*at;
	return true;
}

static inline bool scan_text(char **at, const char *text)
{
	if (!pgo_starts_with(*at, text))
		return false;
	*at += strlen(text);
	return true;
}

/* The next word, ended in place; "" at the end of the line. */
static inline char *scan_word(char **at)
{
	char *word = skip_blanks(*at);

	*at = skip_word(word);
	if (**at)
		*(*at)++ = '\0';
	return word;
}

PGO_INLINE bool scan_decimal(char **at, uint64_t *ret)
{
	char *p = *at;

	for (*ret = 0; *p >= '0' && *p <= '9'; p++)
		if (__builtin_mul_overflow(*ret, 10, ret) ||
		    __builtin_add_overflow(*ret, *p - '0', ret))
			return false;
	if (p == *at)
		return false;
	*at = p;
	return true;
}

/* The same, for text that must not change. */
PGO_INLINE bool scan_const_decimal(const char **at, uint64_t *ret)
{
	char *p = (char *)*at;
	bool found = scan_decimal(&p, ret);

	*at = p;
	return found;
}

/* A hexadecimal digit's value plus 1, or 0. */
extern const uint8_t scan_hex_digits[256];

/* With or without "0x". */
PGO_INLINE bool scan_hex(char **at, uint64_t *ret)
{
	char *start = *at + ((*at)[0] == '0' && ((*at)[1] | ' ') == 'x' ? 2 : 0), *p = start;
	uint64_t value = 0;

	for (unsigned digit; (digit = scan_hex_digits[(uint8_t)*p]); p++)
		value = (value << 4) + digit - 1;
	if (p == start || p - start > 16)
		return false;
	*ret = value;
	*at = p;
	return true;
}

/* Hexadecimal after "0x", else decimal. */
static inline bool scan_number(char **at, uint64_t *ret)
{
	return (*at)[0] == '0' && ((*at)[1] | ' ') == 'x' ? scan_hex(at, ret)
							  : scan_decimal(at, ret);
}

/* These take a whole word, after any blanks. */
bool scan_decimal_word(char **at, uint64_t *ret);
bool scan_hex_word(char **at, uint64_t *ret);

#endif
