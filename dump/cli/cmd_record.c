/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <unistd.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "trace/recorder.h"

struct settings {
	const char *output;
};

static const struct cli_option options[] = {
	{ "output", 'o', OPTION_TEXT, offsetof(struct settings, output), "TRACE",
	  "write the trace to TRACE (default: pgodump.trace)" },
	{ 0 },
};

static void print_recording(struct doc *doc, const struct recording *recording)
{
	doc_begin(doc);
	doc_field(doc, "trace", NULL, cell_text(recording->trace_path));
	doc_field(doc, "exit_status", NULL, cell_signed(recording->status));
	doc_field(doc, "parts", NULL, cell_number(recording->parts));
	doc_field(doc, "lost_processes", NULL, cell_number(recording->lost));
	doc_field(doc, "stripped_copy", NULL, cell_bool(recording->stripped));
	doc_end(doc);
}

static bool check_output(const struct cli *cli, const char *path)
{
	char *program = process_find(cli->operands[0]);
	bool clashes = (program && command_is_same_file(path, program)) ||
		       command_is_among_files(path, (const char *const *)cli->operands + 1,
					      cli->operand_count - 1);

	free(program);
	if (clashes)
		console_error("%s: the trace would overwrite a file that the command names", path);
	else if (strcmp(path, "-") == 0)
		console_usage_error(cli->command, "standard output is the command's; name a file");
	else
		return true;
	return false;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct recording recording = {
		.command = (const char *const *)cli->operands,
		.trace_path = settings->output ? settings->output : "pgodump.trace",
		/* Standard output is the command's, unless it is to hold a document. */
		.output = { cli->doc.format == FORMAT_JSON ? STDERR_FILENO : STDOUT_FILENO,
			    STDERR_FILENO },
	};
	struct pgo_error err;

	if (!check_output(cli, recording.trace_path))
		return EXIT_TROUBLE;
	if (!recorder_run(&recording, &err)) {
		console_error("%s", err.message);
		return EXIT_TROUBLE;
	}
	print_recording(&cli->doc, &recording);
	if (recording.lost)
		console_warning("the trace lacks %zu process%s, killed or still running",
				recording.lost, recording.lost == 1 ? "" : "es");
	if (recording.status)
		console_warning("the command ended with status %d; %s holds what it ran",
				recording.status, recording.trace_path);
	return recording.status ? EXIT_FINDINGS : EXIT_PASS;
}

const struct command record_command = {
	.name = "record",
	.operands = "[--] COMMAND [ARGUMENT]...",
	.purpose = "run a command under callgrind and write a trace of it",
	.min_operands = 1,
	.runs_program = true,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
