/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions of a binary, in the order in which they deserve a look. */
#ifndef PGOMETA_REPORT_FUNCTION_RANKING_H
#define PGOMETA_REPORT_FUNCTION_RANKING_H

#include "report/report_data.h"

struct ranked_function {
	const struct pgo_function *function;
	const struct function_score *score; /* NULL unless a trace covers it */
	double share;			    /* of all block executions by the profile, or NaN */
	double true_share;		    /* by the trace, or NaN */
};

typedef PGO_VEC(struct ranked_function) function_ranking;

/*
 * The live functions: those with the largest share, estimated or true, then those without a
 * profile, then the others; large before small. The caller frees the vector.
 */
function_ranking function_ranking_all(const struct report_data *report);

/* The `limit` functions with the largest share, by the trace or by the profile. */
function_ranking function_ranking_hottest(const function_ranking *all, bool by_trace, size_t limit);
/* The first `limit` of the functions that "pgodump accuracy" lists as the worst. */
function_ranking function_ranking_worst(const function_ranking *all,
					const struct accuracy *accuracy, size_t limit);

#endif
