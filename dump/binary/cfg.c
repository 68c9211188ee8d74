/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/cfg.h"

#include "support/memory.h"

struct block_key {
	const struct program_block *blocks;
	uint64_t address;
};

static int starts_by(const void *index, const void *wanted)
{
	const struct block_key *key = wanted;

	return key->blocks[*(const uint32_t *)index].address <= key->address ? -1 : 1;
}

/* The last block that starts at or before `address`. */
static uint32_t block_before(const struct program *program, uint64_t address)
{
	struct block_key key = { program->blocks.items, address };
	size_t low = pgo_vec_lower_bound(&program->by_address, &key, starts_by);

	return low ? program->by_address.items[low - 1] : PGO_NO_INDEX;
}

uint32_t program_block_at(const struct program *program, uint64_t address)
{
	uint32_t index = block_before(program, address);

	if (index == PGO_NO_INDEX || address >= program_block_end(&program->blocks.items[index]))
		return PGO_NO_INDEX;
	return index;
}

uint32_t program_block_reached(const struct program *program, uint64_t address)
{
	uint32_t index = block_before(program, address);

	if (index == PGO_NO_INDEX || address < program_block_end(&program->blocks.items[index]))
		return index;

	const struct program_block *block = &program->blocks.items[index];

	if (block->fall_edge == PGO_NO_INDEX || !(block->flags & PGO_BLOCK_FALLS_THROUGH))
		return PGO_NO_INDEX;
	return program->edges.items[block->fall_edge].target;
}

static int compare_with_target(const void *key, const void *item)
{
	const uint32_t *target = key;
	const struct program_edge *edge = item;

	return PGO_COMPARE(*target, edge->target);
}

uint32_t program_edge_between(const struct program *program, uint32_t source, uint32_t target)
{
	const struct program_block *block = &program->blocks.items[source];

	if (!block->edge_count)
		return PGO_NO_INDEX;

	const struct program_edge *edge =
		bsearch(&target, &program->edges.items[block->first_edge], block->edge_count,
			sizeof(*edge), compare_with_target);

	return edge ? (uint32_t)(edge - program->edges.items) : PGO_NO_INDEX;
}

void program_free(struct program *program)
{
	pgo_inventory_clear(&program->inventory);
	pgo_inventory_destroy(program->stored);
	pgo_vec_free(&program->functions);
	pgo_vec_free(&program->blocks);
	pgo_vec_free(&program->edges);
	pgo_vec_free(&program->call_ends);
	pgo_vec_free(&program->by_address);
}
