/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Limits that a build bot sets on the metrics. */
#ifndef PGOMETA_ACCURACY_GATES_H
#define PGOMETA_ACCURACY_GATES_H

#include "accuracy/metrics.h"
#include "base/vec.h"

enum gate_kind {
	GATE_MIN,
	GATE_MAX,
	GATE_MAX_DROP
};

struct gate {
	enum gate_kind kind;
	enum metric metric; /* METRIC_COUNT in a request: every one that the baseline has */
	double limit;
	/* The outcome. */
	double value, baseline;
	bool passed;
};

typedef PGO_VEC(struct gate) gate_list;

/* "min", "max" or "max-drop", as the options are called. */
const char *gates_kind_name(enum gate_kind kind);

/* The outcomes, to be freed. A metric that is NaN fails. `baseline` is for GATE_MAX_DROP. */
gate_list gates_apply(const gate_list *requests, const double *metrics, const double *baseline);
bool gates_passed(const gate_list *gates);

#endif
