/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parts the launcher's own arguments from the link command. */
#ifndef PGOMETA_LAUNCHER_INVOCATION_H
#define PGOMETA_LAUNCHER_INVOCATION_H

#include "launcher/words.h"
#include "merge/options.h"

struct invocation {
	bool help, version;
	word_list options;  /* without dashes; not those of $PGOMETA_OPTIONS */
	word_list command;  /* never empty, unless help or the version is wanted */
	bool is_the_linker; /* no command was given, so one was supplied */
	struct merge_options settings;
	struct pgo_arena arena;
};

/* Borrows the arguments. Free the result after a failure too. */
bool invocation_parse(int argc, char **argv, struct invocation *ret, struct pgo_error *err);
/* Applies options that were found among the linker's arguments. */
bool invocation_add_options(struct invocation *invocation, const word_list *options,
			    struct pgo_error *err);
void invocation_free(struct invocation *invocation);

void invocation_print_help(void);

#endif
