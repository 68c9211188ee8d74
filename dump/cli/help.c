/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/help.h"

#include "cli/options.h"
#include "support/memory.h"

enum {
	OPTION_WIDTH = 30
};

static char *spell(const struct cli_option *option)
{
	const char *argument = option->argument;
	char letter[] = { '-', option->letter, ',', '\0' };
	const char *shorthand = option->letter ? letter : "   ";

	if (!argument)
		return memory_printf("%s --%s", shorthand, option->name);
	if (*argument == '[')
		return memory_printf("%s --%s[=%s", shorthand, option->name, argument + 1);
	return memory_printf("%s --%s=%s", shorthand, option->name, argument);
}

static void print_options(struct pgo_out *out, const struct cli_option *option)
{
	for (; option && option->name; option++) {
		char *spelling = spell(option);

		if (strlen(spelling) > OPTION_WIDTH)
			pgo_out_printf(out, "  %s\n  %*s", spelling, OPTION_WIDTH, "");
		else
			pgo_out_printf(out, "  %-*s", OPTION_WIDTH, spelling);
		pgo_out_printf(out, " %s\n", option->help);
		free(spelling);
	}
}

static void print_formats(struct pgo_out *out, const struct command *command)
{
	const char *separator = "\nFormats: ";

	for (enum format format = 0; format < FORMAT_COUNT; format++) {
		if (command->formats & FORMAT_BIT(format)) {
			pgo_out_printf(out, "%s%s", separator, doc_format_name(format));
			separator = ", ";
		}
	}
	pgo_out_char(out, '\n');
}

void help_print(struct pgo_out *out, const struct command *command,
		const struct command *const *commands)
{
	if (command->name)
		pgo_out_printf(out, "Usage: pgodump %s [OPTION]... %s\n", command->name,
			       command->operands);
	else
		pgo_out_printf(out, "Usage: pgodump [OPTION]... %s\n   or: pgodump COMMAND ...\n",
			       command->operands);
	pgo_out_printf(out, "%c%s.\n\nOptions:\n", command->purpose[0] - 'a' + 'A',
		       command->purpose + 1);
	print_options(out, command->options);
	print_options(out, options_common);
	if (!command->runs_program)
		pgo_out_printf(out, "  %-*s read options from FILE\n", OPTION_WIDTH, "@FILE");
	print_formats(out, command);
	if (command->name)
		return;
	pgo_out_text(out, "\nCommands, each with its own --help:\n");
	for (const struct command *const *other = commands; *other; other++)
		pgo_out_printf(out, "  %-15s %s\n", (*other)->name, (*other)->purpose);
}

void help_print_version(struct pgo_out *out)
{
	pgo_out_text(out, "pgodump (pgometa) " PGOMETA_VERSION "\n"
			  "This is free software, under the GNU General Public License, version 3 "
			  "or later.\nIt comes with no warranty.\n");
}
