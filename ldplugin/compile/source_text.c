/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/source_text.h"

#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/mapping.h"

enum {
	PIECE_SIZE = 32 << 10,
	OVERLAP = 32 /* longer than any word */
};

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

static bool has_any(struct pgo_bytes text, const char *const *words)
{
	for (; *words; words++)
		if (has_word(text, *words, **words) ||
		    (islower(**words) && has_word(text, *words, toupper(**words))))
			return true;
	return false;
}

/* For hundreds of small headers, reading is several times as fast as mapping. */
bool source_text_mentions(const char *path, const char *const *words)
{
	int fd = pgo_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	uint8_t piece[PIECE_SIZE];
	ssize_t size = PIECE_SIZE;
	bool found = false;

	if (fd < 0)
		return false;
	for (off_t at = 0; size == PIECE_SIZE && !found; at += PIECE_SIZE - OVERLAP) {
		size = pread(fd, piece, PIECE_SIZE, at);
		found = size > 0 && has_any((struct pgo_bytes){ piece, (size_t)size }, words);
	}
	close(fd);
	return found;
}
