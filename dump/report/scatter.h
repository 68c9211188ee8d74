/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Estimates against the truth, as points in the unit square, thinned to what can be told apart. */
#ifndef PGOMETA_REPORT_SCATTER_H
#define PGOMETA_REPORT_SCATTER_H

#include "report/function_ranking.h"

enum {
	/* So many functions can be singled out. */
	MAX_SERIES = 3,
	CALIBRATION_BINS = 11
};

struct mark {
	double x, y; /* from 0 to 1 */
	double actual, estimate;
	double weight;	 /* of the marks in one place, the heaviest stays */
	uint32_t block;	 /* in the program */
	uint32_t edge;	 /* likewise, or PGO_NO_INDEX */
	uint32_t series; /* from 1 for a function that is singled out */
};

struct scatter {
	PGO_VEC(struct mark) marks; /* in the order to draw them; to be freed */
	size_t points;		    /* before thinning */
	double top_weight;
};

/* Estimates up and true counts across, on logarithmic axes to 10^decades with a place for 0. */
struct count_scatter {
	struct scatter scatter;
	unsigned decades;
	/* The ends of the line on which the counts of the program's usual scale lie. */
	struct mark line[2];
	bool has_line;
};

/* The first functions of `singled_out` each get a series. */
struct count_scatter scatter_counts(const struct accuracy *accuracy,
				    const function_ranking *singled_out);
double scatter_count_position(unsigned decades, double count);

/* For each way out of a branch, its probability across and the share that took it up. */
struct calibration {
	struct scatter scatter;
	/*
	 * Means over the executions, by the nearest tenth of the probability. Empty ones weigh 0.
	 */
	struct mark bins[CALIBRATION_BINS];
};

struct calibration scatter_calibrate(const struct accuracy *accuracy,
				     const function_ranking *singled_out);

#endif
