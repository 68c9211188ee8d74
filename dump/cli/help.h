/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --help and --version, from the tables of commands and options. */
#ifndef PGOMETA_CLI_HELP_H
#define PGOMETA_CLI_HELP_H

#include "cli/command.h"

/* `commands` ends with NULL. */
void help_print(struct pgo_out *out, const struct command *command,
		const struct command *const *commands);
void help_print_version(struct pgo_out *out);

#endif
