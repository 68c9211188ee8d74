/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The basic-block address map that LLVM writes: one record for each function. */
#ifndef PGOMETA_BLOCKMAP_H
#define PGOMETA_BLOCKMAP_H

#include <pgometa/object.h>

/* What a record holds. Each record has its own version and features. */
enum pgo_feature {
	PGO_FEATURE_ENTRY_COUNT = 1 << 0,
	PGO_FEATURE_FREQUENCIES = 1 << 1,
	PGO_FEATURE_PROBABILITIES = 1 << 2,
	PGO_FEATURE_RANGES = 1 << 3,
	PGO_FEATURE_NO_BLOCKS = 1 << 4,
	PGO_FEATURE_CALL_SITES = 1 << 5,
	PGO_FEATURE_BLOCK_HASH = 1 << 6,
	PGO_FEATURE_POST_LINK = 1 << 7,
	PGO_FEATURE_GUID = 1 << 8
};

enum pgo_block_flag {
	PGO_BLOCK_RETURN = 1 << 0, /* ends in a return or a tail call */
	PGO_BLOCK_TAIL_CALL = 1 << 1,
	PGO_BLOCK_EH_PAD = 1 << 2,
	PGO_BLOCK_FALLS_THROUGH = 1 << 3,
	PGO_BLOCK_INDIRECT_BRANCH = 1 << 4
};

/* A probability is a numerator over this. */
#define PGO_PROBABILITY_ONE 0x80000000U

/*
 * In the structs below, a field whose feature is absent is 0. Edges, blocks and ranges come in
 * arrays, so they never grow: what a later map adds to them gets an array at the record's end.
 */
struct pgo_edge {
	uint32_t id; /* of the successor */
	uint32_t probability;
	uint64_t post_link_count;
};

struct pgo_block {
	uint32_t id;	 /* neither dense nor ordered */
	uint32_t range;	 /* index in the record's ranges */
	uint32_t offset; /* from the start of that range */
	uint32_t size;	 /* can be 0 */
	uint32_t flags;
	uint32_t first_call, call_count; /* in the record's call_ends */
	uint32_t first_edge, edge_count; /* in the record's edges */
	uint64_t frequency;		 /* on the function's own scale; see pgo_block_count */
	uint64_t hash;
	uint64_t post_link_count;
};

/* A stretch of code. A split function has several; the first holds the entry. */
struct pgo_range {
	uint64_t address;	/* in a relocatable object, an offset in `section` */
	uint64_t address_field; /* where the address is stored, as an offset in the map section */
	uint32_t section;	/* holds the code; 0 if none does, as for a discarded function */
	uint32_t size;
	uint32_t first_block, block_count; /* in the record's blocks */
	uint32_t stated_block_count;	   /* the true number, even with PGO_FEATURE_NO_BLOCKS */
};

struct pgo_record {
	const char *name; /* from the symbol table; NULL if no symbol has the address */
	uint32_t symbol;  /* its index in .symtab, else in .dynsym; or PGO_NO_INDEX */
	uint32_t map;	  /* which of the file's map sections holds the record, from 0 */
	uint64_t offset;  /* in that section */
	struct pgo_bytes bytes;

	bool versioned; /* false for clang 14's section type, whose version reads as 0 */
	uint8_t version;
	uint16_t features;
	uint64_t guid;
	struct pgo_count entry_count;

	const struct pgo_range *ranges; /* at least one */
	const struct pgo_block *blocks; /* the first is the entry, whatever its ID */
	const struct pgo_edge *edges;
	const uint32_t *call_ends; /* where each call ends, from the start of its block */
	uint32_t range_count, block_count, edge_count, call_count;

	bool from_gcc; /* made from GCC's own counts, which need not balance */
};

static inline uint64_t pgo_block_address(const struct pgo_record *record,
					 const struct pgo_block *block)
{
	return record->ranges[block->range].address + block->offset;
}

/*
 * How often the block runs, rounded as LLVM does; unknown without an entry count and frequencies.
 * A function without a profile gives 0: see pgo_function_block_count.
 */
PGO_API struct pgo_count pgo_block_count(const struct pgo_record *record,
					 const struct pgo_block *block);

/* Decodes one record at a time into a reused buffer. */
struct pgo_reader;

/* `obj` must outlive the reader. */
PGO_API struct pgo_reader *pgo_reader_create(struct pgo_object *obj, struct pgo_error *err);
/* Accepts NULL. */
PGO_API void pgo_reader_destroy(struct pgo_reader *reader);

/*
 * The next record in file order, valid until the reader is used again. Records have no length
 * field, so an error loses the rest of its section; the next call goes on with the next section.
 */
PGO_API enum pgo_step pgo_reader_next(struct pgo_reader *reader, const struct pgo_record **ret,
				      struct pgo_error *err);
/* The record at a known place, such as a struct pgo_function's. Reading goes on from there. */
PGO_API const struct pgo_record *pgo_reader_at(struct pgo_reader *reader, uint32_t map,
					       uint64_t offset, struct pgo_error *err);

#endif
