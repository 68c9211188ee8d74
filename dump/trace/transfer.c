/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/transfer.h"

/* A block's jumps come after all its calls. */
static bool is_call(const struct cfg *cfg, uint32_t index, uint64_t address)
{
	const struct cfg_block *block = &cfg->blocks.items[index];

	return block->call_count &&
	       address - block->address <
		       cfg->call_ends.items[block->first_call + block->call_count - 1];
}

static int compare_offsets(const void *left, const void *right)
{
	const uint32_t *a = left, *b = right;

	return PGO_COMPARE(*a, *b);
}

static bool may_return_to(const struct cfg *cfg, uint32_t index, uint64_t address)
{
	const struct cfg_block *block = &cfg->blocks.items[index];
	uint32_t offset = (uint32_t)(address - block->address);

	if (!cfg_function_of(cfg, index)->lists_calls)
		return true;
	return block->call_count && bsearch(&offset, &cfg->call_ends.items[block->first_call],
					    block->call_count, sizeof(offset), compare_offsets);
}

static bool may_leave_from(const struct cfg *cfg, uint32_t index, uint64_t address)
{
	const struct cfg_block *block = &cfg->blocks.items[index];

	/* XRay's tail calls have neither flag. */
	if (!block->edge_count || (block->flags & (PGO_BLOCK_RETURN | PGO_BLOCK_TAIL_CALL)))
		return true;
	return !cfg_function_of(cfg, index)->lists_calls || is_call(cfg, index, address);
}

/* The block that execution enters by arriving at `to`, or PGO_NO_INDEX. */
static uint32_t block_entered(const struct cfg *cfg, uint64_t to)
{
	uint32_t index = cfg_block_reached(cfg, to);

	return index != PGO_NO_INDEX && to <= cfg->blocks.items[index].address ? index
									       : PGO_NO_INDEX;
}

static void explain_arrival(const struct cfg *cfg, uint64_t to, struct transfer *transfer)
{
	uint32_t entered = transfer->target, before = cfg_block_at(cfg, to - 1);

	if (entered != PGO_NO_INDEX && cfg_function_of(cfg, entered)->start_block == entered) {
		transfer->role = TRANSFER_ENTRY;
	} else if (entered != PGO_NO_INDEX && cfg->blocks.items[entered].catches) {
		transfer->role = TRANSFER_LANDING;
	} else if (before != PGO_NO_INDEX && may_return_to(cfg, before, to)) {
		transfer->role = TRANSFER_RETURN;
		transfer->target = before;
	} else if (cfg_block_at(cfg, to) != PGO_NO_INDEX) {
		transfer->role = TRANSFER_STRAY;
	} else {
		transfer->role = transfer->source == PGO_NO_INDEX ? TRANSFER_UNSEEN : TRANSFER_EXIT;
	}
}

struct transfer transfer_explain(const struct cfg *cfg, uint64_t from, uint64_t to)
{
	uint32_t source = cfg_block_at(cfg, from), target = block_entered(cfg, to);
	struct transfer transfer = { TRANSFER_UNSEEN, source, target, PGO_NO_INDEX };

	/* Callgrind shows each round of a `rep` as a jump, and BOLT makes blocks of padding. */
	if (from == to || (source == PGO_NO_INDEX && cfg_block_reached(cfg, from) != PGO_NO_INDEX))
		return transfer;
	if (source != PGO_NO_INDEX && target != PGO_NO_INDEX) {
		/* A loop at a function's first byte and a recursive call have the same target. */
		bool recursion = cfg_function_of(cfg, target)->start_block == target &&
				 is_call(cfg, source, from);

		transfer.edge = cfg_edge_between(cfg, source, target);
		if (transfer.edge != PGO_NO_INDEX && !recursion) {
			transfer.role = TRANSFER_EDGE;
			return transfer;
		}
	}
	/*
	 * Inline assembly and XRay jump within a block; only a return can also lead back into it.
	 */
	if (source != PGO_NO_INDEX && target == PGO_NO_INDEX && source == cfg_block_at(cfg, to) &&
	    (from < to || !(cfg->blocks.items[source].flags & PGO_BLOCK_RETURN)))
		return transfer;
	explain_arrival(cfg, to, &transfer);
	if (source != PGO_NO_INDEX && !may_leave_from(cfg, source, from))
		transfer.role = TRANSFER_STRAY;
	return transfer;
}
