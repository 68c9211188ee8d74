/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the blocks that a sample profile cannot tell apart, because they share their keys. */
#ifndef PGOMETA_DISCRIMINATORS_DISCRIMINATOR_SHARING_H
#define PGOMETA_DISCRIMINATORS_DISCRIMINATOR_SHARING_H

#include "binary/binary.h"
#include "discriminators/discriminator_key.h"

/* How things stand after one pass. */
struct pass_sharing {
	uint64_t keys;
	uint64_t shared_keys;	 /* held by several blocks */
	uint64_t most_blocks;	 /* that hold one key */
	uint64_t keyless_blocks; /* that have a line, but no key of their own */
};

struct key_holder {
	uint32_t block; /* its ID */
	uint64_t address;
	struct pgo_count count;
};

struct shared_key {
	const char *function;	      /* that holds the blocks, or NULL */
	const struct source_row *row; /* one that has the key */
	size_t first_holder, holder_count;
	struct pgo_count min_count, max_count;
};

/* Set `map`, `keys` and `listed_pass`, and leave the rest zeroed. */
struct discriminator_sharing {
	struct source_map *map;
	struct discriminator_keys *keys;
	enum pgo_fs_pass listed_pass;

	uint64_t blocks; /* that hold any code */
	uint64_t blocks_without_line;
	struct pass_sharing passes[PGO_FS_PASS_COUNT];
	/*
	 * After `listed_pass`. Ranked by how much the counts differ, then by the number of blocks.
	 */
	PGO_VEC(struct shared_key) shared;
	PGO_VEC(struct key_holder) holders;
};

void discriminator_sharing_find(struct discriminator_sharing *audit, struct binary *binary);
void discriminator_sharing_deinit(struct discriminator_sharing *audit);

static inline struct pgo_count count_difference(const struct shared_key *key)
{
	return (struct pgo_count){ key->max_count.value - key->min_count.value,
				   key->max_count.known };
}

#endif
