/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/words.h"

#include "base/bytes.h"
#include "base/mapping.h"
#include "launcher/utf16.h"

bool words_append(word_list *list, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!pgo_vec_push(list, words[i]))
			return false;
	return true;
}

static bool is_blank(uint8_t c)
{
	return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0';
}

/* Copies the word at *at, and returns the end of the copy. */
static char *copy_word(struct pgo_bytes text, size_t *at, char *to)
{
	for (uint8_t quote = 0; *at < text.size && (quote || !is_blank(text.data[*at]));) {
		uint8_t c = text.data[(*at)++];

		if (c == '\\' && *at < text.size)
			*to++ = (char)text.data[(*at)++];
		else if (quote ? c == quote : c == '"' || c == '\'')
			quote = quote ? 0 : c;
		else
			*to++ = (char)c;
	}
	return to;
}

bool words_split(struct pgo_bytes text, struct pgo_arena *arena, word_list *words)
{
	size_t at = pgo_byte_order_mark_size(text);
	char *to = pgo_arena_alloc(arena, text.size + 1, 1);

	while (to && at < text.size) {
		if (is_blank(text.data[at]))
			at++;
		else if (pgo_vec_push(words, to))
			to = copy_word(text, &at, to) + 1;
		else
			return false;
	}
	return to;
}

void words_write(struct pgo_out *out, const char *word)
{
	pgo_out_char(out, '"');
	for (; *word; word++) {
		if (*word == '"' || *word == '\\')
			pgo_out_char(out, '\\');
		pgo_out_char(out, *word);
	}
	pgo_out_text(out, "\"\n");
}

struct expansion {
	struct pgo_arena *arena;
	unsigned files; /* read so far */
};

static bool expand(struct expansion *expansion, const char *word, word_list *words,
		   struct pgo_error *err)
{
	struct pgo_bytes file;
	word_list inner = { 0 };
	/* A pipe is not even opened: its words are for the linker, and can be read only once. */
	bool names_file = word[0] == '@' && pgo_is_regular_file(word + 1);

	if (!names_file || !pgo_mapping_open(word + 1, &file, err)) {
		if ((names_file && err->fault == PGO_E_NOMEM) || !pgo_vec_push(words, word))
			return pgo_fail_nomem(err);
		return true;
	}

	struct pgo_bytes text = file;
	bool ok = utf16_convert(&text, expansion->arena) &&
		  words_split(text, expansion->arena, &inner);

	if (!ok)
		ok = pgo_fail_nomem(err);
	pgo_mapping_deinit(&file);
	if (++expansion->files > MAX_RESPONSE_FILES)
		ok = pgo_fail(err, PGO_E_LIMIT,
			      "%s: more than %d response files; does one name itself?", word + 1,
			      MAX_RESPONSE_FILES);
	for (size_t i = 0; ok && i < inner.count; i++)
		ok = expand(expansion, inner.items[i], words, err);
	pgo_vec_deinit(&inner);
	return ok;
}

bool words_expand(const char *const *arguments, struct pgo_arena *arena, word_list *words,
		  bool *any_file, struct pgo_error *err)
{
	struct expansion expansion = { arena };

	for (; *arguments; arguments++)
		if (!expand(&expansion, *arguments, words, err))
			return false;
	if (any_file)
		*any_file = expansion.files;
	return true;
}
