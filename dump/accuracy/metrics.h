/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The measures of how true a profile is. Each is from 0 to 1, or NaN where it is undefined. */
#ifndef PGOMETA_ACCURACY_METRICS_H
#define PGOMETA_ACCURACY_METRICS_H

#include "base/util.h"

enum metric {
#define METRIC(identifier, ...) METRIC_##identifier,
#include "accuracy/metrics.def"
#undef METRIC
	METRIC_COUNT
};

/* The values are the sign of an improvement. */
enum better {
	BETTER_LOWER = -1,
	BETTER_NEITHER,
	BETTER_HIGHER
};

struct metric_info {
	const char *name;
	enum better better;
	const char *meaning;
};

extern const struct metric_info metric_infos[METRIC_COUNT];

/* METRIC_COUNT if there is none of that name. */
enum metric metric_named(const char *name, size_t length);

/* How much worse `after` is than `before`; negative if it is better. */
static inline double metric_drop(enum metric metric, double before, double after)
{
	return (before - after) * metric_infos[metric].better + 0.0; /* never -0 */
}

#endif
