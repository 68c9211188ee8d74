/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command that is really run: the user's, with as little changed as will do. */
#ifndef PGOMETA_LAUNCHER_REWRITE_H
#define PGOMETA_LAUNCHER_REWRITE_H

#include "launcher/command.h"

struct additions {
	const char *map; /* have the linker write its map there; or NULL */
	/* Where the arguments may be written, if some from a response file are left out. */
	const char *response_file;
};

/* Appends the words and a NULL to `ret`. They last as long as the command. */
bool rewrite_command(struct link_command *command, const struct additions *additions,
		     word_list *ret, struct pgo_error *err);

/* Appends the words as given, with `extra` at the end of the options, and a NULL. */
bool rewrite_extend(const struct link_command *command, const word_list *extra, word_list *ret);
/* Appends PREFIX and VALUE as one argument for the linker. */
bool rewrite_add_for_linker(struct link_command *command, const char *prefix, const char *value,
			    word_list *ret);

#endif
