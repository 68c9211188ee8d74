/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"
#include "cli/console.h"
#include "output/table.h"
#include "remarks/remark_file.h"
#include "remarks/remark_origin.h"
#include "remarks/remark_presence.h"
#include "remarks/remark_print.h"

struct settings {
	bool totals, misses, system_headers;
	const char *history, *binary;
	string_list debug_directories;
	struct pgo_count top;
	int phase;
	struct remark_filter filter;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "totals", 0, OPTION_FLAG, AT(totals), NULL, "show the decisions by phase and inliner" },
	{ "misses", 0, OPTION_FLAG, AT(misses), NULL, "show the call sites that no phase inlined" },
	{ "history", 0, OPTION_TEXT, AT(history), "CALL",
	  "follow a callee, or the call at FILE:LINE[:COLUMN], through the phases" },
	{ "binary", 0, OPTION_TEXT, AT(binary), "BINARY",
	  "keep only the misses that are still calls in BINARY, and show their counts" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ "system-headers", 0, OPTION_FLAG, AT(system_headers), NULL,
	  "also show the missed calls in and into system headers" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "show N misses, or all for 0 (default: 10; in JSON and CSV, all)" },
	/* In the order of enum phase. */
	{ "phase", 0, OPTION_CHOICE, AT(phase), "prelink|unknown|main|postlink",
	  "show only this phase" },
	{ "inliner", 0, OPTION_TEXT, AT(filter.inliner), "NAME",
	  "show only this inliner, such as cgscc" },
	{ "function", 0, OPTION_LIST, AT(filter.functions), "GLOB",
	  "show only calls from or to these functions" },
	{ "file", 0, OPTION_LIST, AT(filter.files), "GLOB",
	  "show only calls in these source files" },
	{ 0 }
};

/* With no part named, the totals and the misses; but CSV holds one table. */
static struct settings choose_parts(struct settings settings, enum format format)
{
	if (!settings.totals && !settings.misses && !settings.history) {
		settings.totals = format != FORMAT_CSV || !settings.binary;
		settings.misses = format != FORMAT_CSV || settings.binary;
	}
	settings.misses |= settings.binary != NULL;
	if (settings.phase)
		settings.filter.phase = remark_phase_name(settings.phase - 1);
	return settings;
}

static bool keep_present(const struct settings *settings, struct remark_index *index,
			 struct remark_misses *misses)
{
	struct binary binary;
	struct pgo_error err;
	bool ok = binary_open(&binary, settings->binary, settings->debug_directories, &err) &&
		  remark_presence_filter(misses, index, &binary, &err);

	if (!ok)
		console_file_error(settings->binary, &err);
	binary_deinit(&binary);
	return ok;
}

static void print_parts(struct doc *doc, const struct settings *settings,
			struct remark_index *index, const struct remark_misses *misses)
{
	doc_begin(doc);
	if (settings->totals) {
		remark_totals totals = remark_totals_count(index);

		remark_print_totals(doc, index->log, &totals);
		pgo_vec_deinit(&totals);
	}
	if (settings->misses)
		remark_print_misses(doc, index->log, misses, settings->binary,
				    rows_to_show(settings->top, rows_for_people(doc)));
	if (settings->history) {
		remark_history history = remark_history_find(index, settings->history);

		remark_print_history(doc, index->log, &history, settings->history);
		pgo_vec_deinit(&history);
	}
	doc_end(doc);
}

static bool check_functions_exist(const struct remark_log *log, string_list functions)
{
	struct remark_index index = { log, { .functions = functions } };
	struct pgo_error err;
	bool found = !functions.count;

	for (size_t i = 0; !found && i < log->remarks.count; i++)
		found = remark_is_selected(&index, &log->remarks.items[i]);
	remark_index_deinit(&index);
	if (!found) {
		selection_fail_unmatched(&(struct selection){ functions.items, functions.count },
					 "the remarks", &err);
		console_error("%s", err.message);
	}
	return found;
}

/* An empty report would look like good news. */
static void warn_if_nothing_is_selected(struct remark_index *index)
{
	const struct remark_log *log = index->log;

	for (size_t i = 0; i < log->remarks.count; i++)
		if (remark_is_selected(index, &log->remarks.items[i]))
			return;
	if (log->remarks.count)
		console_warning("no remark passes the filters");
	else if (log->other_remarks)
		console_warning("no remark is an inliner's; -foptimization-record-passes must "
				"match \"inline\"");
}

static bool report(struct doc *doc, const struct settings *settings, struct remark_log *log)
{
	struct remark_index index = { log, settings->filter };
	struct remark_misses misses = { 0 };

	if (!check_functions_exist(log, settings->filter.functions))
		return false;
	remark_origin_find(log);
	warn_if_nothing_is_selected(&index);
	if (settings->misses)
		misses = remark_misses_find(&index, settings->system_headers);

	bool ok = !settings->binary || keep_present(settings, &index, &misses);

	if (ok)
		print_parts(doc, settings, &index, &misses);
	pgo_vec_deinit(&misses.list);
	remark_index_deinit(&index);
	return ok;
}

static int run(struct cli *cli, const void *given)
{
	struct settings settings = choose_parts(*(const struct settings *)given, cli->doc.format);
	struct remark_log log = { 0 };
	struct pgo_error err;

	if (cli->doc.format == FORMAT_CSV &&
	    settings.totals + settings.misses + !!settings.history > 1) {
		console_usage_error(cli->command, "CSV holds one table: choose --totals, "
						  "--history, or --misses, which --binary implies");
		return EXIT_TROUBLE;
	}

	bool ok = remark_file_read_paths(cli->operands, cli->operand_count, &log, &err);

	if (ok)
		ok = report(&cli->doc, &settings, &log);
	else
		console_error("%s", err.message);
	remark_log_deinit(&log);
	return ok ? EXIT_PASS : EXIT_TROUBLE;
}

const struct command remarks_command = {
	.name = "remarks",
	.operands = "PATH...",
	.purpose = "show inlining by phase and inliner, from optimisation records",
	.min_operands = 1,
	.formats = TABLE_FORMATS,
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
