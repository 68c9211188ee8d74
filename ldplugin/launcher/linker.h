/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for a linker: runs it, and checks what it linked. */
#ifndef PGOMETA_LAUNCHER_LINKER_H
#define PGOMETA_LAUNCHER_LINKER_H

#include "launcher/linker_command.h"
#include "merge/options.h"

/*
 * If what we add to the command makes the link fail, the user's own command is run instead. *status
 * is as waitpid gives it, also after a failure, which means that the linker could not be run.
 */
bool linker_run_checked(struct linker_command *command, const struct merge_options *options,
			bool from_compiler_wrapper, int *status, struct pgo_error *err);

#endif
