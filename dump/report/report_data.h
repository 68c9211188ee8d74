/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder makes the HTML report. Start with report_inputs.c, which fills the struct report_data
 * below with all that is known of one binary. assessment.h draws the short answer from it, and
 * page.h fills in the template page/report.html.
 */
#ifndef PGOMETA_REPORT_REPORT_DATA_H
#define PGOMETA_REPORT_REPORT_DATA_H

#include "accuracy/accuracy.h"
#include "remarks/remark_misses.h"
#include "remarks/remark_totals.h"
#include "report/code_map.h"
#include "samples/sample_match.h"

struct sampling {
	const struct sample_profile *profile;
	/*
	 * If the profile could not be laid on the binary, these are NULL, and `failure` says why.
	 */
	const struct call_sites *calls;
	const struct sample_match *match;
	const char *failure;
};

struct inlining {
	const struct remark_log *log;
	remark_totals totals;
	struct remark_misses misses;
};

/* What was not given is NULL or empty. */
struct report_data {
	struct binary *binary;
	struct code_map map;
	struct source_map *source;
	const struct accuracy *accuracy;
	struct sampling sampling;
	struct inlining inlining;
};

#endif
