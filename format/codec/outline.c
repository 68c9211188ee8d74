/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/outline.h"

#include "base/hash.h"
#include "codec/record.h"

/* Adds the head, with the counts and calls of `from`, and room for the ranges. */
static bool add_head(struct pgo_outlines *outlines, struct pgo_outline head,
		     struct pgo_outline_view from)
{
	if (!pgo_vec_reserve(outlines, 1) ||
	    !pgo_vec_reserve(&outlines->ranges, head.range_count) ||
	    !pgo_vec_reserve(&outlines->counts, head.count_count) ||
	    !pgo_vec_reserve(&outlines->calls, head.call_count))
		return false;
	head.first_range = (uint32_t)outlines->ranges.count;
	head.first_count = (uint32_t)outlines->counts.count;
	head.first_call = (uint32_t)outlines->calls.count;
	outlines->items[outlines->count++] = head;
	for (uint32_t i = 0; i < head.count_count; i++)
		outlines->counts.items[outlines->counts.count++] = from.counts[i];
	for (uint32_t i = 0; i < head.call_count; i++)
		outlines->calls.items[outlines->calls.count++] = from.calls[i];
	return true;
}

bool pgo_outlines_add_copy(struct pgo_outlines *outlines, struct pgo_outline_view outline)
{
	if (!add_head(outlines, *outline.head, outline))
		return false;
	for (uint32_t i = 0; i < outline.head->range_count; i++)
		outlines->ranges.items[outlines->ranges.count++] = outline.ranges[i];
	return true;
}

bool pgo_outlines_add_record(struct pgo_outlines *outlines, const struct pgo_record *record,
			     size_t address_size, struct pgo_outline_view measured)
{
	struct pgo_outline head = {
		.fingerprint = pgo_record_fingerprint(record, address_size),
		.entry_count = record->entry_count.value,
		.size = (uint32_t)record->bytes.size,
		.flags = measured.head->flags |
			 (record->block_count ? PGO_OUTLINE_LISTS_BLOCKS : 0) |
			 (record->entry_count.known ? PGO_OUTLINE_HAS_ENTRY_COUNT : 0),
		.range_count = record->range_count,
		.count_count = measured.head->count_count,
		.call_count = measured.head->call_count,
	};

	if (!add_head(outlines, head, measured))
		return false;
	for (uint32_t i = 0; i < record->range_count; i++) {
		const struct pgo_range *range = &record->ranges[i];

		outlines->ranges.items[outlines->ranges.count++] = (struct pgo_outline_range){
			(uint32_t)(range->address_field - record->offset), range->size,
			range->stated_block_count
		};
	}
	return true;
}

void pgo_outlines_deinit(struct pgo_outlines *outlines)
{
	pgo_vec_deinit(&outlines->ranges);
	pgo_vec_deinit(&outlines->counts);
	pgo_vec_deinit(&outlines->calls);
	pgo_vec_deinit(outlines);
}

bool pgo_outline_fits(struct pgo_outline_view outline, struct pgo_bytes bytes, size_t address_size)
{
	size_t size = outline.head->size, from = 0;
	uint64_t hash = 0;

	if (size > bytes.size)
		return false;
	for (uint32_t i = 0; i < outline.head->range_count; i++) {
		size_t field = outline.ranges[i].address_field;

		if (field < from || field + address_size > size)
			return false;
		hash = pgo_hash(bytes.data + from, field - from, hash);
		from = field + address_size;
	}
	return from && pgo_hash(bytes.data + from, size - from, hash) == outline.head->fingerprint;
}
