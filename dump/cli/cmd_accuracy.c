/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_inputs.h"
#include "accuracy/accuracy_print.h"
#include "accuracy/stored_report.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gate_options.h"

struct settings {
	string_list functions, debug_directories, minimums, maximums, drops;
	const char *baseline;
	struct pgo_count top;
	bool no_blocks;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "function", 0, OPTION_LIST, AT(functions), "GLOB", "score only these functions" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "show the N worst functions and branches, or all for 0 (default: 10)" },
	{ "no-blocks", 0, OPTION_FLAG, AT(no_blocks), NULL,
	  "leave the rows for blocks and edges out of JSON" },
	{ "min", 0, OPTION_LIST, AT(minimums), "METRIC=X", "fail if METRIC is below X" },
	{ "max", 0, OPTION_LIST, AT(maximums), "METRIC=X", "fail if METRIC is above X" },
	{ "baseline", 0, OPTION_TEXT, AT(baseline), "REPORT",
	  "compare with this stored JSON report, for --max-drop" },
	{ "max-drop", 0, OPTION_LIST, AT(drops), "LIMIT",
	  "fail if a metric fell by more than LIMIT, which is X or METRIC=X" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ 0 },
};

static bool read_gates(const struct command *command, const struct settings *settings,
		       gate_list *requests, struct scorecard *baseline)
{
	struct pgo_error err;

	if (!settings->baseline != !settings->drops.count) {
		console_usage_error(command, "--baseline and --max-drop need each other");
		return false;
	}
	if (settings->baseline && !stored_report_read_file(settings->baseline, baseline, &err)) {
		console_file_error(settings->baseline, &err);
		return false;
	}
	return gate_options_parse(command, GATE_MIN, &settings->minimums, requests) &&
	       gate_options_parse(command, GATE_MAX, &settings->maximums, requests) &&
	       gate_options_parse(command, GATE_MAX_DROP, &settings->drops, requests);
}

static int report(struct cli *cli, const struct settings *settings,
		  const struct accuracy_inputs *inputs, const gate_list *gates)
{
	struct accuracy_view view = { .path = cli->operands[0],
				      .selected = inputs->selected,
				      .top = rows_to_show(settings->top, DEFAULT_TOP),
				      .with_blocks = !settings->no_blocks };

	/* A stored report is matched by name, so it must not depend on -C. */
	cli->doc.demangle &= cli->doc.format != FORMAT_JSON;
	doc_begin(&cli->doc);
	accuracy_print(&cli->doc, &inputs->accuracy, &view);
	if (cli->doc.format != FORMAT_CSV)
		accuracy_print_gates(&cli->doc, gates);
	doc_end(&cli->doc);
	console_warn_of_damage(inputs->cfg.binary);
	gate_options_report_failures(gates);
	return gates_passed(gates) ? EXIT_PASS : EXIT_FINDINGS;
}

static int measure(struct cli *cli, const struct settings *settings, const gate_list *requests,
		   const struct scorecard *baseline)
{
	struct accuracy_request request = {
		.traces = (const char *const *)cli->operands + 1,
		.trace_count = cli->operand_count - 1,
		.functions = { settings->functions.items, settings->functions.count },
		.without_source = cli->doc.format == FORMAT_CSV,
	};
	struct accuracy_inputs inputs = { 0 };
	struct binary binary;
	struct pgo_error err;
	int status = EXIT_TROUBLE;

	if (!binary_open(&binary, cli->operands[0], settings->debug_directories, &err)) {
		console_file_error(cli->operands[0], &err);
	} else if (accuracy_inputs_load(&binary, &request, &inputs, &err)) {
		gate_list gates = gates_apply(requests, inputs.accuracy.metrics, baseline->metrics);

		status = report(cli, settings, &inputs, &gates);
		pgo_vec_deinit(&gates);
	} else {
		console_error("%s", err.message);
	}
	accuracy_inputs_deinit(&inputs);
	binary_deinit(&binary);
	return status;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct scorecard baseline;
	gate_list requests = { 0 };
	int status = EXIT_TROUBLE;

	scorecard_init(&baseline, settings->baseline);
	if (read_gates(cli->command, settings, &requests, &baseline))
		status = measure(cli, settings, &requests, &baseline);
	pgo_vec_deinit(&requests);
	scorecard_deinit(&baseline);
	return status;
}

const struct command accuracy_command = {
	.name = "accuracy",
	.operands = "BINARY [TRACE]...",
	.purpose = "compare the profile in a binary with what really ran",
	.min_operands = 1,
	.formats = TABLE_FORMATS | FORMAT_BIT(FORMAT_MARKDOWN),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
