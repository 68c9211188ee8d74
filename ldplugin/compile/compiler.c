/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/compiler.h"

#include <limits.h>

#include "base/hash.h"
#include "base/writer.h"
#include "launcher/path_search.h"
#include "launcher/tool.h"
#include "launcher/wrappers.h"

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

static bool is_our_name(const char *word)
{
	return strcmp(basename(word), COMPILER_WRAPPER) == 0;
}

/* A program that we do not know is a wrapper too, if a compiler or a wrapper comes right after. */
static bool is_unknown_wrapper(const char *const *words)
{
	if (tool_named(words[0]) != TOOL_UNKNOWN || !words[1] || !tool_is_command(words[1]))
		return false;

	enum tool next = tool_named(words[1]);

	return next == TOOL_CLANG || next == TOOL_DRIVER || next == TOOL_WRAPPER;
}

/* Takes the compiler and the wrappers before it, other than ourselves, off the command. */
static bool take_programs(struct compiler *compiler, const char *const *at, struct pgo_error *err)
{
	/* To an unknown program the next word may be no file's name, as in "zig cc". */
	for (bool keeps_word = false;;) {
		const char *word = *at;

		if (is_our_name(word)) {
			if (!*++at || **at == '-')
				return pgo_fail(err, PGO_E_MALFORMED,
						"expected a compiler after %s", word);
			continue;
		}
		if (!keeps_word && !avoid_ourselves(compiler, &word, err))
			return false;
		keeps_word = is_unknown_wrapper(at);

		const char *const *next =
			keeps_word ? at + 1 : wrapper_command(at, &compiler->directory);

		if (!pgo_vec_push(&compiler->words, word) ||
		    (next && !words_append(&compiler->words, at + 1, (size_t)(next - at - 1))))
			return pgo_fail_nomem(err);
		if (!next) {
			compiler->arguments = at + 1;
			return true;
		}
		at = next;
	}
}

bool compiler_init(struct compiler *compiler, const char *const *command, struct pgo_error *err)
{
	*compiler = (struct compiler){ .nested = getenv(NESTING_VARIABLE) != NULL };
	if (!take_programs(compiler, command, err))
		return false;
	if (setenv(NESTING_VARIABLE, "1", true) != 0 ||
	    !hide_from_ccache(basename(compiler->words.items[compiler->words.count - 1])))
		return pgo_fail_nomem(err);
	return true;
}

void compiler_deinit(struct compiler *compiler)
{
	pgo_vec_deinit(&compiler->words);
	pgo_arena_deinit(&compiler->arena);
}

bool compiler_command(const struct compiler *compiler, const word_list *flags, size_t at,
		      word_list *ret)
{
	const char *const *arguments = compiler->arguments;
	size_t count = at;

	while (arguments[count])
		count++;
	return words_append_list(ret, &compiler->words) && words_append(ret, arguments, at) &&
	       words_append_list(ret, flags) && words_append(ret, arguments + at, count - at + 1);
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
		if (strchr(word, '/') && stat(word, &search.status) == 0 &&
		    S_ISREG(search.status.st_mode) && (search.status.st_mode & S_IXUSR))
			hash = compiler_hash_file(&search.status, hash);
		/* The first of that name may be a link to ccache, which runs a later one. */
		for (path_search_start(&search, "PATH", basename(word)); path_search_next(&search);)
			hash = compiler_hash_file(&search.status, hash);
	}
	return hash;
}
