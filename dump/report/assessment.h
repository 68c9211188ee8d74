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

/* The result borrows from the dossier. */
struct assessment assess(const struct dossier *dossier);
void assessment_free(struct assessment *assessment);

/* The part of assess that finds every fix, in no order. */
void collect_fixes(const struct dossier *dossier, struct assessment *assessment);

#endif
