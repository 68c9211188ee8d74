/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The commands. Each is defined as NAME_command in cli/cmd_NAME.c. */
#ifndef PGOMETA_CLI_COMMANDS_H
#define PGOMETA_CLI_COMMANDS_H

#include "cli/command.h"

/* What runs when no command is named. */
extern const struct command dump_command;

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

#endif
