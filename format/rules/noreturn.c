/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/noreturn.h"

enum {
	/* A function has a loop worth the name if some block runs this often for each entry. */
	LOOP_ROUNDS = 4
};

/* Shares of a function's entries. One that as good as never returns is meant to end so. */
static const double least_leak = 0.1, least_return = 0.001;

void pgo_checker_check_noreturn(struct pgo_checker *checker, const struct pgo_function *function)
{
	const struct pgo_record *record = checker->graph.record;
	const struct pgo_block *chief = NULL;
	double leak = 0;

	if (function->max_count.value / LOOP_ROUNDS < function->entry_count.value)
		return;
	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		if (block->edge_count || (block->flags & PGO_BLOCK_RETURN))
			continue;
		leak += (double)block->frequency / (double)record->blocks[0].frequency;
		if (!chief || block->frequency > chief->frequency)
			chief = block;
	}
	if (chief && leak > least_leak && leak < 1 - least_return)
		pgo_checker_raise(checker, PGO_TAG_NORETURN_LEAK,
				  "%.0f%% of its entries end in blocks that cannot return, chiefly "
				  "block %u",
				  100 * leak, chief->id);
}
