/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_driver.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0 or an errno value. */
static int run_into(const char *const *words, int output)
{
	posix_spawn_file_actions_t actions;
	pid_t child;

	posix_spawn_file_actions_init(&actions);

	int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);

	if (!error)
		error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words,
				     environ);
	posix_spawn_file_actions_destroy(&actions);
	if (!error)
		waitpid(child, NULL, 0);
	return error;
}

static bool first_line_of(const char *const *words, char *line, size_t size, struct pgo_error *err)
{
	int output = memfd_create("answer", MFD_CLOEXEC);
	int error = output < 0 ? errno : run_into(words, output);
	ssize_t length = error ? 0 : pread(output, line, size - 1, 0);

	if (output >= 0)
		close(output);
	if (error)
		return pgo_fail(err, PGO_E_SYSTEM, "cannot run %s: %s", words[0], strerror(error));
	line[PGO_MAX(length, 0)] = '\0';
	line[strcspn(line, "\n")] = '\0';
	if (!*line)
		return pgo_fail(err, PGO_E_SYSTEM, "%s printed nothing for %s", words[0], words[1]);
	return true;
}

const char *gcc_driver_ask(const struct gcc_options *options, const char *question,
			   struct pgo_arena *arena, struct pgo_error *err)
{
	const word_list *directories = &options->program_directories;
	const char **words = pgo_arena_alloc(arena, 2 * directories->count + 3, sizeof(*words));
	char *line = pgo_arena_alloc(arena, PATH_MAX, 1);
	size_t count = 0;

	if (!words || !line) {
		pgo_fail_nomem(err);
		return NULL;
	}
	words[count++] = getenv("COLLECT_GCC");
	words[count++] = question;
	for (size_t i = 0; i < directories->count; i++) {
		words[count++] = "-B";
		words[count++] = directories->items[i];
	}
	if (!words[0]) {
		pgo_error_set(err, PGO_E_SYSTEM, "COLLECT_GCC is not set");
		return NULL;
	}
	return first_line_of(words, line, PATH_MAX, err) ? line : NULL;
}
