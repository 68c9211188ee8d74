/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The scores of builds that stopped after some pass, and the pass that they blame. */
#ifndef PGOMETA_ACCURACY_BISECTION_H
#define PGOMETA_ACCURACY_BISECTION_H

#include "accuracy/metrics.h"
#include "base/names.h"

/* One run of a pass. Each compilation numbers its own from 1. */
struct pass_run {
	uint32_t number;
	const char *pass;
	const char *subject; /* such as a function, or "[module]" */
};

struct bisection_point {
	uint32_t limit; /* the number of the last pass that ran */
	double score;
};

struct bisection {
	enum metric metric;
	double min_drop;			/* a smaller loss is none */
	PGO_VEC(struct bisection_point) points; /* in the order of their builds */
	struct bisection_point start, end;
	struct bisection_point before, after; /* they close in on the culprit */
	PGO_VEC(struct pass_run) culprits; /* one for each compilation; none if nothing is lost */
	struct pgo_names names;		   /* of the culprits */
};

static inline double bisection_drop(const struct bisection *bisection, struct bisection_point from,
				    struct bisection_point to)
{
	return metric_drop(bisection->metric, from.score, to.score);
}

static inline bool bisection_loses(const struct bisection *bisection, struct bisection_point from,
				   struct bisection_point to)
{
	double drop = bisection_drop(bisection, from, to);

	return drop > 0 && drop >= bisection->min_drop;
}

#endif
