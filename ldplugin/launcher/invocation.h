/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parts the launcher's own arguments from the link command. */
#ifndef PGOMETA_LAUNCHER_INVOCATION_H
#define PGOMETA_LAUNCHER_INVOCATION_H

#include "launcher/words.h"

struct invocation {
	bool help, version;
	word_list options; /* without dashes; not those of $PGOMETA_OPTIONS */
	word_list command; /* ends with NULL; empty if help or the version is wanted */
	bool names_linker; /* a compiler runs us as its linker, and has named the real one */
	struct pgo_arena arena;
};

/* Borrows the arguments. Free the result after a failure too. */
bool invocation_parse(int argc, char **argv, struct invocation *ret, struct pgo_error *err);
void invocation_deinit(struct invocation *invocation);

void invocation_print_help(void);
/* The part of it that pgometa-cc shares. */
void invocation_print_options(void);

#endif
