/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_rerun.h"

#include <limits.h>
#include <stdio.h>

#include "base/mapping.h"
#include "base/scratch.h"
#include "launcher/child.h"

static bool add_action(word_list *words, enum clang_rerun_output output)
{
	if (output == CLANG_RERUN_PREPROCESSED)
		return WORDS_APPEND(words, "-E", "-dD");
	return WORDS_APPEND(words, "-g0", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes");
}

/* The output is a file in a directory of its own, as clang names other files after it. */
bool clang_rerun(const struct compiler *compiler, const struct driver_command *command,
		 const struct driver_source *source, enum clang_rerun_output output,
		 struct pgo_bytes *ret)
{
	struct pgo_error err;
	char *directory = pgo_scratch_create(COMPILER_WRAPPER, &err);
	char path[PATH_MAX];
	word_list words = { 0 };
	bool ok = directory && snprintf(path, sizeof(path), "%s/unit", directory) < PATH_MAX &&
		  words_append_list(&words, &compiler->words) &&
		  words_append_list(&words, &command->options) && add_action(&words, output) &&
		  WORDS_APPEND(&words, "-w", "-Qunused-arguments", "-o", path, "-x",
			       source->language, "--", source->path, NULL) &&
		  child_run_query(words.items, -1, -1) && pgo_mapping_open(path, ret, &err);

	pgo_vec_deinit(&words);
	pgo_scratch_destroy(directory);
	return ok;
}
