/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Runs a compiler driver, or any other command, so that pgometa-link stands in for each linker
 * that it starts. What the two processes of the launcher share goes through the environment.
 */
#ifndef PGOMETA_LAUNCHER_DRIVER_H
#define PGOMETA_LAUNCHER_DRIVER_H

#include "launcher/launch.h"
#include "merge/options.h"

/* `program` is the path of the first word. *status is as waitpid gives it, even on failure. */
bool driver_run(const struct launch *launch, const char *program,
		const struct merge_options *options, int *status, struct pgo_error *err);

/* The options of the launchers further out, quoted as in a response file; or NULL. */
const char *driver_inherited_options(void);
/* Tells them that a linker was reached, and diverts no more. Whether one of them is pgometa-cc. */
bool driver_claim_link(void);

#endif
