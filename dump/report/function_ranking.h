/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions and calls of a binary, in the order in which they deserve a look. */
#ifndef PGOMETA_REPORT_FUNCTION_RANKING_H
#define PGOMETA_REPORT_FUNCTION_RANKING_H

#include "report/report_data.h"

struct standing {
	const struct pgo_function *function;
	const struct function_score *score; /* NULL unless a trace covers it */
	double share;			    /* of all block executions by the profile, or NaN */
	double true_share;		    /* by the trace, or NaN */
};

typedef PGO_VEC(struct standing) standing_list;

/*
 * The live functions: those with the largest share, estimated or true, then those without a
 * profile, then the others; large before small. The caller frees the vector.
 */
standing_list rank_functions(const struct dossier *dossier);

/* The first `limit` of those that ran by the profile, and of those whose counts are off. */
standing_list hottest_standings(const standing_list *all, size_t limit);
standing_list worst_standings(const standing_list *all, size_t limit);

#endif
