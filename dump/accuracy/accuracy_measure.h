/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Scores a profile against observed counts. */
#ifndef PGOMETA_ACCURACY_ACCURACY_MEASURE_H
#define PGOMETA_ACCURACY_ACCURACY_MEASURE_H

#include "accuracy/accuracy.h"

/*
 * The arguments must outlive *ret. `source` may be NULL. If `selected` is not NULL, only the
 * functions that it marks are scored, as if the program had no others.
 */
void accuracy_measure(struct accuracy *ret, const struct cfg *cfg,
		      const struct observed_counts *observed, struct source_map *source,
		      const bool *selected);

#endif
