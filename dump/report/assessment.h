/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The short answer to "did PGO work?", and what is most worth fixing. */
#ifndef PGOMETA_REPORT_ASSESSMENT_H
#define PGOMETA_REPORT_ASSESSMENT_H

#include "report/report_data.h"

enum {
	MAX_FIXES = 3
};

struct fix {
	const char *tag; /* a finding's, or one of those in assessment_fixes.c */
	const char *problem, *cure;
	const char *input, *function; /* the foremost, or NULL */
	double urgency;
};

struct assessment {
	enum pgo_verdict verdict;
	bool flawed; /* it passes, but with warnings or with counts that are far off */
	const char *headline;
	struct pgo_share profiled;
	PGO_VEC(struct fix) fixes; /* the most urgent first */
	struct pgo_arena arena;
};

/* The result borrows from the report data. */
struct assessment assessment_make(const struct report_data *report);
void assessment_deinit(struct assessment *assessment);

/* The part of assess that finds every fix, in no order. */
void assessment_collect_fixes(const struct report_data *report, struct assessment *assessment);

#endif
