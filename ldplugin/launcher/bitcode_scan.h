/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks, before the link, for LLVM bitcode among the files that the command names. */
#ifndef PGOMETA_LAUNCHER_BITCODE_SCAN_H
#define PGOMETA_LAUNCHER_BITCODE_SCAN_H

#include "launcher/linker_command.h"

struct bitcode_scan {
	bool found;
	bool has_profile; /* by its unit record */
};

/* The answer only decides what is added to the command: bitcode that is missed ends as hidden. */
struct bitcode_scan bitcode_scan(const struct linker_command *command, bool wants_profile);

#endif
