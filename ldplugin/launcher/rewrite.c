/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/rewrite.h"

#include <stdio.h>

static bool add_all(word_list *list, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!pgo_vec_push(list, words[i]))
			return false;
	return true;
}

/* -Wl would split a path at its commas. */
static bool add_argument(const struct link_command *command, struct argument argument,
			 word_list *ret)
{
	if (command->bare || !argument.for_linker)
		return pgo_vec_push(ret, argument.text);
	/* GCC passes on an empty item of a -Wl list, and clang drops it. */
	if (!*argument.text)
		return pgo_vec_push(ret, "-Wl,");
	return pgo_vec_push(ret, "-Xlinker") && pgo_vec_push(ret, argument.text);
}

bool rewrite_add_for_linker(struct link_command *command, const char *prefix, const char *value,
			    word_list *ret)
{
	const char *text = pgo_arena_printf(&command->arena, "%s%s", prefix, value);

	return text && add_argument(command, (struct argument){ text, true }, ret);
}

/* After "--" clang takes every word as a file. */
static bool add_around(const char *const *words, size_t count, const word_list *extra,
		       word_list *ret)
{
	size_t end = 0;

	while (end < count && strcmp(words[end], "--") != 0)
		end++;
	return add_all(ret, words, end) && add_all(ret, extra->items, extra->count) &&
	       add_all(ret, words + end, count - end);
}

static bool add_given_arguments(const struct link_command *command, const word_list *extra,
				word_list *ret)
{
	size_t first = command->tool_index + 1;

	return add_around(command->words + first, command->word_count - first, extra, ret);
}

bool rewrite_extend(const struct link_command *command, const word_list *extra, word_list *ret)
{
	return add_all(ret, command->words, command->tool_index + 1) &&
	       add_given_arguments(command, extra, ret) && pgo_vec_push(ret, NULL);
}

static bool add_edited_arguments(struct link_command *command, const word_list *extra,
				 word_list *ret)
{
	word_list words = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < command->arguments.count; i++) {
		if (command->arguments.items[i].text)
			ok = add_argument(command, command->arguments.items[i], &words);
	}
	ok = ok && (!words.count || add_around(words.items, words.count, extra, ret));
	pgo_vec_deinit(&words);
	return ok;
}

/* Replaces the words from `first` on by @PATH. */
static bool move_to_response_file(struct link_command *command, const char *path, size_t first,
				  word_list *words, struct pgo_error *err)
{
	FILE *stream = fopen(path, "we");
	char buffer[BUFSIZ];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stream);

	if (!stream)
		return pgo_fail_errno(err, path);
	for (size_t i = first; i < words->count; i++)
		words_write(&out, words->items[i]);

	bool written = pgo_out_flush(&out);

	if (fclose(stream) != 0 || !written)
		return pgo_fail_errno(err, path);
	words->count = first;

	const char *word = pgo_arena_printf(&command->arena, "@%s", path);

	return (word && pgo_vec_push(words, word)) || pgo_fail_nomem(err);
}

bool rewrite_command(struct link_command *command, const struct additions *additions,
		     word_list *ret, struct pgo_error *err)
{
	bool edited = command->edited;
	bool ok = add_all(ret, command->words, command->tool_index + 1);
	size_t first = ret->count;
	word_list last = { 0 };

	/* The last -Map wins. */
	if (ok && additions->map)
		ok = rewrite_add_for_linker(command, "-Map=", additions->map, &last);
	ok = ok && (edited ? add_edited_arguments(command, &last, ret)
			   : add_given_arguments(command, &last, ret));
	pgo_vec_deinit(&last);
	if (!ok)
		return pgo_fail_nomem(err);
	if (edited && command->has_response_file && additions->response_file &&
	    !move_to_response_file(command, additions->response_file, first, ret, err))
		return false;
	return pgo_vec_push(ret, NULL) || pgo_fail_nomem(err);
}
