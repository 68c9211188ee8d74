/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_driver.h"

#include <unistd.h>

#include "compile/gcc_text.h"
#include "launcher/child.h"

static const char *first_line_of(const char *const *words, struct pgo_arena *arena,
				 struct pgo_error *err)
{
	struct child_pipe output;
	const struct child child = { words[0], words, (const char *const *)environ, &output, 1 };
	const char *answer = NULL;
	int status;

	child_pipe_init(&output);
	if (child_pipe_open(&output, STDOUT_FILENO, err) && child_run_piped(&child, &status, err)) {
		struct gcc_text text = gcc_text_over(pgo_writer_bytes(&output.data));
		struct gcc_text line = gcc_text_take_until(&text, '\n');

		if (status != 0 || !gcc_text_size(line))
			pgo_error_set(err, PGO_E_SYSTEM, "%s %s failed", words[0], words[1]);
		else if (!(answer = pgo_arena_text(arena, line.at, gcc_text_size(line))))
			pgo_fail_nomem(err);
	}
	child_pipe_deinit(&output);
	return answer;
}

const char *gcc_driver_ask(const struct gcc_options *options, const char *question,
			   struct pgo_arena *arena, struct pgo_error *err)
{
	const word_list *directories = &options->program_directories;
	const char **words = pgo_arena_alloc(arena, 2 * directories->count + 3, sizeof(*words));
	size_t count = 0;

	if (!words) {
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
	return first_line_of(words, arena, err);
}
