/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Command lines as lists of words, and the response files that hold them. */
#ifndef PGOMETA_LAUNCHER_WORDS_H
#define PGOMETA_LAUNCHER_WORDS_H

#include "base/arena.h"
#include "base/fail.h"
#include "base/out.h"
#include "base/vec.h"

/* GNU's tools stop at the same number, so no link that works is refused. */
#define MAX_RESPONSE_FILES 2000

typedef PGO_VEC(const char *) word_list;

/* Each borrows the words. False if memory ran out. */
bool words_append(word_list *list, const char *const *words, size_t count);
#define WORDS_APPEND(list, ...)                                  \
	words_append(list, (const char *const[]){ __VA_ARGS__ }, \
		     PGO_LENGTH(((const char *const[]){ __VA_ARGS__ })))

static inline bool words_append_list(word_list *list, const word_list *words)
{
	return words_append(list, words->items, words->count);
}

/*
 * Appends the words of `text`, which are parted by white space. Quotes of either kind group, and a
 * backslash protects the next character. False if memory ran out.
 */
bool words_split(struct pgo_bytes text, struct pgo_arena *arena, word_list *words);
/* Writes one word, so that words_split, GNU's tools and LLVM's all read it back. */
void words_write(struct pgo_out *out, const char *word);

/*
 * Appends the arguments, which end with NULL. One that is @FILE, for a readable ordinary file, is
 * replaced by that file's words, likewise. Sets *any_file, which may be NULL, if there is such a
 * one.
 */
bool words_expand(const char *const *arguments, struct pgo_arena *arena, word_list *words,
		  bool *any_file, struct pgo_error *err);

#endif
