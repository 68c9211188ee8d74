/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/shell.h"

#include "support/memory.h"

char *shell_word(const char *text)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789_-+=,.:/@%";
	static const char quote[] = "'\\''";

	if (text[0] && !text[strspn(text, plain)])
		return memory_printf("%s", text);

	/* As much as if the text and both its ends were quotes. */
	char *word = memory_array(strlen(text) + 2, strlen(quote)), *end = word;

	*end++ = '\'';
	for (; *text; text++)
		end = *text == '\'' ? stpcpy(end, quote) : mempcpy(end, text, 1);
	*end = '\'';
	return word;
}
