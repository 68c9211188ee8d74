/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <libiberty/libiberty.h>

#include "cli/commands.h"

static const struct command *find_command(int argc, char **argv)
{
	for (const struct command *const *command = commands; argc > 1 && *command; command++)
		if (strcmp(argv[1], (*command)->name) == 0)
			return *command;
	return &dump_command;
}

int main(int argc, char **argv)
{
	char **given = argv;

	xmalloc_set_program_name("pgodump");
	if (!find_command(argc, argv)->runs_program)
		expandargv(&argc, &argv);

	const struct command *command = find_command(argc, argv);
	int skipped = command->name ? 1 : 0;
	int status = command_main(command, argc - skipped, argv + skipped);

	if (argv != given)
		freeargv(argv);
	return status;
}
