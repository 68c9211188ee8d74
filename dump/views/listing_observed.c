/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/listing_observed.h"

#include "output/cell.h"
#include "support/memory.h"

/* By address, so that a folded function finds the code that it shares. */
static uint32_t find_first_block(const struct cfg *cfg, const struct pgo_record *record)
{
	for (uint32_t i = 0; record && i < record->block_count; i++) {
		if (!record->blocks[i].size)
			continue;

		uint32_t index = cfg_block_at(cfg, pgo_block_address(record, &record->blocks[i]));

		if (index == PGO_NO_INDEX ||
		    cfg_function_of(cfg, index)->block_count != record->block_count)
			break;
		return cfg_function_of(cfg, index)->first_block;
	}
	return PGO_NO_INDEX;
}

static void index_edges(struct listing_observed *listing, uint32_t index)
{
	const struct cfg_block *block = &listing->cfg->blocks.items[index];
	uint64_t outflow = flow_out_of(&listing->observed->flow, block).value;

	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++) {
		if (listing->cfg->edges.items[e].listed == PGO_NO_INDEX || !outflow)
			continue;
		must_have(pgo_map_insert(&listing->edges, index, cfg_successor_id(listing->cfg, e),
					 listing->shares.count));
		vec_push(&listing->shares,
			 (double)listing->observed->flow.edges[e].value / (double)outflow);
	}
}

void listing_observed_enter(struct listing_observed *listing, const struct pgo_record *record)
{
	if (!listing)
		return;
	listing_observed_deinit(listing);
	listing->record = record;
	listing->first_block = find_first_block(listing->cfg, record);
	for (uint32_t i = 0; listing->first_block != PGO_NO_INDEX && i < record->block_count; i++)
		if (record->blocks[i].edge_count > 1)
			index_edges(listing, listing->first_block + i);
}

void listing_observed_deinit(struct listing_observed *listing)
{
	if (!listing)
		return;
	pgo_map_deinit(&listing->edges);
	pgo_vec_deinit(&listing->shares);
}

static uint32_t index_of(const struct listing_observed *listing, const struct pgo_block *block)
{
	return listing->first_block + (uint32_t)(block - listing->record->blocks);
}

static void write_aside(struct pgo_out *out, const char *word, struct cell value)
{
	pgo_out_text(out, " (");
	pgo_out_text(out, word);
	pgo_out_char(out, ' ');
	pgo_out_text(out, SHOW_CELL(value));
	pgo_out_char(out, ')');
}

static void write_count(struct pgo_out *out, const struct listing_observed *listing,
			const struct pgo_count *count)
{
	write_aside(out, listing->observed->sampled ? "samples" : "true",
		    count ? cell_count(*count) : cell_unknown());
}

void listing_observed_write_entries(struct pgo_out *out, const struct listing_observed *listing)
{
	if (!listing)
		return;

	const struct pgo_count *entries = NULL;

	if (listing->first_block != PGO_NO_INDEX)
		entries = listing->observed->flow.entries +
			  listing->cfg->blocks.items[listing->first_block].function;
	write_count(out, listing, entries);
}

void listing_observed_write_count(struct pgo_out *out, const struct listing_observed *listing,
				  const struct pgo_block *block)
{
	if (listing)
		write_count(out, listing,
			    listing->first_block == PGO_NO_INDEX
				    ? NULL
				    : &listing->observed->flow.blocks[index_of(listing, block)]);
}

void listing_observed_write_probability(struct pgo_out *out, const struct listing_observed *listing,
					const struct pgo_block *block, uint32_t successor)
{
	const uint64_t *share =
		listing ? pgo_map_find(&listing->edges, index_of(listing, block), successor) : NULL;

	if (share)
		write_aside(out, listing->observed->sampled ? "sampled" : "true",
			    cell_share(listing->shares.items[*share]));
}
