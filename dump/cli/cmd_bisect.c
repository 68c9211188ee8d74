/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/bisection_print.h"
#include "base/scratch.h"
#include "cli/bisect_search.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gate_options.h"

static const double default_min_drop = 0.01;

struct settings {
	const char *build, *run, *metric;
	string_list functions;
	struct pgo_count first, last;
	struct real_option min_drop;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "build", 0, OPTION_TEXT, AT(build), "COMMAND",
	  "rebuild BINARY, with {} or $" BISECT_FLAGS_VARIABLE " among clang's flags" },
	{ "run", 0, OPTION_TEXT, AT(run), "COMMAND", "run BINARY on its workload" },
	{ "function", 0, OPTION_LIST, AT(functions), "GLOB", "score only these functions" },
	{ "metric", 0, OPTION_TEXT, AT(metric), "METRIC",
	  "score by METRIC (default: block_overlap)" },
	{ "min-drop", 0, OPTION_REAL, AT(min_drop), "X",
	  "ignore a loss smaller than X (default: 0.01)" },
	{ "first", 0, OPTION_NUMBER, AT(first), "N",
	  "start after pass N (default: the one that reads the profile)" },
	{ "last", 0, OPTION_NUMBER, AT(last), "N", "end with pass N (default: the last)" },
	{ 0 },
};

static int bisect(struct doc *doc, struct bisect_step *step, const struct settings *settings)
{
	struct bisection bisection = { step->metric, settings->min_drop.given
							     ? settings->min_drop.value
							     : default_min_drop };
	int status = EXIT_TROUBLE;

	if (bisect_search(step, settings->first, settings->last, &bisection)) {
		doc_begin(doc);
		bisection_print(doc, &bisection);
		doc_end(doc);
		status = bisection.culprit.pass ? EXIT_FINDINGS : EXIT_PASS;
	}
	if (step->built && !bisect_step_restore(step)) {
		console_error("%s may be only partly optimised; build it again", step->binary);
		status = EXIT_TROUBLE;
	}
	bisection_deinit(&bisection);
	return status;
}

static const char *find_misuse(const struct settings *settings)
{
	if (!settings->build || !settings->run)
		return "--build and --run are needed";
	if (settings->first.known && settings->last.known &&
	    settings->first.value >= settings->last.value)
		return "--first must come before --last";
	if (settings->min_drop.value < 0 || settings->min_drop.value > 1)
		return "--min-drop takes a number from 0 to 1, or a percentage such as 5%";
	return NULL;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct bisect_step step = { settings->build, settings->run, cli->operands[0],
				    settings->functions, METRIC_BLOCK_OVERLAP };
	const char *misuse = find_misuse(settings);
	struct pgo_error err;

	if (misuse) {
		console_usage_error(cli->command, "%s", misuse);
		return EXIT_TROUBLE;
	}
	if (settings->metric && !gate_options_parse_metric(cli->command, settings->metric,
							   strlen(settings->metric), &step.metric))
		return EXIT_TROUBLE;
	if (!gate_options_check_can_drop(cli->command, step.metric))
		return EXIT_TROUBLE;

	char *directory = pgo_scratch_create("pgodump", &err);

	if (!directory) {
		console_error("%s", err.message);
		return EXIT_TROUBLE;
	}
	step.directory = directory;

	int status = bisect(&cli->doc, &step, settings);

	pgo_scratch_destroy(directory);
	pass_log_deinit(&step.log);
	return status;
}

const struct command bisect_command = {
	.name = "bisect",
	.operands = "--build=COMMAND --run=COMMAND BINARY",
	.purpose = "name the compiler pass that made a profile less accurate",
	.min_operands = 1,
	.max_operands = 1,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
