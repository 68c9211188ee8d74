/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/cfg.h"

#include "support/memory.h"

struct block_key {
	const struct cfg_block *blocks;
	uint64_t address;
};

static int starts_by(const void *index, const void *wanted)
{
	const struct block_key *key = wanted;

	return key->blocks[*(const uint32_t *)index].address <= key->address ? -1 : 1;
}

/* The last block that starts at or before `address`. */
static uint32_t block_before(const struct cfg *cfg, uint64_t address)
{
	struct block_key key = { cfg->blocks.items, address };
	size_t low = pgo_vec_lower_bound(&cfg->by_address, &key, starts_by);

	return low ? cfg->by_address.items[low - 1] : PGO_NO_INDEX;
}

uint32_t cfg_block_at(const struct cfg *cfg, uint64_t address)
{
	uint32_t index = block_before(cfg, address);

	if (index == PGO_NO_INDEX || address >= cfg_block_end(&cfg->blocks.items[index]))
		return PGO_NO_INDEX;
	return index;
}

uint32_t cfg_block_reached(const struct cfg *cfg, uint64_t address)
{
	uint32_t index = block_before(cfg, address);

	if (index == PGO_NO_INDEX || address < cfg_block_end(&cfg->blocks.items[index]))
		return index;

	const struct cfg_block *block = &cfg->blocks.items[index];

	if (block->fall_edge == PGO_NO_INDEX || !(block->flags & PGO_BLOCK_FALLS_THROUGH))
		return PGO_NO_INDEX;
	return cfg->edges.items[block->fall_edge].target;
}

static int compare_with_target(const void *key, const void *item)
{
	const uint32_t *target = key;
	const struct cfg_edge *edge = item;

	return PGO_COMPARE(*target, edge->target);
}

uint32_t cfg_edge_between(const struct cfg *cfg, uint32_t source, uint32_t target)
{
	const struct cfg_block *block = &cfg->blocks.items[source];

	if (!block->edge_count)
		return PGO_NO_INDEX;

	const struct cfg_edge *edge =
		bsearch(&target, &cfg->edges.items[block->first_edge], block->edge_count,
			sizeof(*edge), compare_with_target);

	return edge ? (uint32_t)(edge - cfg->edges.items) : PGO_NO_INDEX;
}

void cfg_deinit(struct cfg *cfg)
{
	pgo_inventory_deinit(&cfg->inventory);
	pgo_inventory_destroy(cfg->stored);
	pgo_vec_deinit(&cfg->functions);
	pgo_vec_deinit(&cfg->blocks);
	pgo_vec_deinit(&cfg->edges);
	pgo_vec_deinit(&cfg->call_ends);
	pgo_vec_deinit(&cfg->by_address);
}
