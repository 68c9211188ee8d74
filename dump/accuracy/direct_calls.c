/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/direct_calls.h"

#include "accuracy/accuracy.h"
#include "support/memory.h"
#include "trace/direct_branch.h"

/* The function that the call which ends at `end` enters, or PGO_NO_INDEX. */
static uint32_t callee_before(const struct cfg *cfg, uint64_t end)
{
	/* Of x86's calls and jumps, and of AArch64's instructions; the likeliest first. */
	static const unsigned sizes[] = { 5, 4, 6, 2 };
	struct direct_branch branch;

	for (size_t i = 0; i < PGO_LENGTH(sizes); i++) {
		if (!direct_branch_at(cfg->binary->file, end - sizes[i], &branch) ||
		    branch.size != sizes[i])
			continue;

		uint32_t block = cfg_block_at(cfg, branch.target);

		if (block != PGO_NO_INDEX && cfg_function_of(cfg, block)->address == branch.target)
			return cfg->blocks.items[block].function;
	}
	return PGO_NO_INDEX;
}

static void add_calls(const struct cfg *cfg, const struct cfg_block *block,
		      struct direct_calls *calls)
{
	bool may_run = block->estimate >= LEAST_ESTIMATE ||
		       !cfg->functions.items[block->function].entry_count;

	for (uint32_t i = block->first_call; i < block->first_call + block->call_count; i++) {
		uint32_t callee = callee_before(cfg, block->address + cfg->call_ends.items[i]);

		if (callee == PGO_NO_INDEX || callee == block->function)
			continue;
		calls[callee].count += block->estimate;
		calls[callee].may_run |= may_run;
	}
}

struct direct_calls *direct_calls_count(const struct cfg *cfg)
{
	for (size_t i = 0; i < cfg->functions.count; i++)
		if (!cfg->functions.items[i].lists_calls)
			return NULL;

	struct direct_calls *calls = memory_array(cfg->functions.count, sizeof(*calls));

	for (size_t i = 0; i < cfg->blocks.count; i++)
		add_calls(cfg, &cfg->blocks.items[i], calls);
	return calls;
}
