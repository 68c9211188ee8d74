/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/abbreviate.h"

#include <ctype.h>

#include "base/hash.h"
#include "support/memory.h"

enum {
	MAX_DEPTH = 256,
	HASH_MASK = 0xfffff,
	HASH_BYTES = sizeof(" #12345") - 1,
	ELLIPSIS_BYTES = sizeof("...") - 1
};

/* What to keep inside brackets. Namespaces are always dropped there. */
struct detail {
	size_t depth; /* of nested brackets */
	size_t width; /* in bytes, of each outermost pair's contents */
};

static const struct detail details[] = {
	{ MAX_DEPTH, SIZE_MAX },
	{ 3, SIZE_MAX },
	{ 2, SIZE_MAX },
	{ 1, SIZE_MAX },
	{ 1, 48 },
	{ 1, 32 },
	{ 1, 20 },
	{ 1, 10 },
	{ 0, 0 },
};

struct writer {
	struct detail detail;
	PGO_VEC(char) text;
	char closers[MAX_DEPTH];
	size_t depth;
	size_t contents; /* where in `text` those of the outermost open bracket start */
};

static void put(struct writer *w, const char *text, size_t length)
{
	if (w->depth > w->detail.depth)
		return;
	vec_reserve(&w->text, length + 1);
	memcpy(w->text.items + w->text.count, text, length);
	w->text.count += length;
}

static bool is_continuation(char c)
{
	return ((unsigned char)c & 0xc0) == 0x80;
}

static size_t character_start(const char *text, size_t at)
{
	while (at && is_continuation(text[at]))
		at--;
	return at;
}

static void open_bracket(struct writer *w, const char *at)
{
	char closer = *at == '<' ? '>' : ')';

	put(w, at, 1);
	if (!w->depth)
		w->contents = w->text.count;
	if (w->depth == w->detail.depth && at[1] != closer)
		put(w, "...", ELLIPSIS_BYTES);
	w->closers[w->depth++] = closer;
}

static void close_bracket(struct writer *w, const char *at)
{
	/* A "<" that is still open at a ")" was a comparison. */
	while (w->depth > 1 && w->closers[w->depth - 1] != *at)
		w->depth--;
	w->depth--;
	if (!w->depth && w->text.count - w->contents > PGO_MAX(w->detail.width, ELLIPSIS_BYTES)) {
		w->text.count = character_start(w->text.items, w->contents + w->detail.width);
		put(w, "...", ELLIPSIS_BYTES);
	}
	put(w, at, 1);
}

static bool is_identifier_byte(char c)
{
	return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

/* An identifier, an operator's name, an arrow, or one other character. */
static size_t token_length(const char *at)
{
	static const char anonymous[] = "(anonymous namespace)";
	size_t length = 0;

	if (pgo_starts_with(at, anonymous))
		return strlen(anonymous);
	if (pgo_starts_with(at, "->"))
		return strlen("->");
	while (is_identifier_byte(at[length]))
		length++;
	if (length == strlen("operator") && pgo_starts_with(at, "operator"))
		length += strspn(at + length, "<=>-");
	return length ? length : 1;
}

static void write_name(struct writer *w, const char *at)
{
	for (size_t length; *at; at += length) {
		length = token_length(at);
		if (length == 1 && (*at == '<' || *at == '(') && w->depth < MAX_DEPTH)
			open_bracket(w, at);
		else if (w->depth && (*at == ')' || *at == w->closers[w->depth - 1]))
			close_bracket(w, at);
		else if ((*at == '(' || (w->depth && is_identifier_byte(*at))) &&
			 pgo_starts_with(at + length, "::"))
			length += strlen("::");
		else if (!pgo_starts_with(at, " >"))
			put(w, at, length);
	}
	vec_push(&w->text, '\0');
}

/* The last resort. A function's own name is at the end, unless the name has no structure. */
static char *cut(const char *text, size_t limit)
{
	size_t kept = limit - ELLIPSIS_BYTES;

	if (!strstr(text, "::"))
		return memory_printf("%.*s...", (int)character_start(text, kept), text);
	text += strlen(text) - kept;
	while (is_continuation(*text))
		text++;
	return memory_printf("...%s", text);
}

char *abbreviate(const char *name, size_t limit)
{
	size_t length = strlen(name), room = limit - HASH_BYTES;

	if (length <= limit)
		return NULL;

	struct writer w = { 0 };

	for (size_t i = 0; i < PGO_LENGTH(details) && (!i || strlen(w.text.items) > room); i++) {
		w.detail = details[i];
		w.text.count = w.depth = 0;
		write_name(&w, name);
	}

	char *shorter = strlen(w.text.items) > room ? cut(w.text.items, room) : NULL;
	char *result = memory_printf("%s #%05x", shorter ? shorter : w.text.items,
				     (unsigned)(pgo_hash(name, length, 0) & HASH_MASK));

	free(shorter);
	pgo_vec_deinit(&w.text);
	return result;
}
