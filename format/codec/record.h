/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes the records of a block map section, before relocation. */
#ifndef PGOMETA_CODEC_RECORD_H
#define PGOMETA_CODEC_RECORD_H

#include <pgometa/blockmap.h>

#include "base/cursor.h"
#include "base/vec.h"

#define PGO_NEWEST_MAP_VERSION 6

/* A zeroed buffer is empty. `record` points into the vectors. */
struct pgo_record_buffer {
	struct pgo_record record;
	PGO_VEC(struct pgo_range) ranges;
	PGO_VEC(struct pgo_block) blocks;
	PGO_VEC(struct pgo_edge) edges;
	PGO_VEC(uint32_t) call_ends;
};

/*
 * Decodes the record at the cursor and moves past it. After a failure, buffer->ranges holds the
 * ranges whose addresses were read, by which the caller can name the function.
 */
bool pgo_record_decode(struct pgo_cursor *c, bool versioned, size_t address_size,
		       struct pgo_record_buffer *buffer);
void pgo_record_buffer_deinit(struct pgo_record_buffer *buffer);

/* A hash of the record without its addresses: the same in an object and in the linked file. */
uint64_t pgo_record_fingerprint(const struct pgo_record *record, size_t address_size);

static inline bool pgo_record_has(const struct pgo_record *record, unsigned features)
{
	return (record->features & features) == features;
}

/* Whether pgo_block_count gives known counts. */
static inline bool pgo_record_has_counts(const struct pgo_record *record)
{
	return record->entry_count.known && record->block_count && record->blocks[0].frequency;
}

/* The index of the first block with the highest frequency. */
static inline uint32_t pgo_record_hottest_block(const struct pgo_record *record)
{
	uint32_t hottest = 0;

	for (uint32_t i = 1; i < record->block_count; i++)
		if (record->blocks[i].frequency > record->blocks[hottest].frequency)
			hottest = i;
	return hottest;
}

/* The value of pgo_block_count, for a record that has counts. */
static inline uint64_t pgo_frequency_to_count(const struct pgo_record *record, uint64_t frequency)
{
	uint64_t entry = record->blocks[0].frequency;
	pgo_u128 product = (pgo_u128)record->entry_count.value * frequency + entry / 2;

	/* Most blocks never ran, and the division is a call. */
	return product < entry ? 0 : pgo_clamp_u64(product / entry);
}

/* The same for the block at an index. */
static inline uint64_t pgo_record_count_of(const struct pgo_record *record, uint32_t block)
{
	return pgo_frequency_to_count(record, record->blocks[block].frequency);
}

#endif
