/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds branches whose inlined copies all carry one average, while each behaves differently. */
#ifndef PGOMETA_ACCURACY_INLINED_AVERAGE_H
#define PGOMETA_ACCURACY_INLINED_AVERAGE_H

#include "accuracy/accuracy.h"

struct inlined_average {
	const struct branch_score *worst; /* of the copies */
	size_t copies;
	double predicted;   /* for the likeliest way */
	double least, most; /* of the copies' true probabilities */
	double misplaced;   /* executions that knowing the caller would put right */
};

/* The most costly first. Free it with pgo_vec_deinit. */
typedef PGO_VEC(struct inlined_average) inlined_averages;

inlined_averages inlined_average_find(const struct accuracy *accuracy);

#endif
