/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether the hot code lies together, in pages. */
#ifndef PGOMETA_REPORT_LOCALITY_H
#define PGOMETA_REPORT_LOCALITY_H

#include "base/vec.h"

#define CODE_PAGE_SIZE 4096

struct page_span {
	uint64_t first, last;
	double executions;
};

/* Gathers the hot blocks. Zeroed, it has none. */
struct hot_code {
	uint64_t range_bytes; /* of the ranges that hold them; the caller adds these up */
	uint64_t block_bytes;
	double executions;
	PGO_VEC(struct page_span) spans;
};

struct hot_pages {
	uint64_t bytes;	  /* of the hot blocks */
	uint64_t touched; /* the pages that hold any */
	/* The shortest run of pages that has most of their executions; at least `touched`. */
	uint64_t run;
	/* What the hot blocks would fill side by side, and what the ranges that hold them would. */
	uint64_t packed_blocks, packed_functions;
};

void locality_add_block(struct hot_code *hot, uint64_t address, uint32_t size, uint64_t count);
/* Frees what was gathered. */
struct hot_pages locality_measure(struct hot_code *hot);

enum locality {
	LOCALITY_PACKED,  /* the hot blocks lie together */
	LOCALITY_GROUPED, /* their functions do */
	LOCALITY_LOOSE,
	LOCALITY_DILUTED, /* their functions lie together, but nearly all of those is colder code */
	LOCALITY_SCATTERED /* another order of the functions would bring them much closer */
};

/* Whether the hot blocks are on more pages than a small instruction TLB holds. */
bool locality_matters(const struct hot_pages *hot);
enum locality locality_of(const struct hot_pages *hot);

#endif
