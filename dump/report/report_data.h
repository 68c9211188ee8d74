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
#include "remarks/remark_ownership.h"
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
	struct remark_ownership ownership;
};

/* What was not given is NULL or empty. */
struct report_data {
	struct binary *binary;
	struct heat_scale heat;
	struct code_map map;
	struct source_map *source;
	const struct accuracy *accuracy;
	struct sampling sampling;
	struct inlining inlining;
};

/* Whether advice should be about sample profiles. */
static inline bool report_data_is_sampled(const struct report_data *report)
{
	enum pgo_profile_kind kind = report->binary->inventory->totals.profile_kind;

	return kind == PGO_KIND_SAMPLE ||
	       (report->sampling.profile && (kind == PGO_KIND_UNKNOWN || kind == PGO_KIND_NONE));
}

#endif
