/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <time.h>

#include "base/fail.h"
#include "check/check_print.h"
#include "check/collect.h"
#include "cli/commands.h"
#include "cli/console.h"

struct settings {
	string_list policies, profiles, link_checks, shares, severities, overrides, exclusions;
	string_list matched_shares, functions, executions;
	string_list fail_on, debug_packages, debug_directories, explanations;
	const char *profile;
	struct pgo_count max_member_size;
	bool verbose, quiet, list_tags;
};

#define AT(member) offsetof(struct settings, member)

/* The options up to "policy" are the settings of a policy file, under the same names. */
static const struct cli_option options[] = {
	{ "require-profile", 0, OPTION_LIST, AT(profiles), "[GLOB]",
	  "these files, or all, must have a profile" },
	{ "require-link-check", 0, OPTION_LIST, AT(link_checks), "[GLOB]",
	  "these files, or all, must have passed the link-time check" },
	{ "min-profiled-share", 0, OPTION_LIST, AT(shares), "'X [GLOB]'",
	  "this much of each file's code, such as 90%, must have a profile" },
	{ "min-matched-share", 0, OPTION_LIST, AT(matched_shares), "'X [GLOB]'",
	  "this much of the profile's weight must have been accepted" },
	{ "require-ran", 0, OPTION_LIST, AT(functions), "'FUNCTION [GLOB]'",
	  "such a function must have a profile, and have run in training" },
	{ "min-executions", 0, OPTION_LIST, AT(executions), "'N [GLOB]'",
	  "training must have run at least N blocks of each file" },
	{ "severity", 0, OPTION_LIST, AT(severities), "TAG=LEVEL",
	  "make TAG an error, a warning or a note" },
	{ "override", 0, OPTION_LIST, AT(overrides), "'TAG GLOB REASON'",
	  "accept TAG for these files, inputs or functions" },
	{ "exclude", 0, OPTION_LIST, AT(exclusions), "GLOB",
	  "do not open these files or directories" },
	{ "fail-on", 0, OPTION_LIST, AT(fail_on), "error|warning|never",
	  "the findings that give exit status 1 (default: error)" },
	{ "policy", 0, OPTION_LIST, AT(policies), "FILE", "read the settings above from FILE" },
	PROFILE_OPTION(AT(profile)),
	{ "debug-package", 0, OPTION_LIST, AT(debug_packages), "FILE",
	  "look for separate debug files in the package FILE" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ "max-member-size", 0, OPTION_NUMBER, AT(max_member_size), "BYTES",
	  "refuse a package with a larger member (default: 2 GiB of code)" },
	{ "verbose", 'v', OPTION_FLAG, AT(verbose), NULL,
	  "also show notes, build evidence and the verdict of a pass" },
	{ "quiet", 'q', OPTION_FLAG, AT(quiet), NULL, "show only warnings and errors" },
	{ "explain", 0, OPTION_LIST, AT(explanations), "TAG",
	  "show the cause and the cure of TAG" },
	{ "list-tags", 0, OPTION_FLAG, AT(list_tags), NULL, "list the tags of all findings" },
	{ 0 },
};

static int explain(struct cli *cli, const struct settings *settings)
{
	const string_list *names = &settings->explanations;

	if (cli->operand_count ||
	    (cli->doc.format != FORMAT_TEXT && cli->doc.format != FORMAT_JSON)) {
		console_usage_error(
			cli->command,
			"--explain and --list-tags take no PATH, and write text or JSON");
		return EXIT_TROUBLE;
	}
	for (size_t i = 0; i < names->count; i++) {
		if (!pgo_tag_find(names->items[i])) {
			console_error("there is no tag '%s' among those of checks and links; "
				      "--list-tags lists them",
				      names->items[i]);
			return EXIT_TROUBLE;
		}
	}
	doc_begin(&cli->doc);
	doc_begin_array(&cli->doc, "tags");
	for (size_t i = 0; i < names->count; i++)
		check_print_tag(&cli->doc, pgo_tag_find(names->items[i]), false);
	for (size_t i = 0; settings->list_tags && pgo_tag_at(i); i++)
		check_print_tag(&cli->doc, pgo_tag_at(i), !settings->verbose);
	doc_end_array(&cli->doc);
	doc_end(&cli->doc);
	return EXIT_PASS;
}

/* Options come after the files, so that they win. */
static bool read_policy(const struct command *command, const struct settings *settings,
			struct pgo_policy *policy)
{
	struct pgo_error err;

