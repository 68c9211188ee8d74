/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/command.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/help.h"
#include "cli/options.h"
#include "support/memory.h"

static int trouble_status;

bool command_is_same_file(const char *path, const char *other)
{
	struct stat a, b;

	return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool command_is_among_files(const char *path, const char *const *others, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (command_is_same_file(path, others[i]))
			return true;
	return false;
}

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
		help_print(console_out(), cli->command);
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

int command_main(const struct command *command, int argc, char **argv)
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
