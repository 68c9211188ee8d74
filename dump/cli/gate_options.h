/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options that set gates. */
#ifndef PGOMETA_CLI_GATE_OPTIONS_H
#define PGOMETA_CLI_GATE_OPTIONS_H

#include "accuracy/gates.h"
#include "cli/command.h"

/* Adds a gate for each "METRIC=X"; a drop needs no metric. Reports a mistake itself. */
bool gate_options_parse(const struct command *command, enum gate_kind kind,
			const string_list *texts, gate_list *gates);

/* Likewise reports a name that is no metric's. */
bool gate_options_parse_metric(const struct command *command, const char *name, size_t length,
			       enum metric *ret);
/* Likewise reports a metric that is neither better nor worse when it changes. */
bool gate_options_check_can_drop(const struct command *command, enum metric metric);

/* Puts each failure on standard error, where a build bot's log shows it whatever the format. */
void gate_options_report_failures(const gate_list *gates);

#endif
