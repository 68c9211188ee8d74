/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Runs a command, and checks whatever it links. A compiler driver is not interpreted: it is run so
 * that it starts the launcher again in its linker's place (driver.h), and that second process
 * runs the linker and checks the result (linker.h).
 */
#ifndef PGOMETA_LAUNCHER_LAUNCH_H
#define PGOMETA_LAUNCHER_LAUNCH_H

#include "launcher/before_link.h"

#define LAUNCHER_PROGRAM "pgometa-link"

struct launch {
	const char *const *words; /* the command; it ends with NULL */
	const word_list *options; /* without dashes. They override $PGOMETA_OPTIONS. */
	/* pgometa-cc added the block map, and so answers for it in LTO and with gold. */
	bool from_compiler_wrapper;
	bool is_linker; /* the program is known to be a linker, whatever its name */
	const struct before_link_hook *before_link; /* or NULL */
};

/* Prints its own errors. Returns a status as waitpid gives it, which is for child_finish. */
int launch_command(const struct launch *launch);

#endif
