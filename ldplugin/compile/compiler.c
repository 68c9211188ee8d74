/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/compiler.h"

#include <limits.h>

#include "base/hash.h"
#include "base/writer.h"
#include "launcher/path_search.h"
#include "launcher/tool.h"

#define NESTING_VARIABLE "PGOMETA_CC_ACTIVE"

/* Any installation's pgometa-cc counts. */
static bool is_ours(const char *path)
{
	char target[PATH_MAX];

	return realpath(path, target) && strcmp(basename(target), COMPILER_WRAPPER) == 0;
}

static bool is_other_wrapper(const char *path)
{
	char target[PATH_MAX];

	return realpath(path, target) && tool_named(target) == TOOL_WRAPPER;
}

/* Sets *word to the compiler's path if, as it stands, it would run us again. */
static bool avoid_ourselves(struct compiler *compiler, const char **word, struct pgo_error *err)
{
	struct path_search search;

	path_search_start(&search, "PATH", basename(*word));
	if (strchr(*word, '/') ? !is_ours(*word)
			       : !path_search_next(&search) || !is_ours(search.path))
		return true;
	/* A wrapper that has already run us would only do so again. */
	bool skip_wrappers = compiler->nested || getenv("CCACHE_DISABLE");

	while (path_search_next(&search)) {
		if (is_ours(search.path) || (skip_wrappers && is_other_wrapper(search.path)))
			continue;
		*word = pgo_arena_strdup(&compiler->arena, search.path);
		if (!*word)
			return pgo_fail_nomem(err);
		return true;
	}
	return pgo_fail(err, PGO_E_SYSTEM, "cannot find a real %s on PATH", search.name);
}

/* ccache must find and hash the real compiler, and not a link to us. */
static bool hide_from_ccache(const char *name)
{
	struct pgo_writer path = { 0 };
	struct path_search search;
	bool found = false;

	for (path_search_start(&search, "PATH", name); search.rest;) {
		const char *directory = search.rest;

		if (path_search_step(&search) && is_ours(search.path)) {
			found = true;
			continue;
		}
		if (path.bytes.count)
			pgo_write_bytes(&path, ":", 1);
		pgo_write_bytes(&path, directory, strcspn(directory, ":"));
	}
	pgo_write_uint(&path, 0, 1);

	bool ok = !path.failed &&
		  (!found || setenv("CCACHE_PATH", (const char *)path.bytes.items, false) == 0);

	pgo_writer_deinit(&path);
	return ok;
}

/* As env takes. A compiler's path can have the same sign. */
static bool is_assignment(const char *word)
{
	return word[strcspn(word, "=/")] == '=';
}

bool compiler_init(struct compiler *compiler, const char *const *command, struct pgo_error *err)
{
	const char *word;

	*compiler = (struct compiler){ .nested = getenv(NESTING_VARIABLE) != NULL };
	do {
		word = *command++;
		if (strcmp(basename(word), COMPILER_WRAPPER) != 0) {
			if (!avoid_ourselves(compiler, &word, err))
				return false;
			if (!pgo_vec_push(&compiler->words, word))
				return pgo_fail_nomem(err);
		} else if (!*command || **command == '-') {
			return pgo_fail(err, PGO_E_MALFORMED, "expected a compiler after %s", word);
		}
	} while (*command && **command != '-' &&
		 (tool_named(word) == TOOL_WRAPPER || is_assignment(word) ||
		  strcmp(basename(word), COMPILER_WRAPPER) == 0));
	compiler->arguments = command;
	if (setenv(NESTING_VARIABLE, "1", true) != 0 || !hide_from_ccache(basename(word)))
		return pgo_fail_nomem(err);
	return true;
}

void compiler_deinit(struct compiler *compiler)
{
	pgo_vec_deinit(&compiler->words);
	pgo_arena_deinit(&compiler->arena);
}

bool compiler_command(const struct compiler *compiler, const word_list *flags, word_list *ret)
{
	const char *const *arguments = compiler->arguments;
	size_t options = 0, count;

	/* Our flags come last, to have the last word, but all that follows "--" is an input. */
	while (arguments[options] && strcmp(arguments[options], "--") != 0)
		options++;
	for (count = options; arguments[count];)
		count++;
	return words_append_list(ret, &compiler->words) && words_append(ret, arguments, options) &&
	       words_append_list(ret, flags) &&
	       words_append(ret, arguments + options, count - options + 1);
}

uint64_t compiler_hash_file(const struct stat *status, uint64_t hash)
{
	const uint64_t facts[] = { status->st_ino, (uint64_t)status->st_size,
				   (uint64_t)status->st_mtim.tv_sec,
				   (uint64_t)status->st_mtim.tv_nsec };

	return pgo_hash(facts, sizeof(facts), hash);
}

uint64_t compiler_fingerprint(const struct compiler *compiler)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < compiler->words.count; i++) {
		const char *word = compiler->words.items[i];
		struct path_search search;

		hash = pgo_hash(word, strlen(word), hash);
		if (strchr(word, '/') && stat(word, &search.status) == 0)
			hash = compiler_hash_file(&search.status, hash);
		/* The first of that name may be a link to ccache, which runs a later one. */
		for (path_search_start(&search, "PATH", basename(word)); path_search_next(&search);)
			hash = compiler_hash_file(&search.status, hash);
	}
	return hash;
}
