/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fills a command's settings from its table of options. */
#ifndef PGOMETA_CLI_OPTIONS_H
#define PGOMETA_CLI_OPTIONS_H

#include "cli/command.h"

struct common_settings {
	const char *format, *color;
	bool demangle, wide, help, version;
};

/* The options that every command takes. */
extern const struct cli_option options_common[];

/* Sets the settings and cli's operands. Reports a mistake itself and returns false. */
bool options_parse(struct cli *cli, struct common_settings *common, void *settings, int argc,
		   char **argv);
void options_deinit(const struct command *command, void *settings);

/* The parser behind OPTION_REAL, for a value inside a larger argument. */
bool options_parse_real(const char *text, double *ret);

#endif
