/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy.h"

const char *accuracy_cause_name(enum loss_cause cause)
{
	static const char *const names[] = {
		[CAUSE_NO_PROFILE] = "no-profile",
		[CAUSE_NEVER_RAN] = "never-ran",
		[CAUSE_SCALE] = "wrong-scale",
		[CAUSE_SHAPE] = "wrong-shape",
		[CAUSE_SCALE_AND_SHAPE] = "wrong-scale-and-shape",
	};

	return names[cause];
}

void accuracy_deinit(struct accuracy *accuracy)
{
	free(accuracy->functions);
	pgo_vec_deinit(&accuracy->worst_functions);
	pgo_vec_deinit(&accuracy->branches);
	pgo_vec_deinit(&accuracy->explanations);
	pgo_arena_deinit(&accuracy->arena);
	*accuracy = (struct accuracy){ 0 };
}
