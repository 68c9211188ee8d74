/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns what the analyses found into things to fix, one for each cause. */
#ifndef PGOMETA_REPORT_FIXES_H
#define PGOMETA_REPORT_FIXES_H

#include "report/report_data.h"

enum {
	MAX_FIXES = 3
};

struct fix {
	/* The foremost of its tag. Its problem also says how many others there are. */
	struct pgo_finding finding;
	const char *cure; /* whole sentences */
	double urgency;
};

struct fixes {
	PGO_VEC(struct fix) list; /* the most urgent first */
	struct pgo_arena arena;
};

/* The result borrows from the report data. */
struct fixes fixes_find(const struct report_data *report);
void fixes_deinit(struct fixes *fixes);

/* `advice`, or a clause to replace it if it does not apply to this kind of profile. */
const char *fixes_fit_advice(const struct report_data *report, const char *advice);

#endif
