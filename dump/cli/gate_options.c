/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/gate_options.h"

#include "cli/console.h"
#include "cli/options.h"
#include "support/memory.h"

bool gate_options_parse_metric(const struct command *command, const char *name, size_t length,
			       enum metric *ret)
{
	static const char names[] =
#define METRIC(identifier, name, ...) ", " name
#include "accuracy/metrics.def"
#undef METRIC
		;

	*ret = metric_named(name, length);
	if (*ret == METRIC_COUNT)
		console_usage_error(command, "there is no metric '%.*s'; there are %s", (int)length,
				    name, names + strlen(", "));
	return *ret != METRIC_COUNT;
}

bool gate_options_check_can_drop(const struct command *command, enum metric metric)
{
	if (metric_infos[metric].better)
		return true;
	console_usage_error(command,
			    "%s describes the run and not the profile, so it cannot get worse",
			    metric_infos[metric].name);
	return false;
}

static bool parse_gate(const struct command *command, const char *text, struct gate *gate)
{
	const char *equals = strchr(text, '=');

	if (equals &&
	    !gate_options_parse_metric(command, text, (size_t)(equals - text), &gate->metric))
		return false;
	if (equals && gate->kind == GATE_MAX_DROP &&
	    !gate_options_check_can_drop(command, gate->metric))
		return false;
	if ((equals || gate->kind == GATE_MAX_DROP) &&
	    options_parse_real(equals ? equals + 1 : text, &gate->limit) && gate->limit >= 0 &&
	    gate->limit <= 1)
		return true;
	console_usage_error(command,
			    "--%s takes %s, with X from 0 to 1, such as 0.05 or 5%%, not '%s'",
			    gates_kind_name(gate->kind),
			    gate->kind == GATE_MAX_DROP ? "[METRIC=]X" : "METRIC=X", text);
	return false;
}

bool gate_options_parse(const struct command *command, enum gate_kind kind,
			const string_list *texts, gate_list *gates)
{
	for (size_t i = 0; i < texts->count; i++) {
		struct gate gate = { kind, METRIC_COUNT };

		if (!parse_gate(command, texts->items[i], &gate))
			return false;
		vec_push(gates, gate);
	}
	return true;
}

void gate_options_report_failures(const gate_list *gates)
{
	for (size_t i = 0; i < gates->count; i++) {
		const struct gate *gate = &gates->items[i];
		const char *name = metric_infos[gate->metric].name;

		if (gate->passed)
			continue;
		if (isnan(gate->value))
			console_error("gate failed: %s is undefined", name);
		else if (gate->kind != GATE_MAX_DROP)
			console_error("gate failed: %s is %.4f, %s %g", name, gate->value,
				      gate->kind == GATE_MIN ? "below" : "above", gate->limit);
		else if (isnan(gate->baseline))
			console_error("gate failed: %s is undefined in the baseline", name);
		else
			console_error(
				"gate failed: %s went from %.4f to %.4f, worse by more than %g",
				name, gate->baseline, gate->value, gate->limit);
	}
}
