/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_inputs.h"
#include "accuracy/accuracy_print.h"
#include "accuracy/build_diff_compare.h"
#include "accuracy/build_diff_print.h"
#include "accuracy/scorecard_fill.h"
#include "accuracy/stored_report.h"
#include "base/mapping.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gate_options.h"

struct settings {
	string_list old_traces, new_traces, drops, debug_directories;
	struct pgo_count top;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "old-trace", 0, OPTION_LIST, AT(old_traces), "TRACE",
	  "score the binary OLD against TRACE" },
	{ "new-trace", 0, OPTION_LIST, AT(new_traces), "TRACE",
	  "score the binary NEW against TRACE" },
	{ "max-drop", 0, OPTION_LIST, AT(drops), "LIMIT",
	  "fail if a metric fell by more than LIMIT, which is X or METRIC=X" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "show N rows of each list, or all for 0 (default: 10; in JSON, all)" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ 0 },
};

/* A pipe cannot be mapped, and can only be a report. */
static bool is_binary(const char *path)
{
	struct pgo_bytes bytes = { 0 };
	struct pgo_error ignored;
	bool binary = pgo_is_regular_file(path) && pgo_mapping_open(path, &bytes, &ignored) &&
		      pgo_is_elf(bytes);

	pgo_mapping_deinit(&bytes);
	return binary;
}

static bool score(struct scorecard *card, struct binary *binary, const string_list *traces,
		  struct pgo_error *err)
{
	struct accuracy_request request = { traces->items, traces->count, .trace_optional = true };
	struct accuracy_inputs inputs;
	bool ok = accuracy_inputs_load(binary, &request, &inputs, err);

	if (ok)
		scorecard_fill(card, &inputs.cfg, inputs.accuracy.cfg ? &inputs.accuracy : NULL,
			       binary_source(binary, NULL));
	accuracy_inputs_deinit(&inputs);
	if (ok && !card->functions.count)
		return pgo_fail(err, PGO_E_FORMAT,
				"%s: it has no symbols, and functions are matched by name",
				card->path);
	return ok;
}

static bool load(struct scorecard *card, const string_list *traces, const struct settings *settings)
{
	struct binary binary = { 0 };
	struct pgo_error err;
	bool is_report = !traces->count && !is_binary(card->path);
	bool ok = is_report ? stored_report_read_file(card->path, card, &err)
			    : binary_open(&binary, card->path, settings->debug_directories, &err);

	if (!ok)
		pgo_error_prefix(&err, "%s", card->path);
	else if (!is_report)
		ok = score(card, &binary, traces, &err);
	if (ok)
		console_warn_of_damage(&binary);
	else
		console_error("%s", err.message);
	binary_deinit(&binary);
	return ok;
}

static int compare(struct doc *doc, const struct scorecard *old, const struct scorecard *new,
		   const gate_list *requests, size_t top)
{
	struct build_diff diff = build_diff_compare(old, new);
	gate_list gates = gates_apply(requests, new->metrics, old->metrics);
	bool passed = gates_passed(&gates) && build_diff_passed(&diff);
	const char *success = diff.hot_functions_unverified ? "unknown" : "pass";

	doc_begin(doc);
	doc_field(doc, "verdict", NULL, cell_text(passed ? success : "fail"));
	build_diff_print(doc, &diff, top);
	accuracy_print_gates(doc, &gates);
	doc_end(doc);
	gate_options_report_failures(&gates);
	if (diff.hot_functions_lost)
		console_error("%zu hot function%s profile", diff.hot_functions_lost,
			      diff.hot_functions_lost == 1 ? " lost its" : "s lost their");
	if (diff.is_staler)
		console_error("%s more of the profile's weight was discarded",
			      SHOW_SHARE(diff.weight_lost));
	if (diff.training_collapsed)
		console_error("the new build was trained far less than the old one");
	pgo_vec_deinit(&gates);
	build_diff_deinit(&diff);
	return passed ? EXIT_PASS : EXIT_FINDINGS;
}

static bool can_be_gated(const struct command *command, const gate_list *requests,
			 const struct scorecard *old, const struct scorecard *new)
{
	if (!requests->count || (old->scored && new->scored))
		return true;
	console_usage_error(command,
			    "--max-drop needs --old-trace and --new-trace, or stored reports");
	return false;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct scorecard old, new;
	gate_list requests = { 0 };
	int status = EXIT_TROUBLE;

	scorecard_init(&old, cli->operands[0]);
	scorecard_init(&new, cli->operands[1]);
	if (gate_options_parse(cli->command, GATE_MAX_DROP, &settings->drops, &requests) &&
	    load(&old, &settings->old_traces, settings) &&
	    load(&new, &settings->new_traces, settings) &&
	    can_be_gated(cli->command, &requests, &old, &new))
		status = compare(&cli->doc, &old, &new, &requests,
				 rows_to_show(settings->top, rows_for_people(&cli->doc)));
	pgo_vec_deinit(&requests);
	scorecard_deinit(&old);
	scorecard_deinit(&new);
	return status;
}

const struct command diff_command = {
	.name = "diff",
	.operands = "OLD NEW",
	.purpose = "compare the profiles of two binaries, or two stored accuracy reports",
	.min_operands = 2,
	.max_operands = 2,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_MARKDOWN),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
