/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/source_text.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/mapping.h"

enum {
	PIECE_SIZE = 32 << 10,
	OVERLAP = 32 /* longer than any word */
};

/* Only the places that have the word's first character are tried. */
static bool has_word(struct pgo_bytes text, const char *word)
{
	const char *end = (const char *)text.data + text.size;
	size_t length = strlen(word);

	for (const char *at = (const char *)text.data; (at = memchr(at, *word, (size_t)(end - at)));
	     at++)
		if ((size_t)(end - at) >= length && at[1] == word[1] &&
		    memcmp(at, word, length) == 0)
			return true;
	return false;
}

bool source_text_has(struct pgo_bytes text, enum source_hint hint)
{
	static const char *const words[][2] = {
		[SOURCE_HINT_PRAGMA] = { "\"-Weverything", "\"-Wprofile-instr" },
		[SOURCE_HINT_EXEMPTION] = { "naked", "no_profile_instrument" },
		[SOURCE_HINT_INCLUDE] = { "include", "import" },
	};

	return text.size && (has_word(text, words[hint][0]) || has_word(text, words[hint][1]));
}

/* For hundreds of small headers, reading is several times as fast as mapping. */
bool source_text_file_has(const char *path, enum source_hint hint)
{
	int fd = pgo_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	uint8_t piece[PIECE_SIZE];
	ssize_t size = PIECE_SIZE;
	bool found = false;

	if (fd < 0)
		return false;
	for (off_t at = 0; size == PIECE_SIZE && !found; at += PIECE_SIZE - OVERLAP) {
		size = pread(fd, piece, PIECE_SIZE, at);
		found = size > 0 &&
			source_text_has((struct pgo_bytes){ piece, (size_t)size }, hint);
	}
	close(fd);
	return found;
}
