/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/scan.h"

const uint8_t scan_hex_digits[256] = {
	['0'] = 1,  2,	3,  4,	5,  6,	7, 8, 9, 10, /* to '9' */
	['A'] = 11, 12, 13, 14, 15, 16,		     /* to 'F' */
	['a'] = 11, 12, 13, 14, 15, 16,		     /* to 'f' */
};

static bool end_word(char **at, char *end)
{
	if (*end && !is_blank(*end))
		return false;
	*at = end;
	return true;
}

bool scan_decimal_word(char **at, uint64_t *ret)
{
	char *p = skip_blanks(*at);

	return scan_decimal(&p, ret) && end_word(at, p);
}

bool scan_hex_word(char **at, uint64_t *ret)
{
	char *p = skip_blanks(*at);

	return scan_hex(&p, ret) && end_word(at, p);
}
