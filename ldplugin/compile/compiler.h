/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The compiler that pgometa-cc stands in for, and the commands that run it. */
#ifndef PGOMETA_COMPILE_COMPILER_H
#define PGOMETA_COMPILE_COMPILER_H

#include <sys/stat.h>

#include "launcher/words.h"

#define COMPILER_WRAPPER "pgometa-cc"

struct compiler {
	word_list words;	      /* such as "ccache" and "clang" */
	const char *const *arguments; /* the user's; they end with NULL */
	const char *directory;	      /* to which a wrapper changes, or NULL */
	bool nested;		      /* another pgometa-cc is in charge of this command */
	struct pgo_arena arena;
};

/*
 * `command` starts with the compiler, or with the link to us by which we were run. Also prepares
 * the environment, so that the compiler does not come back to us. Release it after a failure too.
 */
bool compiler_init(struct compiler *compiler, const char *const *command, struct pgo_error *err);
void compiler_deinit(struct compiler *compiler);

/* The user's command with `flags` before argument `at`, ending with NULL. False if memory ran out.
 */
bool compiler_command(const struct compiler *compiler, const word_list *flags, size_t at,
		      word_list *ret);
/* Changes when any program that might be run for the compiler does. */
uint64_t compiler_fingerprint(const struct compiler *compiler);
/* Mixes in what changes when a file is written or replaced. */
uint64_t compiler_hash_file(const struct stat *status, uint64_t hash);

#endif
