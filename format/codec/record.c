/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/record.h"

#include <inttypes.h>

#include "base/hash.h"

enum {
	FIRST_VERSION_WITH_GAPS = 1, /* clang 16: an offset counts from the previous block's end */
	FIRST_VERSION_WITH_IDS = 2,
	FIRST_VERSION_WITH_WIDE_FEATURES = 5, /* clang 22, when the eighth feature arrived */
	KNOWN_BLOCK_FLAGS = 0x1f,
	MIN_BLOCK_BYTES = 3,
	MIN_EDGE_BYTES = 2,
	USUAL_FEATURES = PGO_FEATURE_ENTRY_COUNT | PGO_FEATURE_FREQUENCIES |
			 PGO_FEATURE_PROBABILITIES | PGO_FEATURE_CALL_SITES
};

static const uint16_t legal_features[PGO_NEWEST_MAP_VERSION + 1] = {
	0, 0, 0x1f, 0x3f, 0x7f, 0xff, 0x1ff,
};

/* Everything below is inlined into pgo_record_decode, so that the cursor stays in registers. */

PGO_INLINE bool read_header(struct pgo_cursor *c, struct pgo_record *record)
{
	uint64_t version, features;
	size_t at = c->at;

	if (!pgo_read_uint(c, "version", 1, &version))
		return false;
	if (version > PGO_NEWEST_MAP_VERSION)
		return pgo_fail_field(c->err, PGO_E_VERSION, at, "version",
				      "%" PRIu64 " is newer than %d, the newest that we read",
				      version, PGO_NEWEST_MAP_VERSION);
	at = c->at;
	if (!pgo_read_uint(c, "features", version >= FIRST_VERSION_WITH_WIDE_FEATURES ? 2 : 1,
			   &features))
		return false;
	if (features & ~(uint64_t)legal_features[version])
		return pgo_fail_field(c->err, PGO_E_MALFORMED, at, "features",
				      "0x%" PRIx64 " is not valid in version %" PRIu64, features,
				      version);
	record->version = (uint8_t)version;
	record->features = (uint16_t)features;
	return !(features & PGO_FEATURE_GUID) || pgo_read_uint(c, "GUID", 8, &record->guid);
}

/* Sets *ret to the end of the block's last call. */
PGO_INLINE bool read_calls(struct pgo_cursor *c, struct pgo_record_buffer *buffer,
			   struct pgo_block *block, uint64_t *ret)
{
	uint32_t count;

	if (!pgo_read_count(c, "call count", 1, &count))
		return false;
	block->first_call = (uint32_t)buffer->call_ends.count;
	block->call_count = count;
	for (; count; count--) {
		uint32_t delta;

		if (!pgo_read_uleb32(c, "call offset", &delta))
			return false;
		*ret += delta;
		if (!pgo_vec_push(&buffer->call_ends, (uint32_t)*ret))
			return pgo_fail_nomem(c->err);
	}
	return true;
}

PGO_INLINE bool read_block(struct pgo_cursor *c, struct pgo_record_buffer *buffer, unsigned version,
			   unsigned features, uint32_t previous_end, struct pgo_block *block)
{
	uint64_t last_call_end = 0;
	uint32_t offset, rest;

	if (version >= FIRST_VERSION_WITH_IDS && !pgo_read_uleb32_short(c, "block ID", &block->id))
		return false;
	if (!pgo_read_uleb32(c, "block offset", &offset))
		return false;
	if ((features & PGO_FEATURE_CALL_SITES) && !read_calls(c, buffer, block, &last_call_end))
		return false;

	size_t at = c->at;

	/* The stored size counts from the end of the last call. */
	if (!pgo_read_uleb32(c, "block size", &rest))
		return false;

	uint64_t start = (uint64_t)offset + (version >= FIRST_VERSION_WITH_GAPS ? previous_end : 0);
	uint64_t size = last_call_end + rest;

	if (PGO_UNLIKELY(start + size > UINT32_MAX))
		return pgo_fail_field(c->err, PGO_E_OVERFLOW, at, "block size",
				      "the block ends over 4 GiB into its function");
	block->offset = (uint32_t)start;
	block->size = (uint32_t)size;
	at = c->at;
	if (!pgo_read_uleb32(c, "block flags", &block->flags))
		return false;
	if (PGO_UNLIKELY(block->flags & ~(uint32_t)KNOWN_BLOCK_FLAGS))
		return pgo_fail_field(c->err, PGO_E_MALFORMED, at, "block flags",
				      "0x%" PRIx32 " has unknown bits", block->flags);
	return !(features & PGO_FEATURE_BLOCK_HASH) ||
	       pgo_read_uint(c, "block hash", 8, &block->hash);
}

