/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A stretch of the text that GCC wrote. Each "take" consumes its start, or fails and leaves it. */
#ifndef PGOMETA_COMPILE_GCC_TEXT_H
#define PGOMETA_COMPILE_GCC_TEXT_H

#include "base/util.h"

struct gcc_text {
	const char *at, *end;
};

static inline struct gcc_text gcc_text_over(struct pgo_bytes bytes)
{
	const char *start = bytes.size ? (const char *)bytes.data : "";

	return (struct gcc_text){ start, start + bytes.size };
}

static inline size_t gcc_text_size(struct gcc_text text)
{
	return (size_t)(text.end - text.at);
}

static inline bool gcc_text_equals(struct gcc_text a, struct gcc_text b)
{
	return gcc_text_size(a) == gcc_text_size(b) &&
	       (!a.at || !b.at || memcmp(a.at, b.at, gcc_text_size(a)) == 0);
}

PGO_INLINE bool gcc_text_starts_with(struct gcc_text text, const char *prefix)
{
	return gcc_text_size(text) >= strlen(prefix) &&
	       memcmp(text.at, prefix, strlen(prefix)) == 0;
}

PGO_INLINE bool gcc_text_is(struct gcc_text text, const char *word)
{
	return gcc_text_size(text) == strlen(word) && gcc_text_starts_with(text, word);
}

static inline bool gcc_text_ends_with(struct gcc_text text, const char *suffix)
{
	return gcc_text_size(text) >= strlen(suffix) &&
	       memcmp(text.end - strlen(suffix), suffix, strlen(suffix)) == 0;
}

static inline struct gcc_text gcc_text_unquoted(struct gcc_text text)
{
	if (gcc_text_size(text) >= 2 && *text.at == '"' && text.end[-1] == '"')
		return (struct gcc_text){ text.at + 1, text.end - 1 };
	return text;
}

/* Where `needle` first occurs, or NULL. */
static inline const char *gcc_text_find(struct gcc_text text, const char *needle)
{
	return memmem(text.at, gcc_text_size(text), needle, strlen(needle));
}

PGO_INLINE bool gcc_text_take(struct gcc_text *text, const char *prefix)
{
	if (!gcc_text_starts_with(*text, prefix))
		return false;
	text->at += strlen(prefix);
	return true;
}

/* What comes before `stop`, or everything. The stop is consumed too. */
static inline struct gcc_text gcc_text_take_until(struct gcc_text *text, char stop)
{
	const char *found = memchr(text->at, stop, gcc_text_size(*text));
	struct gcc_text taken = { text->at, found ? found : text->end };

	text->at = found ? found + 1 : text->end;
	return taken;
}

static inline bool gcc_text_is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline void gcc_text_skip_blanks(struct gcc_text *text)
{
	while (text->at < text->end && gcc_text_is_blank(*text->at))
		text->at++;
}

/* A run without blanks. Those around it are consumed too. */
static inline struct gcc_text gcc_text_take_word(struct gcc_text *text)
{
	gcc_text_skip_blanks(text);

	struct gcc_text word = { text->at, text->at };

	while (word.end < text->end && !gcc_text_is_blank(*word.end))
		word.end++;
	text->at = word.end;
	gcc_text_skip_blanks(text);
	return word;
}

static inline bool gcc_text_take_number(struct gcc_text *text, uint64_t *ret)
{
	const char *at = text->at;
	uint64_t value = 0;

	for (; at < text->end && *at >= '0' && *at <= '9'; at++)
		if (__builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, *at - '0', &value))
			return false;
	if (at == text->at)
		return false;
	text->at = at;
	*ret = value;
	return true;
}

#endif
