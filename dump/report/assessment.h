/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The short answer to "did PGO work?", and what is most worth fixing. */
#ifndef PGOMETA_REPORT_ASSESSMENT_H
#define PGOMETA_REPORT_ASSESSMENT_H

#include "report/fixes.h"

struct assessment {
	enum pgo_verdict verdict;
	bool flawed;	/* it passes, but with warnings or with counts that are far off */
	bool confirmed; /* the weights show that PGO worked */
	const char *headline;
	const char *next_step; /* how to learn what the file does not show, or NULL */
	struct pgo_share profiled;
	struct fixes fixes;
};

/* The result borrows from the report data. */
struct assessment assessment_make(const struct report_data *report);
void assessment_deinit(struct assessment *assessment);

#endif
