/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_includes.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "base/mapping.h"
#include "compile/clang_rerun.h"
#include "compile/probe_cache.h"

/* What -include, -imacros and -include-pch bring in. */
struct forced_headers {
	bool found;	   /* one has the hint in its own text */
	bool lead_further; /* one includes others, is precompiled, or is on the include path */
	bool precompiled;
	uint64_t key; /* changes when any of their files does */
	struct pgo_arena arena;
};

/* The file that the option at that word names, or NULL if it is another option. */
static const char *forced_name(const word_list *options, size_t at)
{
	static const char *const names[] = { "include-pch", "include", "imacros" };
	const char *word = options->items[at];

	if (*word != '-' || pgo_starts_with(word, "--include-"))
		return NULL;
	if (pgo_starts_with(word, "-Wp,") &&
	    (strstr(word, ",-include") || strstr(word, ",-imacros")))
		return word;
	word += strspn(word, "-");
	for (size_t i = 0; i < PGO_LENGTH(names); i++) {
		if (!pgo_starts_with(word, names[i]))
			continue;
		word += strlen(names[i]);
		if (*word)
			return word + (*word == '=');
		while (++at < options->count)
			if (!pgo_starts_with(options->items[at], "-X"))
				return options->items[at];
		break;
	}
	return NULL;
}

static bool add_to_key(struct forced_headers *forced, const char *path, const char *suffix)
{
	struct stat status;

	path = pgo_arena_printf(&forced->arena, "%s%s", path, suffix);
	if (!path || stat(path, &status) != 0)
		return false;
	forced->key = compiler_hash_file(&status, forced->key);
	return true;
}

static void add_forced(struct forced_headers *forced, const char *path, bool precompiled,
		       enum source_hint hint)
{
	bool exists = add_to_key(forced, path, "");

	/* The driver takes such a file in the header's place. */
	if (add_to_key(forced, path, ".pch") || add_to_key(forced, path, ".gch"))
		precompiled = true;
	forced->precompiled |= precompiled;
	forced->found |= !precompiled && source_text_file_has(path, hint);
	forced->lead_further |=
		precompiled || !exists || source_text_file_has(path, SOURCE_HINT_INCLUDE);
}

static const char *language_of(const struct driver_source *source)
{
	if (strcmp(source->language, "none") != 0)
		return source->language;
	if (pgo_ends_with(source->path, ".m"))
		return "objective-c";
	if (pgo_ends_with(source->path, ".mm"))
		return "objective-c++";
	return pgo_ends_with(source->path, ".c") ? "c" : "c++";
}

/*
 * An empty source, preprocessed, is the text of those headers. A precompiled one is remade when
 * anything in it changes, so there the answer can be kept.
 */
static bool preprocessed_has(const struct clang_run *run, const struct driver_source *source,
			     const struct forced_headers *forced, enum source_hint hint)
{
	const struct driver_source empty = { "/dev/null", language_of(source) };
	uint64_t key = pgo_hash(&hint, sizeof(hint), forced->key);
	struct pgo_bytes text;
	uint8_t found;

	if (forced->precompiled && probe_cache_get(key, &found, sizeof(found)))
		return found;
	if (!clang_rerun(run->compiler, run->command, &empty, CLANG_RERUN_PREPROCESSED, &text))
		return true;
	found = source_text_has(text, hint);
	pgo_mapping_deinit(&text);
	if (forced->precompiled)
		probe_cache_put(key, &found, sizeof(found));
	return found;
}

static bool options_may_have(const struct clang_run *run, const struct driver_source *source,
			     enum source_hint hint)
{
	const word_list *options = &run->command->options;
	struct forced_headers forced = { 0 };

	for (size_t i = 0; i < options->count && !forced.found; i++) {
		const char *word = options->items[i], *name = forced_name(options, i);
		const char *path =
			name ? driver_command_path(run->command, &forced.arena, name) : NULL;

		if (path)
			add_forced(&forced, path, strcmp(word, "-include-pch") == 0, hint);
		else if (name)
			forced.found = true;
		else if (strchr(word, '(') || strstr(word, "[["))
			forced.found = source_text_has(
				(struct pgo_bytes){ (const uint8_t *)word, strlen(word) }, hint);
	}
	pgo_arena_deinit(&forced.arena);
	return forced.found ||
	       (forced.lead_further && preprocessed_has(run, source, &forced, hint));
}

static bool listed_headers_have(const struct clang_messages *messages, enum source_hint hint)
{
	if (hint == SOURCE_HINT_PRAGMA)
		return messages->may_be_silenced;
	for (uint32_t i = 0; i < messages->headers.list.count; i++)
		if (source_text_file_has(pgo_names_text(&messages->headers, i), hint))
			return true;
	return false;
}

bool clang_includes_may_have(const struct clang_run *run, const struct driver_source *source,
			     enum source_hint hint)
{
	return run->messages.lacks_headers || listed_headers_have(&run->messages, hint) ||
	       options_may_have(run, source, hint);
}
