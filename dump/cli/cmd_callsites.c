/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"
#include "cli/console.h"
#include "output/table.h"
#include "samples/call_inputs.h"
#include "samples/call_sites_print.h"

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
	  "a function without samples never ran, as with -fprofile-sample-accurate" },
	{ "function", 0, OPTION_LIST, AT(functions), "GLOB",
	  "only calls from or to these functions" },
	{ "class", 0, OPTION_CHOICE, AT(class), "hot|warm|cold|unsampled|unknown",
	  "only calls of this class" },
	{ "disagreeing", 0, OPTION_FLAG, AT(disagreeing), NULL,
	  "only calls on which the profile and the block map disagree" },
	{ "summary", 0, OPTION_FLAG, AT(summary), NULL, "leave out the list of all calls" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "show N rows of each short list, or all for 0 (default: 10)" },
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

static int report(struct cli *cli, const struct settings *settings, const struct call_inputs *calls)
{
	struct call_view view = {
		.filter = { { settings->functions.items, settings->functions.count },
			    settings->class ? 1U << (settings->class - 1) : 0,
			    settings->disagreeing },
		.brief = settings->summary,
		.top = rows_to_show(settings->top),
	};

	if (!names_any(&calls->sites, view.filter.functions)) {
		console_error("%s: no caller or callee matches '%s'", cli->operands[0],
			      settings->functions.items[0]);
		return EXIT_TROUBLE;
	}
	doc_begin(&cli->doc);
	call_sites_print(&cli->doc, &calls->sites, &calls->match, &view);
	doc_end(&cli->doc);
	if (calls->file.map && calls->file.map->lacks_split_units)
		console_warning(
			"%s: a .dwo file cannot be read, so some calls have no inline stack",
			cli->operands[0]);
	return EXIT_PASS;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct call_request request = {
		cli->operands[0],   settings->profiles.items,	 settings->profiles.count,
		settings->accurate, settings->debug_directories,
	};
	struct call_inputs calls;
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
	if (call_inputs_load(&request, &calls, &err))
		status = report(cli, settings, &calls);
	else
		console_error("%s", err.message);
	call_inputs_deinit(&calls);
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
