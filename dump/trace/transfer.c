/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/transfer.h"

/* A block's jumps come after all its calls. */
static bool is_call(const struct program *program, uint32_t index, uint64_t address)
{
	const struct program_block *block = &program->blocks.items[index];

	return block->call_count &&
	       address - block->address <
		       program->call_ends.items[block->first_call + block->call_count - 1];
}

static int compare_offsets(const void *left, const void *right)
{
	const uint32_t *a = left, *b = right;

	return PGO_COMPARE(*a, *b);
}

static bool may_return_to(const struct program *program, uint32_t index, uint64_t address)
{
	const struct program_block *block = &program->blocks.items[index];
	uint32_t offset = (uint32_t)(address - block->address);

	if (!program_function_of(program, index)->lists_calls)
		return true;
	return block->call_count && bsearch(&offset, &program->call_ends.items[block->first_call],
					    block->call_count, sizeof(offset), compare_offsets);
}

static bool may_leave_from(const struct program *program, uint32_t index, uint64_t address)
{
	const struct program_block *block = &program->blocks.items[index];

	/* XRay's tail calls have neither flag. */
	if (!block->edge_count || (block->flags & (PGO_BLOCK_RETURN | PGO_BLOCK_TAIL_CALL)))
		return true;
	return !program_function_of(program, index)->lists_calls ||
	       is_call(program, index, address);
}

/* The block that execution enters by arriving at `to`, or PGO_NO_INDEX. */
static uint32_t block_entered(const struct program *program, uint64_t to)
{
	uint32_t index = program_block_reached(program, to);

	return index != PGO_NO_INDEX && to <= program->blocks.items[index].address ? index
										   : PGO_NO_INDEX;
}

static void explain_arrival(const struct program *program, uint64_t to, struct transfer *transfer)
{
	uint32_t entered = transfer->target, before = program_block_at(program, to - 1);

	if (entered != PGO_NO_INDEX &&
	    program_function_of(program, entered)->start_block == entered) {
		transfer->role = TRANSFER_ENTRY;
	} else if (entered != PGO_NO_INDEX && program->blocks.items[entered].catches) {
		transfer->role = TRANSFER_LANDING;
	} else if (before != PGO_NO_INDEX && may_return_to(program, before, to)) {
		transfer->role = TRANSFER_RETURN;
		transfer->target = before;
	} else if (program_block_at(program, to) != PGO_NO_INDEX) {
		transfer->role = TRANSFER_STRAY;
	} else {
		transfer->role = transfer->source == PGO_NO_INDEX ? TRANSFER_UNSEEN : TRANSFER_EXIT;
	}
}

struct transfer transfer_explain(const struct program *program, uint64_t from, uint64_t to)
{
	uint32_t source = program_block_at(program, from), target = block_entered(program, to);
	struct transfer transfer = { TRANSFER_UNSEEN, source, target, PGO_NO_INDEX };

	/* Callgrind shows each round of a `rep` as a jump, and BOLT makes blocks of padding. */
	if (from == to ||
	    (source == PGO_NO_INDEX && program_block_reached(program, from) != PGO_NO_INDEX))
		return transfer;
	if (source != PGO_NO_INDEX && target != PGO_NO_INDEX) {
		/* A loop at a function's first byte and a recursive call have the same target. */
		bool recursion = program_function_of(program, target)->start_block == target &&
				 is_call(program, source, from);

		transfer.edge = program_edge_between(program, source, target);
		if (transfer.edge != PGO_NO_INDEX && !recursion) {
			transfer.role = TRANSFER_EDGE;
			return transfer;
		}
	}
	/*
	 * Inline assembly and XRay jump within a block; only a return can also lead back into it.
	 */
	if (source != PGO_NO_INDEX && target == PGO_NO_INDEX &&
	    source == program_block_at(program, to) &&
	    (from < to || !(program->blocks.items[source].flags & PGO_BLOCK_RETURN)))
		return transfer;
	explain_arrival(program, to, &transfer);
	if (source != PGO_NO_INDEX && !may_leave_from(program, source, from))
		transfer.role = TRANSFER_STRAY;
	return transfer;
}
