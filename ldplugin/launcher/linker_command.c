/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/linker_command.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mapping.h"
#include "base/writer.h"
#include "merge/options.h"

#define OWN_PLUGIN "pgometa-ld.so"

/* What follows the option's name in the word: "" or "=VALUE". NULL for another word. */
static const char *after_name(const char *word, const char *name, size_t length)
{
	if (*word++ != '-')
		return NULL;
	word += *word == '-';
	return strncmp(word, name, length) == 0 && (!word[length] || word[length] == '=')
		       ? word + length
		       : NULL;
}

/* If the word at *at is that option, gives its value and moves to the word that holds it. */
static const char *take_value(const word_list *words, size_t *at, const char *name)
{
	const char *rest = after_name(words->items[*at], name, strlen(name));

	if (!rest || *rest)
		return rest ? rest + 1 : NULL;
	return *at + 1 < words->count ? words->items[++*at] : "";
}

bool linker_command_has(const struct linker_command *command, const char *names)
{
	for (size_t length; (length = strcspn(names, " ")); names += length + !!names[length])
		for (size_t i = 0; i < command->arguments.count; i++)
			if (after_name(command->arguments.items[i], names, length))
				return true;
	return false;
}

bool linker_command_is_set(const struct linker_command *command, const char *on, const char *off)
{
	for (size_t i = command->arguments.count; i-- > 0;) {
		if (after_name(command->arguments.items[i], on, strlen(on)))
			return true;
		if (after_name(command->arguments.items[i], off, strlen(off)))
			return false;
	}
	return false;
}

/* -Ttext and its like name no file. */
const char *linker_command_script(const struct linker_command *command)
{
	for (size_t i = 0; i < command->arguments.count; i++) {
		const char *word = command->arguments.items[i];
		const char *path = pgo_starts_with(word, "-T") && word[2]
					   ? word + strlen("-T")
					   : take_value(&command->arguments, &i,
							strcmp(word, "-T") == 0 ? "T" : "script");

		if (path && pgo_is_regular_file(path))
			return path;
	}
	return NULL;
}

static bool is_pipe(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool linker_command_reads_pipe(const struct linker_command *command)
{
	for (size_t i = 0; i < command->arguments.count; i++) {
		const char *word = command->arguments.items[i], *value = strchr(word, '=');
		const char *path = *word == '@'			 ? word + 1
				   : *word == '-' && value	 ? value + 1
				   : pgo_starts_with(word, "-T") ? word + strlen("-T")
								 : word;

		if (strcmp(path, "/dev/stdout") != 0 && strcmp(path, "/dev/stderr") != 0 &&
		    is_pipe(path))
			return true;
	}
	return false;
}

bool linker_command_mentions(const struct linker_command *command, const char *text)
{
	for (size_t i = 0; i < command->arguments.count; i++)
		if (*command->arguments.items[i] == '-' &&
		    strstr(command->arguments.items[i], text))
			return true;
	return false;
}

/* The GNU linkers ask their plugins in order, and mold loads only the last. */
static void note_plugin(struct linker_command *command, const char *path)
{
	if (command->family == FAMILY_LLD ||
	    (command->lto_plugin && command->family != FAMILY_MOLD))
		return;
	command->lto_plugin = path;
	command->lto_plugin_index = command->arguments.count - 1;
}

/* Our plugin is taken out and its options are taken over, so that the link is checked once. */
static bool separate_own_words(struct linker_command *command, const word_list *words)
{
	bool after_own_plugin = false, ok = true;

	for (size_t i = 0; ok && i < words->count; i++) {
		size_t first = i;
		const char *plugin = take_value(words, &i, "plugin");
		const char *option = i == first ? take_value(words, &i, "plugin-opt") : NULL;
		const char *own = NULL;

		if (plugin)
			after_own_plugin = strcmp(basename(plugin), OWN_PLUGIN) == 0;
		if (option && after_own_plugin &&
		    (command->family != FAMILY_LLD || merge_option_find(option)))
			own = option;
		else if (pgo_starts_with(words->items[first], OWN_PREFIX))
			own = words->items[first] + strlen(OWN_PREFIX);
		if (own || (plugin && after_own_plugin)) {
			command->edited = true;
			ok = !own || pgo_starts_with(own, OWN_LINKER) ||
			     pgo_vec_push(&command->own_options, own);
			continue;
		}
		ok = words_append(&command->arguments, words->items + first, i + 1 - first);
		if (ok && plugin && *plugin)
			note_plugin(command, plugin);
	}
	return ok;
}

bool linker_command_read(const char *path, enum linker_family family, const char *const *given,
			 struct linker_command *ret, struct pgo_error *err)
{
	*ret = (struct linker_command){ path, family, given };

	word_list words = { 0 };
	bool ok = words_expand(given + 1, &ret->arena, &words, &ret->has_response_file, err);

	if (ok && !separate_own_words(ret, &words))
		ok = pgo_fail_nomem(err);
	pgo_vec_deinit(&words);
	return ok;
}

void linker_command_deinit(struct linker_command *command)
{
	pgo_vec_deinit(&command->arguments);
	pgo_vec_deinit(&command->own_options);
	pgo_arena_deinit(&command->arena);
}

/* Replaces the words from `first` on by the name of a file in memory that holds them. */
static bool move_to_response_file(struct linker_command *command, word_list *words, size_t first,
				  int *fd, struct pgo_error *err)
{
	struct pgo_writer text = { 0 };
	char buffer[BUFSIZ];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_writer, &text);

	for (size_t i = first; i < words->count; i++)
		words_write(&out, words->items[i]);
	words->count = first;
	*fd = memfd_create("arguments", 0);

	const char *word = pgo_arena_printf(&command->arena, "@/proc/self/fd/%d", *fd);
	bool ok = true;

	if (!pgo_out_flush(&out) || !word || !pgo_vec_push(words, word))
		ok = pgo_fail_nomem(err);
	else if (*fd < 0 ||
		 write(*fd, text.bytes.items, text.bytes.count) != (ssize_t)text.bytes.count)
		ok = pgo_fail_errno(err, "cannot write the linker's arguments");
	pgo_writer_deinit(&text);
	return ok;
}

