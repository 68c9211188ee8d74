/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A linked file's whole block map in memory, as a control-flow graph with estimated counts. */
#ifndef PGOMETA_BINARY_CFG_H
#define PGOMETA_BINARY_CFG_H

#include "binary/binary.h"

/*
 * No tracer sees a block without code, so edges lead past such blocks to where execution lands.
 * Successors that land on one block are one edge, and one that lands nowhere is none.
 */
struct cfg_edge {
	uint32_t source, target; /* blocks */
	/* The successor that the map names; PGO_NO_INDEX if the edge stands for several. */
	uint32_t listed;
	bool exceptional; /* an exception takes it, and no tracer sees that */
	double probability;
	uint64_t post_link_count;
};

struct cfg_block {
	uint64_t address;
	uint32_t size;
	uint32_t id;
	uint32_t function;
	uint32_t flags; /* enum pgo_block_flag */
	bool catches;	/* it is a landing pad, or the code that an empty one leads to */
	uint32_t first_edge, edge_count; /* by target; a block without code has none */
	uint32_t fall_edge;		 /* to the next code in memory, or PGO_NO_INDEX */
	uint32_t first_call, call_count; /* in call_ends */
	double frequency;		 /* executions for each entry to the function */
	double estimate;		 /* executions, by the profile */
	double repaired;		 /* the same, after repair */
	uint64_t post_link_count;
};

struct cfg_function {
	const char *name; /* or NULL */
	uint64_t address;
	uint64_t entry_count; /* with that of the functions folded into it */
	uint64_t max_count;   /* its hottest block's, after repair */
	enum pgo_count_quality count_quality;
	uint32_t first_block, block_count;
	uint32_t start_block; /* the first with code */
	bool lists_calls;     /* older maps do not say where the calls are */
	bool has_post_link_counts;
	enum pgo_profile profile; /* only .pgometa tells "cold" from "none" */
};

/* Holds the live functions whose records have counts and probabilities, in the map's order. */
struct cfg {
	const struct binary *binary;
	struct pgo_inventory inventory; /* the summary, and the findings that need no trace */
	struct pgo_inventory *stored;	/* that of .pgometa, or NULL */
	struct pgo_summary believed;	/* of the counts as the compiler stored them */
	PGO_VEC(struct cfg_function) functions;
	PGO_VEC(struct cfg_block) blocks;
	PGO_VEC(struct cfg_edge) edges;
	PGO_VEC(uint32_t) call_ends;  /* from the start of the block */
	PGO_VEC(uint32_t) by_address; /* the blocks with code */
};

/* The binary must outlive *ret. Call cfg_deinit after a failure too. */
bool cfg_load(struct binary *binary, struct cfg *ret, struct pgo_error *err);
void cfg_deinit(struct cfg *cfg);

/* Each gives an index, or PGO_NO_INDEX. */
uint32_t cfg_block_at(const struct cfg *cfg, uint64_t address);
uint32_t cfg_edge_between(const struct cfg *cfg, uint32_t source, uint32_t target);
/* As cfg_block_at, but the padding that a block falls through belongs to the next block. */
uint32_t cfg_block_reached(const struct cfg *cfg, uint64_t address);

static inline uint64_t cfg_block_end(const struct cfg_block *block)
{
	return block->address + block->size;
}

static inline const struct cfg_function *cfg_function_of(const struct cfg *cfg, uint32_t block)
{
	return &cfg->functions.items[cfg->blocks.items[block].function];
}

/* The ID that the map gives for the edge's successor. */
static inline uint32_t cfg_successor_id(const struct cfg *cfg, uint32_t index)
{
	const struct cfg_edge *edge = &cfg->edges.items[index];

	return cfg->blocks.items[edge->listed == PGO_NO_INDEX ? edge->target : edge->listed].id;
}

/* The link may have known more than the map tells. */
static inline const struct pgo_inventory *cfg_best_inventory(const struct cfg *cfg)
{
	return cfg->stored ? cfg->stored : &cfg->inventory;
}

/* Whether that estimate is hot among the counts that the compiler stored. */
static inline bool cfg_is_hot(const struct cfg *cfg, double count)
{
	struct pgo_count threshold = cfg->believed.hot_threshold;

	return threshold.known && count + 0.5 >= (double)threshold.value;
}

#endif
