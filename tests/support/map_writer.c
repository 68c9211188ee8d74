/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "map_writer.h"

#include "unit.h"

static void write_block(struct pgo_writer *w, const struct pgo_record *record,
			const struct pgo_block *block, uint32_t previous_end)
{
	uint32_t last_call = 0;

	if (record->version >= 2)
		write_uleb(w, block->id);
	write_uleb(w, block->offset - (record->version >= 1 ? previous_end : 0));
	if (record->features & PGO_FEATURE_CALL_SITES)
		write_uleb(w, block->call_count);
	for (uint32_t i = 0; i < block->call_count; i++) {
		write_uleb(w, record->call_ends[block->first_call + i] - last_call);
		last_call = record->call_ends[block->first_call + i];
	}
	write_uleb(w, block->size - last_call);
	write_uleb(w, block->flags);
	if (record->features & PGO_FEATURE_BLOCK_HASH)
		pgo_write_uint(w, block->hash, 8);
}

static void write_profile(struct pgo_writer *w, const struct pgo_record *record,
			  const struct pgo_block *block)
{
	bool post_link = record->features & PGO_FEATURE_POST_LINK;

	if (record->features & PGO_FEATURE_FREQUENCIES) {
		write_uleb(w, block->frequency);
		if (post_link)
			write_uleb(w, block->post_link_count);
	}
	if (record->features & PGO_FEATURE_PROBABILITIES)
		write_uleb(w, block->edge_count);
	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct pgo_edge *edge = &record->edges[block->first_edge + i];

		write_uleb(w, edge->id);
		write_uleb(w, edge->probability);
		if (post_link)
			write_uleb(w, edge->post_link_count);
	}
}

void write_record(struct pgo_writer *w, const struct pgo_record *record, size_t address_size)
{
	if (record->versioned) {
		pgo_write_uint(w, record->version, 1);
		pgo_write_uint(w, record->features, record->version >= 5 ? 2 : 1);
	}
	if (record->features & PGO_FEATURE_GUID)
		pgo_write_uint(w, record->guid, 8);
	if (record->features & PGO_FEATURE_RANGES)
		write_uleb(w, record->range_count);
	for (uint32_t r = 0; r < record->range_count; r++) {
		const struct pgo_range *range = &record->ranges[r];
		uint32_t end = 0;

		pgo_write_uint(w, range->address, address_size);
		write_uleb(w, range->stated_block_count);
		for (uint32_t i = 0; i < range->block_count; i++) {
			const struct pgo_block *block = &record->blocks[range->first_block + i];

			write_block(w, record, block, end);
			end = block->offset + block->size;
		}
	}
	if (record->features & PGO_FEATURE_ENTRY_COUNT)
		write_uleb(w, record->entry_count.value);
	for (uint32_t i = 0; i < record->block_count; i++)
		write_profile(w, record, &record->blocks[i]);
}
