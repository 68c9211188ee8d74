/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The stages of accuracy_measure, in their order. */
#ifndef PGOMETA_ACCURACY_ACCURACY_PARTS_H
#define PGOMETA_ACCURACY_ACCURACY_PARTS_H

#include <math.h>

#include "accuracy/accuracy.h"

/* How far off a count is on average, if it is that share of some independent samples. */
static inline double mean_sampling_error(double count, double share)
{
	return sqrt(M_2_PI * count * (1 - share));
}

void accuracy_score_counts(struct accuracy *accuracy);
void accuracy_score_branches(struct accuracy *accuracy);
void accuracy_rank_functions(struct accuracy *accuracy);
void accuracy_explain(struct accuracy *accuracy);

#endif
