/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/noreturn.h"

#include "codec/record.h"

enum {
	/* A function has a loop worth the name if some block runs this often for each entry. */
	LOOP_ROUNDS = 4
};

/* Shares of a function's entries. One that as good as never returns is meant to end so. */
static const double least_leak = 0.1, least_return = 0.001;

struct pgo_leak pgo_noreturn_leak(const struct pgo_record *record, uint64_t max_count)
{
	const struct pgo_block *chief = NULL;
	double leak = 0;

	if (max_count / LOOP_ROUNDS < record->entry_count.value || record->from_gcc ||
	    !pgo_record_has(record, PGO_FEATURE_PROBABILITIES))
		return (struct pgo_leak){ 0 };
	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		if (block->edge_count || (block->flags & PGO_BLOCK_RETURN))
			continue;
		leak += (double)block->frequency / (double)record->blocks[0].frequency;
		if (!chief || block->frequency > chief->frequency)
			chief = block;
	}
	if (!chief || leak <= least_leak || leak >= 1 - least_return)
		return (struct pgo_leak){ 0 };
	return (struct pgo_leak){ leak, chief->id };
}
