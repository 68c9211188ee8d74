/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the command, parses its arguments, runs it, and sees its output written. */
#include <libiberty/libiberty.h>
#include <unistd.h>

#include "base/bytes.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/options.h"
#include "support/memory.h"

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
	NULL,
};

static int trouble_status;

static void stop_for_memory(void)
{
	console_error("out of memory");
	_exit(trouble_status);
}

static bool wants_color(const char *when)
{
	const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");

	if (when && strcmp(when, "auto") != 0)
		return strcmp(when, "never") != 0;
	return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
	       !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool choose_format(struct cli *cli, const char *name)
{
	for (enum format format = 0; format < FORMAT_COUNT; format++) {
		if ((cli->command->formats & FORMAT_BIT(format)) &&
		    (!name || strcasecmp(name, doc_format_name(format)) == 0)) {
			cli->doc.format = format;
			return true;
		}
	}
	console_usage_error(cli->command, "there is no format '%s' here", name);
	return false;
}

static bool apply_common_options(struct cli *cli, const struct common_settings *common)
{
	const char *when = common->color;

	if (when && *when && strcmp(when, "auto") != 0 && strcmp(when, "always") != 0 &&
	    strcmp(when, "never") != 0) {
		console_usage_error(cli->command, "--color takes auto, always or never, not '%s'",
				    when);
		return false;
	}
	cli->doc = (struct doc){ .out = console_out(),
				 .demangle = common->demangle,
				 .color = wants_color(when),
				 .wide = common->wide };
	return choose_format(cli, common->format);
}

static bool check_operands(const struct cli *cli)
{
	const struct command *command = cli->command;

	if (cli->operand_count >= command->min_operands &&
	    (!command->max_operands || cli->operand_count <= command->max_operands))
		return true;
	console_usage_error(command, "expected %s", command->operands);
	return false;
}

static int dispatch(struct cli *cli, void *settings, int argc, char **argv)
{
	struct common_settings common = { 0 };

	if (!options_parse(cli, &common, settings, argc, argv))
		return trouble_status;
	if (common.help) {
		help_print(console_out(), cli->command, commands);
		return EXIT_PASS;
	}
	if (common.version) {
		help_print_version(console_out());
		return EXIT_PASS;
	}
	if (!apply_common_options(cli, &common) || !check_operands(cli))
		return trouble_status;
	return cli->command->run(cli, settings);
}

static int run_command(const struct command *command, int argc, char **argv)
{
	struct cli cli = { .command = command };

	trouble_status = command->name ? EXIT_TROUBLE : EXIT_FAILURE;
	memory_on_exhaustion(stop_for_memory);
	console_start(trouble_status);

	void *settings = memory_array(1, command->settings_size);
	int status = dispatch(&cli, settings, argc, argv);

	options_deinit(command, settings);
	free(settings);
	pgo_out_flush(console_out());
	return status;
}

static const struct command *find_command(int argc, char **argv)
{
	for (const struct command *const *command = commands; argc > 1 && *command; command++)
		if (strcmp(argv[1], (*command)->name) == 0)
			return *command;
	return &dump_command;
}

/* expandargv takes the byte-order mark of an @FILE for part of its first word. */
static void drop_byte_order_marks(char **words)
{
	size_t size = strlen(PGO_BYTE_ORDER_MARK);

	for (; *words; words++)
		if (pgo_starts_with(*words, PGO_BYTE_ORDER_MARK))
			memmove(*words, *words + size, strlen(*words + size) + 1);
}

int main(int argc, char **argv)
{
	char **given = argv;

	xmalloc_set_program_name("pgodump");
	if (!find_command(argc, argv)->runs_program)
		expandargv(&argc, &argv);
	if (argv != given)
		drop_byte_order_marks(argv);

	const struct command *command = find_command(argc, argv);
	int skipped = command->name ? 1 : 0;
	int status = run_command(command, argc - skipped, argv + skipped);

	if (argv != given)
		freeargv(argv);
	return status;
}
