/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/source_text.h"

#include <ctype.h>

#include "base/mapping.h"

/* Only the places that have that first character are tried. */
static bool has_word(struct pgo_bytes text, const char *word, int first)
{
	const char *end = (const char *)text.data + text.size;
	size_t length = strlen(word);

	for (const char *at = (const char *)text.data; (at = memchr(at, first, (size_t)(end - at)));
	     at++)
		if ((size_t)(end - at) >= length && strncasecmp(at, word, length) == 0)
			return true;
	return false;
}

bool source_text_mentions(const char *path, const char *const *words)
{
	struct pgo_bytes text;
	struct pgo_error err;
	bool found = false;

	if (!pgo_is_regular_file(path) || !pgo_mapping_open(path, &text, &err) || !text.size)
		return false;
	for (; *words && !found; words++)
		found = has_word(text, *words, **words) ||
			(islower(**words) && has_word(text, *words, toupper(**words)));
	pgo_mapping_deinit(&text);
	return found;
}
