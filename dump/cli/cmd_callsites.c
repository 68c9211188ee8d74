/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"
#include "cli/console.h"
#include "output/table.h"
#include "samples/call_inputs.h"
#include "samples/call_sites_print.h"
#include "samples/sample_file.h"

struct settings {
	string_list profiles, functions, debug_directories;
	bool accurate, disagreeing, summary;
	int class;
	struct pgo_count top;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "samples", 0, OPTION_LIST, AT(profiles), "PROFILE",
	  "take the counts from this sample profile, not from the block map" },
	{ "sample-accurate", 0, OPTION_FLAG, AT(accurate), NULL,
	  "assume that a function without samples never ran (-fprofile-sample-accurate)" },
	{ "function", 0, OPTION_LIST, AT(functions), "GLOB",
	  "show only calls from or to these functions" },
	{ "class", 0, OPTION_CHOICE, AT(class), "hot|warm|cold|unsampled|unknown",
	  "show only calls of this class" },
	{ "disagreeing", 0, OPTION_FLAG, AT(disagreeing), NULL,
	  "show only calls on which the profile and the block map disagree" },
	{ "summary", 0, OPTION_FLAG, AT(summary), NULL, "leave out the list of all calls" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "show N rows of each list, or all for 0 (default: all calls, 10 of the rest)" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ 0 },
};

static bool names_any(const struct call_sites *sites, struct selection functions)
{
	for (size_t i = 0; i < sites->list.count; i++)
		if (call_filter_fits(&(struct call_filter){ functions }, &sites->list.items[i]))
			return true;
	return !functions.pattern_count;
}

static bool report(struct cli *cli, const struct settings *settings,
		   const struct call_inputs *calls, struct pgo_error *err)
{
	struct call_view view = {
		.filter = { { settings->functions.items, settings->functions.count },
			    settings->class ? 1U << (settings->class - 1) : 0,
			    settings->disagreeing },
		.calls = settings->summary ? 0 : rows_to_show(settings->top, SIZE_MAX),
		.top = rows_to_show(settings->top, rows_for_people(&cli->doc)),
	};

	if (!names_any(&calls->sites, view.filter.functions))
		return selection_fail_unmatched(&view.filter.functions, "any call", err);
	doc_begin(&cli->doc);
	call_sites_print(&cli->doc, &calls->sites, &calls->match, &view);
	doc_end(&cli->doc);
	return true;
}

static bool list_calls(struct cli *cli, const struct settings *settings,
		       struct sample_profile *profile)
{
	const char *path = cli->operands[0];
	struct call_inputs calls = { 0 };
	struct binary binary;
	struct pgo_error err;
	bool ok = binary_open(&binary, path, settings->debug_directories, &err) &&
		  call_inputs_load(&binary, profile, settings->accurate, &calls, &err) &&
		  report(cli, settings, &calls, &err);
	const struct source_map *source = ok ? binary_source(&binary, NULL) : NULL;

	if (!ok)
		console_file_error(path, &err);
	if (source && source->lacks_split_units)
		console_warning(
			"%s: a .dwo file cannot be read, so some calls have no inline stack", path);
	call_inputs_deinit(&calls);
	binary_deinit(&binary);
	return ok;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	const string_list *paths = &settings->profiles;
	struct sample_profile profile;
	struct pgo_error err;
	int status = EXIT_TROUBLE;

	if ((settings->accurate || settings->disagreeing) && !settings->profiles.count) {
		console_usage_error(cli->command,
				    "--sample-accurate and --disagreeing need --samples");
		return status;
	}
	if (settings->summary && cli->doc.format == FORMAT_CSV) {
		console_usage_error(cli->command,
				    "--summary leaves out the one table that CSV holds");
		return status;
	}
	if (!sample_profile_load(paths->items, paths->count, &profile, &err))
		console_error("%s", err.message);
	else if (list_calls(cli, settings, paths->count ? &profile : NULL))
		status = EXIT_PASS;
	sample_profile_deinit(&profile);
	return status;
}

const struct command callsites_command = {
	.name = "callsites",
	.operands = "BINARY",
	.purpose = "list every call with its count, and why it is hot or cold",
	.min_operands = 1,
	.max_operands = 1,
	.formats = TABLE_FORMATS,
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
