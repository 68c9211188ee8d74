/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/metrics.h"

const struct metric_info metric_infos[METRIC_COUNT] = {
#define METRIC(identifier, name, better, meaning) { name, BETTER_##better, meaning },
#include "accuracy/metrics.def"
#undef METRIC
};

enum metric metric_named(const char *name, size_t length)
{
	enum metric metric = 0;

	while (metric < METRIC_COUNT && (strlen(metric_infos[metric].name) != length ||
					 strncasecmp(metric_infos[metric].name, name, length) != 0))
		metric++;
	return metric;
}