PGO_INLINE bool read_range(struct pgo_cursor *c, struct pgo_record_buffer *buffer, unsigned version,
			   unsigned features, size_t address_size)
{
	bool listed = !(features & PGO_FEATURE_NO_BLOCKS);
	struct pgo_range head = { .address_field = c->at,
				  .first_block = (uint32_t)buffer->blocks.count };

	if (!pgo_read_uint(c, "address", address_size, &head.address))
		return false;
	if (!pgo_vec_push(&buffer->ranges, head))
		return pgo_fail_nomem(c->err);

	uint32_t index = (uint32_t)buffer->ranges.count - 1, count, end = 0, size = 0;
	struct pgo_range *range = &buffer->ranges.items[index];

	if (!pgo_read_count(c, "block count", listed ? MIN_BLOCK_BYTES : 0, &count))
		return false;
	range->stated_block_count = count;
	if (!listed)
		return true;
	if (!pgo_vec_reserve(&buffer->blocks, count))
		return pgo_fail_nomem(c->err);

	struct pgo_block *blocks = buffer->blocks.items;

	for (uint32_t i = 0; i < count; i++) {
		struct pgo_block *block = &blocks[(size_t)head.first_block + i];

		*block = (struct pgo_block){ .id = i, .range = index };
		if (!read_block(c, buffer, version, features, end, block))
			return false;
		end = block->offset + block->size;
		size = PGO_MAX(size, end);
	}
	buffer->blocks.count += count;
	range->block_count = count;
	range->size = size;
	return true;
}

PGO_INLINE bool read_edges(struct pgo_cursor *c, struct pgo_record_buffer *buffer, bool post_link,
			   struct pgo_block *block)
{
	uint32_t count;

	if (!pgo_read_count(c, "successor count", MIN_EDGE_BYTES, &count))
		return false;
	if (!pgo_vec_reserve(&buffer->edges, count))
		return pgo_fail_nomem(c->err);

	struct pgo_edge *edges = buffer->edges.items;
	size_t first = buffer->edges.count;

	block->first_edge = (uint32_t)first;
	block->edge_count = count;
	buffer->edges.count += count;
	for (size_t i = first; i < first + count; i++) {
		struct pgo_edge *edge = &edges[i];

		edge->post_link_count = 0;
		if (!pgo_read_uleb32_pair(c, "successor ID", &edge->id, "probability",
					  &edge->probability) ||
		    (post_link &&
		     !pgo_read_uleb(c, "post-link edge count", &edge->post_link_count)))
			return false;
	}
	return true;
}

PGO_INLINE bool read_profile(struct pgo_cursor *c, struct pgo_record_buffer *buffer,
			     unsigned features)
{
	struct pgo_record *record = &buffer->record;
	struct pgo_block *blocks = buffer->blocks.items;
	bool post_link = features & PGO_FEATURE_POST_LINK;

	record->entry_count.known = features & PGO_FEATURE_ENTRY_COUNT;
	if (record->entry_count.known &&
	    !pgo_read_uleb(c, "entry count", &record->entry_count.value))
		return false;
	for (size_t i = 0, count = buffer->blocks.count; i < count; i++) {
		struct pgo_block *block = &blocks[i];

		/* clang writes a post-link block count only beside a frequency. */
		if ((features & PGO_FEATURE_FREQUENCIES) &&
		    (!pgo_read_uleb_wide(c, "frequency", &block->frequency) ||
		     (post_link &&
		      !pgo_read_uleb(c, "post-link block count", &block->post_link_count))))
			return false;
		if ((features & PGO_FEATURE_PROBABILITIES) &&
		    !read_edges(c, buffer, post_link, block))
			return false;
	}
	return true;
}

