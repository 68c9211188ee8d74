/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/gates.h"

#include <math.h>

#include "support/memory.h"

/* A stored report has twelve digits, and the map's probabilities about nine. */
static const double rounding = 1e-8;

const char *gates_kind_name(enum gate_kind kind)
{
	static const char *const names[] = { "min", "max", "max-drop" };

	return names[kind];
}

static struct gate judge(struct gate gate, const double *metrics, const double *baseline)
{
	gate.value = metrics[gate.metric];
	gate.baseline = gate.kind == GATE_MAX_DROP ? baseline[gate.metric] : NAN;
	if (gate.kind == GATE_MIN)
		gate.passed = gate.value >= gate.limit - rounding;
	else if (gate.kind == GATE_MAX)
		gate.passed = gate.value <= gate.limit + rounding;
	else
		gate.passed = metric_drop(gate.metric, gate.baseline, gate.value) <=
			      gate.limit + rounding;
	return gate;
}

/* Block overlap is always among them: a gate must not pass because neither build has a profile. */
static void judge_all(gate_list *gates, struct gate gate, const double *metrics,
		      const double *baseline)
{
	for (gate.metric = 0; gate.metric < METRIC_COUNT; gate.metric++)
		if (gate.metric == METRIC_BLOCK_OVERLAP ||
		    (metric_infos[gate.metric].better && !isnan(baseline[gate.metric])))
			vec_push(gates, judge(gate, metrics, baseline));
}

gate_list gates_apply(const gate_list *requests, const double *metrics, const double *baseline)
{
	gate_list gates = { 0 };

	for (size_t i = 0; i < requests->count; i++) {
		if (requests->items[i].metric == METRIC_COUNT)
			judge_all(&gates, requests->items[i], metrics, baseline);
		else
			vec_push(&gates, judge(requests->items[i], metrics, baseline));
	}
	return gates;
}

bool gates_passed(const gate_list *gates)
{
	for (size_t i = 0; i < gates->count; i++)
		if (!gates->items[i].passed)
			return false;
	return true;
}
