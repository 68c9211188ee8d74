/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/gcc.h"

#include "producers/infer.h"

/*
 * An entry count of 0 is no sign of a profile, since GCC also gives it to functions declared cold.
 * Nor is an estimate a sign of a loss: GCC makes one for what has no samples, for what never ran in
 * partial training, and for a copy of an inline function that the trained program did not use.
 */
static enum pgo_outcome outcome_of(const struct pgo_gcc_function *gcc, uint64_t entry_count)
{
	if (entry_count)
		return PGO_OUTCOME_RAN;
	if (gcc->outcome == PGO_OUTCOME_UNKNOWN && gcc->quality == PGO_GCC_NEVER_RAN)
		return PGO_OUTCOME_NEVER_RAN;
	return gcc->outcome;
}

void pgo_gcc_observe(struct pgo_gcc_tally *tally, const struct pgo_object *obj,
		     const struct pgo_record *record, struct pgo_function *function)
{
	struct pgo_gcc_function gcc = { 0 };

	pgo_gcc_function_find(obj, record, &gcc);
	function->outcome = outcome_of(&gcc, record->entry_count.value);
	tally->functions++;
	tally->never_ran += function->outcome == PGO_OUTCOME_NEVER_RAN;
	tally->discarded += gcc.outcome == PGO_OUTCOME_DISCARDED;
	tally->estimated +=
		function->outcome == PGO_OUTCOME_UNKNOWN && gcc.quality == PGO_GCC_ESTIMATED;
	if (gcc.flags & PGO_GCC_WITHOUT_FILE) {
		tally->without_file++;
		tally->main_without_file |= (gcc.flags & PGO_GCC_MAIN) != 0;
	}
}

uint64_t pgo_gcc_count_stale(const struct pgo_gcc_tally *tally)
{
	/* A program that training never ran shares some objects with the trained one. */
	uint64_t lost = tally->discarded + (tally->main_without_file ? 0 : tally->without_file);

	/* Only after full training with counters is an estimate the exception. */
	if (tally->never_ran && tally->estimated * 100 >= tally->functions * PGO_STALE_PERCENT)
		lost += tally->estimated;
	return lost;
}