static bool add_edited_arguments(struct linker_command *command, const char *lto_plugin,
				 word_list *ret)
{
	size_t first = ret->count;

	if (!words_append_list(ret, &command->arguments))
		return false;
	if (!lto_plugin)
		return true;

	const char **word = &ret->items[first + command->lto_plugin_index];

	*word = pgo_arena_printf(&command->arena, "%.*s%s", (int)(command->lto_plugin - *word),
				 *word, lto_plugin);
	return *word;
}

static bool add_given_arguments(const struct linker_command *command, word_list *ret)
{
	for (const char *const *word = command->given + 1; *word; word++)
		if (!pgo_vec_push(ret, *word))
			return false;
	return true;
}

/* lld takes "-flavor NAME" only as its first two words. */
static bool insert_first(word_list *words, const word_list *first)
{
	size_t at = words->count > 2 && strcmp(words->items[1], "-flavor") == 0 ? 3 : 1;

	if (!first->count || !pgo_vec_reserve(words, first->count))
		return !first->count;
	memmove((void *)(words->items + at + first->count), (const void *)(words->items + at),
		(words->count - at) * sizeof(*words->items));
	memcpy((void *)(words->items + at), (const void *)first->items,
	       first->count * sizeof(*words->items));
	words->count += first->count;
	return true;
}

bool linker_command_write(struct linker_command *command, const struct linker_changes *changes,
			  word_list *ret, int *response_file, struct pgo_error *err)
{
	bool edited = command->edited || changes->lto_plugin;

	*response_file = -1;
	if (!pgo_vec_push(ret, command->given[0]) ||
	    !(edited ? add_edited_arguments(command, changes->lto_plugin, ret)
		     : add_given_arguments(command, ret)) ||
	    !insert_first(ret, &changes->first) || !words_append_list(ret, &changes->last))
		return pgo_fail_nomem(err);
	if (edited && command->has_response_file &&
	    !move_to_response_file(command, ret, 1, response_file, err))
		return false;
	if (!pgo_vec_push(ret, NULL))
		return pgo_fail_nomem(err);
	return true;
}
