/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads a binary and whatever else the report was given, and analyses them. Prints nothing. */
#ifndef PGOMETA_REPORT_REPORT_INPUTS_H
#define PGOMETA_REPORT_REPORT_INPUTS_H

#include "accuracy/accuracy_inputs.h"
#include "report/report_data.h"
#include "samples/call_inputs.h"

struct report_request {
	const char *binary;
	const char *profile; /* a .profdata file, or NULL */
	const char *const *traces;
	size_t trace_count;
	string_list samples, remarks;
	string_list debug_directories;
};

/* The report data, and what it points to; so this must not move. */
struct report_inputs {
	struct report_data report;
	struct binary binary;
	struct accuracy_inputs accuracy;
	struct sample_profile profile;
	struct call_inputs calls;
	struct pgo_error calls_failure;
	struct remark_log remarks;
};

/* The message names the file. Free *ret after a failure too. */
bool report_inputs_load(const struct report_request *request, struct report_inputs *ret,
			struct pgo_error *err);
void report_inputs_deinit(struct report_inputs *inputs);

#endif
