/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/build_diff_compare.h"

#include <math.h>

#include "accuracy/build_diff_parts.h"

struct build_diff build_diff_compare(const struct scorecard *old, const struct scorecard *new)
{
	struct build_diff diff = { old, new, .old_unmatched = NAN, .new_unmatched = NAN,
				   .workload_overlap = NAN };

	build_diff_functions(&diff);
	build_diff_training(&diff);
	if (build_diff_is_scored(&diff))
		build_diff_branches(&diff);
	return diff;
}