	for (size_t i = 0; i < settings->policies.count; i++) {
		if (!pgo_policy_read(policy, settings->policies.items[i], &err)) {
			console_file_error(settings->policies.items[i], &err);
			return false;
		}
	}
	for (const struct cli_option *option = options; option->offset != AT(policies); option++) {
		const string_list *values = (const void *)((const char *)settings + option->offset);

		for (size_t i = 0; i < values->count; i++) {
			if (!pgo_policy_set(policy, option->name, values->items[i], &err)) {
				console_usage_error(command, "--%s: %s", option->name, err.message);
				return false;
			}
		}
	}
	return true;
}

static void show_progress(const char *shown, size_t files_so_far)
{
	enum {
		FIRST_DELAY_MS = 500,
		INTERVAL_MS = 100
	};
	static int64_t due;
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);

	int64_t now = (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;

	if (!due) {
		due = now + FIRST_DELAY_MS;
	} else if (now >= due) {
		due = now + INTERVAL_MS;
		console_progress("checked %zu files: %s", files_so_far, shown);
	}
}

static void collect(const struct cli *cli, const struct settings *settings,
		    struct pgo_policy *policy, struct check_inputs *inputs)
{
	struct collector collector = {
		inputs,	       policy, settings->debug_directories, settings->max_member_size,
		show_progress,
	};

	for (size_t i = 0; i < cli->operand_count; i++)
		collect_path(&collector, cli->operands[i]);
	for (size_t i = 0; i < settings->debug_packages.count; i++)
		collect_debug_package(&collector, settings->debug_packages.items[i]);
	collect_finish(&collector);
	console_clear_progress();
	for (size_t i = 0; i < inputs->unreadable.count; i++)
		console_error("%s: %s", inputs->unreadable.items[i].shown,
			      inputs->unreadable.items[i].message);
}

static int status_of(const struct check_report *report, enum pgo_fail_on fail_on)
{
	if (report->inputs->unreadable.count)
		return EXIT_TROUBLE;
	if (report->has_unknown)
		return EXIT_FINDINGS;
	return report->verdict == PGO_VERDICT_PASS || fail_on == PGO_FAIL_ON_NEVER ? EXIT_PASS
										   : EXIT_FINDINGS;
}

static enum check_notes notes_to_show(const struct settings *settings)
{
	if (settings->verbose)
		return NOTES_ALL;
	return settings->quiet ? NOTES_NONE : NOTES_NOTABLE;
}

/* Text shows it with a no-metadata finding, which only the policy makes more than a note. */
static bool needs_evidence(const struct cli *cli, const struct settings *settings,
			   const struct pgo_policy *policy)
{
	for (size_t i = 0; i < policy->rules.count; i++)
		if (policy->rules.items[i].kind != PGO_RULE_OVERRIDE &&
		    policy->rules.items[i].kind != PGO_RULE_EXCLUDE)
			return true;
	return cli->doc.format != FORMAT_TEXT || settings->verbose ||
	       policy->severities[PGO_TAG_NO_METADATA].given;
}

static int check(struct cli *cli, const struct settings *settings, struct pgo_policy *policy)
{
	struct pgo_profile_index profile = { 0 };
	struct check_inputs inputs = { .policy = policy,
				       .profile = settings->profile ? &profile : NULL,
				       .skips_evidence = !needs_evidence(cli, settings, policy) };
	struct pgo_error err;

	if (settings->profile && !pgo_profile_index_open(&profile, settings->profile, &err)) {
		console_file_error(settings->profile, &err);
		return EXIT_TROUBLE;
	}
	collect(cli, settings, policy, &inputs);

	struct check_report report = check_apply_policy(&inputs, policy);
	int status = status_of(&report, policy->fail_on);

	doc_begin(&cli->doc);
	check_print(&cli->doc, &report, notes_to_show(settings));
	doc_end(&cli->doc);
	check_report_deinit(&report);
	check_inputs_deinit(&inputs);
	pgo_profile_index_deinit(&profile);
	return status;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct pgo_policy policy = { 0 };
	int status = EXIT_TROUBLE;

	if (settings->explanations.count || settings->list_tags)
		return explain(cli, settings);
	if (!cli->operand_count)
		console_usage_error(cli->command, "expected %s", cli->command->operands);
	else if (read_policy(cli->command, settings, &policy))
		status = check(cli, settings, &policy);
	pgo_policy_deinit(&policy);
	return status;
}

const struct command check_command = {
	.name = "check",
	.operands = "PATH...",
	.purpose = "fail files and packages that are instrumented or whose PGO step failed",
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_JUNIT) |
		   FORMAT_BIT(FORMAT_SARIF),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
