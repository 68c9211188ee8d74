/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For analyses that give instructions the counts of their blocks. */
#ifndef PGOMETA_BINARY_COUNTED_BLOCKS_H
#define PGOMETA_BINARY_COUNTED_BLOCKS_H

#include "binary/binary.h"
#include "binary/source_map.h"

/* `start` is an address in the source map. */
typedef void block_visitor(void *user, const struct pgo_block *block, uint64_t start,
			   struct pgo_count count, enum pgo_count_quality quality);

/* Folded functions share their code, so a place can come several times, and its counts add up. */
void counted_blocks_visit(struct binary *binary, const struct source_map *map, block_visitor *visit,
			  void *user);

#endif
