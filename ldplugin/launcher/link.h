/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a link with a map of our own, and checks what it made. */
#ifndef PGOMETA_LAUNCHER_LINK_H
#define PGOMETA_LAUNCHER_LINK_H

#include "launcher/command.h"
#include "merge/options.h"

/* Sets *status as waitpid does. False if the launcher itself failed; *status is then a failure. */
bool link_checked(struct link_command *command, const struct merge_options *options, int *status,
		  struct pgo_error *err);

#endif
