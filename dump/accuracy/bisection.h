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
	struct bisection_point before, after; /* the range that still holds the culprit */
	struct pass_run culprit;	      /* zeroed if nothing is lost */
	struct pgo_names names;		      /* holds its text */
};

static inline void bisection_deinit(struct bisection *bisection)
{
	pgo_vec_deinit(&bisection->points);
	pgo_names_deinit(&bisection->names);
}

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