PGO_INLINE bool read_body(struct pgo_cursor *c, struct pgo_record_buffer *buffer, unsigned version,
			  unsigned features, size_t address_size)
{
	uint32_t range_count = 1;
	size_t at = c->at;

	if ((features & PGO_FEATURE_RANGES) &&
	    !pgo_read_count(c, "range count", address_size + 1, &range_count))
		return false;
	if (!range_count)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, at, "range count",
				      "a function needs at least one range");
	for (uint32_t i = 0; i < range_count; i++)
		if (!read_range(c, buffer, version, features, address_size))
			return false;
	return read_profile(c, buffer, features);
}

PGO_INLINE bool read_record(struct pgo_cursor *c, struct pgo_record_buffer *buffer,
			    size_t address_size)
{
	const struct pgo_record *record = &buffer->record;

	if (record->versioned && !read_header(c, &buffer->record))
		return false;
	/* Most of any large map is of one kind, which gets a copy of the code without the tests. */
	if (record->features == USUAL_FEATURES)
		return read_body(c, buffer, PGO_NEWEST_MAP_VERSION, USUAL_FEATURES, address_size);
	return read_body(c, buffer, record->version, record->features, address_size);
}

bool pgo_record_decode(struct pgo_cursor *c, bool versioned, size_t address_size,
		       struct pgo_record_buffer *buffer)
{
	struct pgo_record *record = &buffer->record;
	struct pgo_cursor local = *c;

	*record = (struct pgo_record){ .symbol = PGO_NO_INDEX,
				       .offset = c->at,
				       .versioned = versioned };
	buffer->ranges.count = buffer->blocks.count = 0;
	buffer->edges.count = buffer->call_ends.count = 0;
	if (!read_record(&local, buffer, address_size))
		return false;
	/* Every item takes a byte or more, so this also keeps the 32-bit indexes whole. */
	if (local.at - c->at > UINT32_MAX)
		return pgo_fail_field(c->err, PGO_E_LIMIT, c->at, "record", "larger than 4 GiB");

	record->bytes = (struct pgo_bytes){ c->data + c->at, local.at - c->at };
	record->ranges = buffer->ranges.items;
	record->range_count = (uint32_t)buffer->ranges.count;
	record->blocks = buffer->blocks.items;
	record->block_count = (uint32_t)buffer->blocks.count;
	record->edges = buffer->edges.items;
	record->edge_count = (uint32_t)buffer->edges.count;
	record->call_ends = buffer->call_ends.items;
	record->call_count = (uint32_t)buffer->call_ends.count;
	c->at = local.at;
	return true;
}

void pgo_record_buffer_deinit(struct pgo_record_buffer *buffer)
{
	pgo_vec_deinit(&buffer->ranges);
	pgo_vec_deinit(&buffer->blocks);
	pgo_vec_deinit(&buffer->edges);
	pgo_vec_deinit(&buffer->call_ends);
}

uint64_t pgo_record_fingerprint(const struct pgo_record *record, size_t address_size)
{
	uint64_t hash = 0;
	size_t from = 0;

	for (uint32_t i = 0; i < record->range_count; i++) {
		size_t field = (size_t)(record->ranges[i].address_field - record->offset);

		hash = pgo_hash(record->bytes.data + from, field - from, hash);
		from = field + address_size;
	}
	return pgo_hash(record->bytes.data + from, record->bytes.size - from, hash);
}

struct pgo_count pgo_block_count(const struct pgo_record *record, const struct pgo_block *block)
{
	if (!pgo_record_has_counts(record))
		return (struct pgo_count){ 0 };
	return pgo_known(pgo_frequency_to_count(record, block->frequency));
}
