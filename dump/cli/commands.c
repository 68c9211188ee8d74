/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"

const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
	NULL,
};
