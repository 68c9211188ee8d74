/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/launch.h"

#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/mapping.h"
#include "elf/object.h"
#include "launcher/child.h"
#include "launcher/driver.h"
#include "launcher/linker.h"
#include "launcher/messages.h"
#include "launcher/path_search.h"
#include "launcher/tool.h"
#include "preload/protocol.h"

static bool set_options(struct merge_options *options, const word_list *words,
			struct pgo_error *err)
{
	for (size_t i = 0; i < words->count; i++)
		if (!merge_options_set(options, words->items[i] + strspn(words->items[i], "-"),
				       err))
			return false;
	return true;
}

/* `text` may be NULL. */
static bool set_quoted_options(struct merge_options *options, const char *text,
			       struct pgo_arena *arena, struct pgo_error *err)
{
	word_list words = { 0 };
	bool ok = true;

	if (text &&
	    !words_split((struct pgo_bytes){ (const uint8_t *)text, strlen(text) }, arena, &words))
		ok = pgo_fail_nomem(err);
	ok = ok && set_options(options, &words, err);
	pgo_vec_deinit(&words);
	return ok;
}

static bool read_options(const struct launch *launch, struct pgo_arena *arena,
			 struct merge_options *ret, struct pgo_error *err)
{
	if (!set_quoted_options(ret, getenv("PGOMETA_OPTIONS"), arena, err))
		return pgo_fail_within(err, "PGOMETA_OPTIONS");
	return set_quoted_options(ret, driver_inherited_options(), arena, err) &&
	       set_options(ret, launch->options, err);
}

/* As execvp would, but GCC keeps collect2 among its own programs. False if there is none. */
static bool find_program(const char *name, char ret[PATH_MAX])
{
	struct path_search search;

	path_search_start(&search, strcmp(name, "collect2") == 0 ? "COMPILER_PATH" : "PATH", name);
	if (!strchr(name, '/')) {
		if (!path_search_next(&search))
			return false;
		name = search.path;
	}
	return snprintf(ret, PATH_MAX, "%s", name) < PATH_MAX;
}

/* Under the name of a linker, our library would take us for one. */
static void resolve_own_name(char path[PATH_MAX])
{
	char target[PATH_MAX];

	if (realpath(path, target) && strcmp(basename(target), LAUNCHER_PROGRAM) == 0)
		memcpy(path, target, PATH_MAX);
}

static bool is_script(const char *path)
{
	struct pgo_bytes image;
	struct pgo_error err;

	if (!pgo_mapping_open(path, &image, &err))
		return false;

	bool script = !pgo_is_elf(image);

	pgo_mapping_deinit(&image);
	return script;
}

/* "ld" is often a symbolic link to another linker, and "mold -run" replaces any by itself. */
static enum linker_family identify_linker(const char *path, bool is_linker)
{
	const char *preloaded = getenv("LD_PRELOAD");
	char target[PATH_MAX];
	enum linker_family named = linker_family_named(path);
	enum linker_family real =
		realpath(path, target) ? linker_family_named(target) : FAMILY_NONE;

	if ((!named && !is_linker && (!real || real == FAMILY_LLD)) || is_script(path))
		return FAMILY_NONE;
	if (named && preloaded && strstr(preloaded, "mold-wrapper"))
		return FAMILY_MOLD;
	return PGO_MAX(PGO_MAX(named, real), FAMILY_BFD);
}

/* Each input is read into memory that is then freed, and would have to be faulted in anew. */
static void keep_freed_memory(void)
{
	static const int kept_bytes = 2 << 20;

	mallopt(M_MMAP_THRESHOLD, kept_bytes);
	mallopt(M_TOP_PAD, kept_bytes);
	mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
}

static int replace_linker(const struct launch *launch, const char *program,
			  enum linker_family family, struct merge_options *options)
{
	bool from_compiler_wrapper = driver_claim_link() || launch->from_compiler_wrapper;
	int status = W_EXITCODE(EXIT_FAILURE, 0);
	struct linker_command command;
	struct pgo_error err;

	keep_freed_memory();
	if (!linker_command_read(program, family, launch->words, &command, &err)) {
		messages_fail(LAUNCHER_PROGRAM, &err, status);
	} else if (!set_options(options, &command.own_options, &err)) {
		status = messages_fail_usage(LAUNCHER_PROGRAM, &err);
	} else {
		before_link_wait(&command.arguments);
		if (!linker_run_checked(&command, options, from_compiler_wrapper, &status, &err))
			messages_fail(LAUNCHER_PROGRAM, &err, status);
	}
	linker_command_deinit(&command);
	return status;
}

/* "mold -run COMMAND" replaces LD_PRELOAD, so a launcher has to come after it. */
static int run_under_mold(const struct launch *launch, struct pgo_arena *arena)
{
	char *launcher = pgo_installed_program(LAUNCHER_PROGRAM);
	word_list words = { 0 };
	struct pgo_error err;
	bool ok = launcher && WORDS_APPEND(&words, launch->words[0], launch->words[1], launcher);
	int status = W_EXITCODE(EXIT_FAILURE, 0);

	for (size_t i = 0; ok && i < launch->options->count; i++) {
		const char *option = pgo_arena_printf(arena, "--%s", launch->options->items[i]);

		ok = option && pgo_vec_push(&words, option);
	}
	ok = ok && pgo_vec_push(&words, "--");
	for (const char *const *word = launch->words + 2; ok && *word; word++)
		ok = pgo_vec_push(&words, *word);
	if (ok && pgo_vec_push(&words, NULL))
		status = child_become(words.items, &err);
	else
		pgo_fail_nomem(&err);
	pgo_vec_deinit(&words);
	free(launcher);
	return messages_fail(LAUNCHER_PROGRAM, &err, status);
}

static int run(const struct launch *launch, struct pgo_arena *arena, struct merge_options *options)
{
	const char *const *words = launch->words;
	char program[PATH_MAX];
	struct pgo_error err;
	int status;

	if (!find_program(words[0], program) || tool_named(words[0]) == TOOL_OTHER) {
		/* Otherwise our library would divert a missing linker to us again. */
		unsetenv(PRELOAD_ENV_LAUNCHER);
		status = child_become(words, &err);
		return messages_fail(LAUNCHER_PROGRAM, &err, status);
	}
	resolve_own_name(program);

	enum linker_family family = identify_linker(program, launch->is_linker);

	if (family == FAMILY_MOLD && words[1] &&
	    strcmp(words[1] + strspn(words[1], "-"), "run") == 0)
		return run_under_mold(launch, arena);
	/* The merge's thread inherits this. */
	child_hold_signals();
	if (family)
		return replace_linker(launch, program, family, options);
	if (!driver_run(launch, program, options, &status, &err))
		return messages_fail(LAUNCHER_PROGRAM, &err, status);
	return status;
}

int launch_command(const struct launch *launch)
{
	struct merge_options options = { 0 };
	struct pgo_arena arena = { 0 };
	struct pgo_error err;
	int status = read_options(launch, &arena, &options, &err)
			     ? run(launch, &arena, &options)
			     : messages_fail_usage(LAUNCHER_PROGRAM, &err);

	pgo_arena_deinit(&arena);
	return status;
}
