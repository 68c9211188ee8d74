/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What a link needs of a block map record, short of its addresses. Whoever has a record's outline
 * can recognise the record by its hash, and step over it without decoding it again.
 */
#ifndef PGOMETA_CODEC_OUTLINE_H
#define PGOMETA_CODEC_OUTLINE_H

#include <pgometa/blockmap.h>
#include <pgometa/layout.h>

#include "base/vec.h"

struct pgo_outline {
	uint64_t fingerprint; /* see pgo_record_fingerprint */
	uint64_t entry_count;
	uint32_t size;	/* of the record */
	uint32_t flags; /* enum pgo_outline_flag */
	uint32_t first_range, range_count;
	uint32_t first_count, count_count;
	uint32_t first_call, call_count;
};

struct pgo_outline_range {
	uint32_t address_field; /* from the start of the record */
	uint32_t size, block_count;
};

/* A call in a block that ran often. */
struct pgo_outline_call {
	uint32_t range; /* among those of its record */
	uint32_t end;	/* from the start of that range */
	uint64_t count;
};

/* Of the records of one file, in their order. Zeroed, it is empty. */
struct pgo_outlines {
	struct pgo_outline *items;
	size_t count, capacity;
	PGO_VEC(struct pgo_outline_range) ranges;
	PGO_VEC(uint64_t) counts; /* of blocks, without those that are 0 */
	PGO_VEC(struct pgo_outline_call) calls;
};

/* A view of one outline. It is of none if `head` is NULL. */
struct pgo_outline_view {
	const struct pgo_outline *head;
	const struct pgo_outline_range *ranges;
	const uint64_t *counts;
	const struct pgo_outline_call *calls;
};

static inline struct pgo_outline_view pgo_outline_at(const struct pgo_outlines *outlines,
						     size_t index)
{
	const struct pgo_outline *head = &outlines->items[index];

	return (struct pgo_outline_view){
		head, head->range_count ? outlines->ranges.items + head->first_range : NULL,
		head->count_count ? outlines->counts.items + head->first_count : NULL,
		head->call_count ? outlines->calls.items + head->first_call : NULL
	};
}

/* Each adds one at the end, and returns false if memory ran out. */
bool pgo_outlines_add_copy(struct pgo_outlines *outlines, struct pgo_outline_view outline);
/* `measured` need only hold the counts, the calls and the flags about them. */
bool pgo_outlines_add_record(struct pgo_outlines *outlines, const struct pgo_record *record,
			     size_t address_size, struct pgo_outline_view measured);
void pgo_outlines_deinit(struct pgo_outlines *outlines);

/* Whether `bytes` start with the record that the outline is of, at any address. */
bool pgo_outline_fits(struct pgo_outline_view outline, struct pgo_bytes bytes, size_t address_size);

#endif
