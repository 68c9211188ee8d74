/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <errno.h>
#include <stdio.h>

#include "accuracy/accuracy_print.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/source_files.h"
#include "report/assessment_print.h"
#include "report/page.h"
#include "report/report_inputs.h"

#define DEFAULT_PAGE "pgodump.html"

struct settings {
	const char *output, *profile;
	string_list samples, remarks, debug_directories;
	struct pgo_count top;
	bool no_source;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "output", 'o', OPTION_TEXT, AT(output), "FILE",
	  "write the page to FILE, or to standard output for - (default: " DEFAULT_PAGE ")" },
	{ "samples", 0, OPTION_LIST, AT(samples), "PROFILE",
	  "show this sample profile, and the hot calls that were not inlined" },
	{ "remarks", 0, OPTION_LIST, AT(remarks), "PATH",
	  "show inlining, from this optimisation record or directory of records" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "keep only the N hottest functions in the table, or all for 0 (default: all)" },
	{ "no-source", 0, OPTION_FLAG, AT(no_source), NULL,
	  "keep the text of source lines out of the page" },
	PROFILE_OPTION(AT(profile)),
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ 0 },
};

static bool is_an_input(const struct report_request *request, const char *path)
{
	return command_is_same_file(path, request->binary) ||
	       (request->profile && command_is_same_file(path, request->profile)) ||
	       command_is_among_files(path, request->traces, request->trace_count) ||
	       command_is_among_files(path, request->samples.items, request->samples.count) ||
	       command_is_among_files(path, request->remarks.items, request->remarks.count);
}

static void print(struct pgo_out *out, const struct cli *cli, const struct settings *settings,
		  const struct report_data *report, const struct assessment *assessment)
{
	struct source_files files = { 0 };
	struct page_options page = {
		.samples = { settings->samples.items, settings->samples.count },
		.remarks = { settings->remarks.items, settings->remarks.count },
		.max_functions = rows_to_show(settings->top, SIZE_MAX),
		.whole_names = cli->doc.wide,
		.read_line = settings->no_source ? NULL : source_files_line,
		.user = &files,
	};

	page_print(out, report, assessment, &page);
	source_files_deinit(&files);
}

static bool save(const char *path, const struct cli *cli, const struct settings *settings,
		 const struct report_data *report, const struct assessment *assessment)
{
	FILE *file = fopen(path, "we");
	int error = file ? 0 : errno;

	if (file) {
		char buffer[BUFSIZ];
		struct pgo_out out =
			pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, file);

		print(&out, cli, settings, report, assessment);
		pgo_out_flush(&out);
		error = fclose(file) != 0 && !out.error ? errno : out.error;
	}
	if (error)
		console_error("%s: cannot write the page: %s", path, strerror(error));
	return !error;
}

static bool report(struct cli *cli, const struct settings *settings, const char *path,
		   const struct report_data *report)
{
	struct assessment assessment = assessment_make(report);
	bool ok = true;

	if (path && strcmp(path, "-") == 0) {
		print(cli->doc.out, cli, settings, report, &assessment);
	} else if ((ok = !path || save(path, cli, settings, report, &assessment))) {
		doc_begin(&cli->doc);
		assessment_print(&cli->doc, report, &assessment, path);
		doc_end(&cli->doc);
	}
	console_warn_of_damage(report->binary);
	assessment_deinit(&assessment);
	return ok;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	bool json = cli->doc.format == FORMAT_JSON;
	const char *path = settings->output || json ? settings->output : DEFAULT_PAGE;
	struct report_request request = {
		.binary = cli->operands[0],
		.traces = (const char *const *)cli->operands + 1,
		.trace_count = cli->operand_count - 1,
		.profile = settings->profile,
		.samples = settings->samples,
		.remarks = settings->remarks,
		.debug_directories = settings->debug_directories,
	};

	if (json && path && strcmp(path, "-") == 0) {
		console_usage_error(cli->command, "the page and JSON cannot both go to the output");
		return EXIT_TROUBLE;
	}
	if (path && is_an_input(&request, path)) {
		console_error("%s: the page would overwrite an input", path);
		return EXIT_TROUBLE;
	}

	struct report_inputs inputs;
	struct pgo_error err;
	bool ok = report_inputs_load(&request, &inputs, &err);

	if (ok)
		ok = report(cli, settings, path, &inputs.report);
	else
		console_error("%s", err.message);
	report_inputs_deinit(&inputs);
	return ok ? EXIT_PASS : EXIT_TROUBLE;
}

const struct command report_command = {
	.name = "report",
	.operands = "BINARY [TRACE]...",
	.purpose = "write one HTML page that shows whether PGO worked",
	.min_operands = 1,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
