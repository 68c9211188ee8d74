/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a trace says of the inventory's functions, so that the page can go by what really ran. */
#ifndef PGOMETA_REPORT_OBSERVED_HEAT_H
#define PGOMETA_REPORT_OBSERVED_HEAT_H

#include "accuracy/accuracy.h"

/* Each gives NULL if `accuracy` is NULL, or if no trace covers the function. */
const struct function_score *observed_heat_score(const struct accuracy *accuracy,
						 const struct pgo_function *function);
/* The true counts, in the order of the function's blocks. */
const struct pgo_count *observed_heat_blocks(const struct accuracy *accuracy,
					     const struct pgo_function *function);

/* The counts that decide what is hot. */
struct heat_scale {
	const struct accuracy *traced; /* NULL if they are the profile's */
	struct pgo_summary summary;
};

/* The trace decides, if there is one and it covers nearly all that the profile calls hot. */
struct heat_scale observed_heat_scale(const struct pgo_inventory *inventory,
				      const struct accuracy *accuracy);

#endif
