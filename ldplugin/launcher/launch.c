/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/launch.h"

#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/installed.h"
#include "base/mapping.h"
#include "elf/object.h"
#include "launcher/child.h"
#include "launcher/driver.h"
#include "launcher/linker.h"
#include "launcher/tool.h"
#include "preload/protocol.h"

enum {
	EXIT_USAGE = 2
};

int launch_fail(const struct pgo_error *err, int status)
{
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);

	pgo_out_text(&out, LAUNCHER_PROGRAM ": ");
	pgo_escape_text(&out, err->message);
	pgo_out_char(&out, '\n');
	pgo_out_flush(&out);
	return status;
}

int launch_fail_usage(const struct pgo_error *err)
{
	if (err->fault == PGO_E_NOMEM)
		return launch_fail(err, W_EXITCODE(EXIT_FAILURE, 0));
	launch_fail(err, 0);
	fputs("Try '" LAUNCHER_PROGRAM " --help'.\n", stderr);
	return W_EXITCODE(EXIT_USAGE, 0);
}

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
	const char *list = getenv(strcmp(name, "collect2") == 0 ? "COMPILER_PATH" : "PATH");

	if (strchr(name, '/'))
		return snprintf(ret, PATH_MAX, "%s", name) < PATH_MAX;
	for (const char *at = list ? list : "/bin:/usr/bin";; at++) {
		int length = (int)strcspn(at, ":");

		snprintf(ret, PATH_MAX, "%.*s/%s", length ? length : 1, length ? at : ".", name);
		if (access(ret, X_OK) == 0 && pgo_is_regular_file(ret))
			return true;
		at += length;
		if (!*at)
			return false;
	}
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
	char target[PATH_MAX];
	enum linker_family named = linker_family_named(path);
	enum linker_family real =
		realpath(path, target) ? linker_family_named(target) : FAMILY_NONE;

	if ((!named && !is_linker && (!real || real == FAMILY_LLD)) || is_script(path))
		return FAMILY_NONE;
	if (named && getenv("MOLD_PATH"))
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

static int stand_in(const struct launch *launch, const char *program, enum linker_family family,
		    struct merge_options *options)
{
	bool from_compiler_wrapper = driver_claim_link() || launch->from_compiler_wrapper;
	int status = W_EXITCODE(EXIT_FAILURE, 0);
	struct linker_command command;
	struct pgo_error err;

	keep_freed_memory();
	if (!linker_command_read(program, family, launch->words, &command, &err)) {
		launch_fail(&err, status);
	} else if (!set_options(options, &command.own_options, &err)) {
		status = launch_fail_usage(&err);
	} else {
		before_link_wait(&command.arguments);
		if (!linker_run_checked(&command, options, from_compiler_wrapper, &status, &err))
			launch_fail(&err, status);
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
	bool ok = launcher && pgo_vec_push(&words, launch->words[0]) &&
		  pgo_vec_push(&words, launch->words[1]) && pgo_vec_push(&words, launcher);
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
	return launch_fail(&err, status);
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
		return launch_fail(&err, status);
	}
	resolve_own_name(program);

	enum linker_family family = identify_linker(program, launch->is_linker);

	if (family == FAMILY_MOLD && words[1] &&
	    strcmp(words[1] + strspn(words[1], "-"), "run") == 0)
		return run_under_mold(launch, arena);
	/* The merge's thread inherits this. */
	child_hold_signals();
	if (family)
		return stand_in(launch, program, family, options);
	if (!driver_run(launch, program, options, &status, &err))
		return launch_fail(&err, status);
	return status;
}

int launch_command(const struct launch *launch)
{
	struct merge_options options = { 0 };
	struct pgo_arena arena = { 0 };
	struct pgo_error err;
	int status = read_options(launch, &arena, &options, &err) ? run(launch, &arena, &options)
								  : launch_fail_usage(&err);

	pgo_arena_deinit(&arena);
	return status;
}
