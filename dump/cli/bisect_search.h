/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Halves the range of passes with one step after another, and shows the progress. */
#ifndef PGOMETA_CLI_BISECT_SEARCH_H
#define PGOMETA_CLI_BISECT_SEARCH_H

#include "cli/bisect_step.h"

/*
 * Fills a bisection that has only its metric and min_drop. It starts after pass `first`, or else
 * the one that reads the profile, and ends with `last`. Free it after a failure too.
 */
bool bisect_search(struct bisect_step *step, struct pgo_count first, struct pgo_count last,
		   struct bisection *bisection);

#endif
