/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/record.h"
#include "map_writer.h"
#include "unit.h"

enum {
	MAX_RANGES = 3,
	MAX_BLOCKS = MAX_RANGES * 5,
	MAX_ITEMS = MAX_BLOCKS * 3
};

struct sample {
	uint64_t seed;
	size_t address_size;
	struct pgo_writer bytes;
	struct pgo_record record;
	struct pgo_range ranges[MAX_RANGES];
	struct pgo_block blocks[MAX_BLOCKS];
	struct pgo_edge edges[MAX_ITEMS];
	uint32_t call_ends[MAX_ITEMS];
};

static uint64_t random_if(struct sample *s, unsigned features, unsigned bits)
{
	return pgo_record_has(&s->record, features) ? random_bits(&s->seed, bits) : 0;
}

static void add_block(struct sample *s, struct pgo_range *range)
{
	struct pgo_record *record = &s->record;
	struct pgo_block *block = &s->blocks[record->block_count++];

	block->id = record->version >= 2 ? (uint32_t)random_bits(&s->seed, 32) : range->block_count;
	block->offset = range->size + (uint32_t)random_bits(&s->seed, 16);
	block->call_count = (uint32_t)random_if(s, PGO_FEATURE_CALL_SITES, 2);
	block->first_call = record->call_count;
	for (uint32_t i = 0; i < block->call_count; i++)
		s->call_ends[record->call_count++] = block->size += random_bits(&s->seed, 16);
	block->size += random_bits(&s->seed, 16);
	block->flags = (uint32_t)random_bits(&s->seed, 5);
	block->hash = random_if(s, PGO_FEATURE_BLOCK_HASH, 64);
	block->frequency = random_if(s, PGO_FEATURE_FREQUENCIES, 64);
	block->post_link_count = random_if(s, PGO_FEATURE_FREQUENCIES | PGO_FEATURE_POST_LINK, 64);
	block->edge_count = (uint32_t)random_if(s, PGO_FEATURE_PROBABILITIES, 2);
	block->first_edge = record->edge_count;
	for (uint32_t i = 0; i < block->edge_count; i++)
		s->edges[record->edge_count++] =
			(struct pgo_edge){ (uint32_t)random_bits(&s->seed, 32),
					   (uint32_t)random_bits(&s->seed, 32),
					   random_if(s, PGO_FEATURE_POST_LINK, 64) };
	range->block_count++;
	range->size = block->offset + block->size;
}

static void make_sample(struct sample *s, uint64_t seed)
{
	static const uint16_t legal[] = { 0, 0, 0x1f, 0x3f, 0x7f, 0xff, 0x1ff };
	struct pgo_record *record = &s->record;

	*s = (struct sample){ seed, seed & 1 ? 4 : 8, { .big_endian = seed & 2 } };
	*record = (struct pgo_record){ .versioned = random_below(&s->seed, 8),
				       .ranges = s->ranges,
				       .blocks = s->blocks,
				       .edges = s->edges,
				       .call_ends = s->call_ends };
	record->version =
		record->versioned ? (uint8_t)random_below(&s->seed, PGO_LENGTH(legal)) : 0;
	record->features = legal[record->version] & random_next(&s->seed);
	record->guid = random_if(s, PGO_FEATURE_GUID, 64);
	record->entry_count.value = random_if(s, PGO_FEATURE_ENTRY_COUNT, 64);
	record->range_count = 1 + random_if(s, PGO_FEATURE_RANGES, 8) % MAX_RANGES;
	for (struct pgo_range *range = s->ranges; range < s->ranges + record->range_count;
	     range++) {
		range->address = random_bits(&s->seed, 8 * (unsigned)s->address_size);
		range->first_block = record->block_count;
		range->stated_block_count = random_below(&s->seed, MAX_BLOCKS / MAX_RANGES + 1);
		while (range->block_count < range->stated_block_count &&
		       !pgo_record_has(record, PGO_FEATURE_NO_BLOCKS))
			add_block(s, range);
	}
	write_record(&s->bytes, record, s->address_size);
}

static void assert_same_block(const struct pgo_record *a, const struct pgo_record *b, uint32_t i)
{
	const struct pgo_block *x = &a->blocks[i], *y = &b->blocks[i];

	assert_int_equal(x->id, y->id);
	assert_int_equal(x->offset, y->offset);
	assert_int_equal(x->size, y->size);
	assert_int_equal(x->flags, y->flags);
	assert_int_equal(x->hash, y->hash);
	assert_int_equal(x->frequency, y->frequency);
	assert_int_equal(x->post_link_count, y->post_link_count);
	assert_int_equal(x->call_count, y->call_count);
	assert_int_equal(x->edge_count, y->edge_count);
	for (uint32_t c = 0; c < x->call_count; c++)
		assert_int_equal(a->call_ends[x->first_call + c], b->call_ends[y->first_call + c]);
	for (uint32_t e = 0; e < x->edge_count; e++)
		assert_memory_equal(&a->edges[x->first_edge + e], &b->edges[y->first_edge + e],
				    sizeof(struct pgo_edge));
}

static bool decode(const struct sample *s, size_t size, struct pgo_record_buffer *buffer,
		   struct pgo_error *err)
{
	struct pgo_bytes copy = exact_copy(s->bytes.bytes.items, size);
	struct pgo_cursor c = pgo_cursor_over(copy, s->bytes.big_endian, err);
	bool ok = pgo_record_decode(&c, s->record.versioned, s->address_size, buffer);

	assert_int_equal(c.at, ok ? size : 0);
	free_copy(copy);
	return ok;
}

TEST(random_records_survive_a_round_trip)
{
	struct pgo_record_buffer buffer = { 0 };
	const struct pgo_record *got = &buffer.record;
	struct pgo_error err;
	struct sample s;

	for (uint64_t seed = 0; seed < 5000; seed++) {
		make_sample(&s, seed);
		assert_true(decode(&s, s.bytes.bytes.count, &buffer, &err));
		assert_int_equal(got->version, s.record.version);
		assert_int_equal(got->features, s.record.features);
		assert_int_equal(got->guid, s.record.guid);
		assert_int_equal(got->entry_count.value, s.record.entry_count.value);
		assert_int_equal(got->range_count, s.record.range_count);
		assert_int_equal(got->block_count, s.record.block_count);
		for (uint32_t i = 0; i < got->range_count; i++) {
			assert_int_equal(got->ranges[i].address, s.ranges[i].address);
			assert_int_equal(got->ranges[i].size, s.ranges[i].size);
			assert_int_equal(got->ranges[i].stated_block_count,
					 s.ranges[i].stated_block_count);
		}
		for (uint32_t i = 0; i < got->block_count; i++)
			assert_same_block(got, &s.record, i);
		pgo_writer_deinit(&s.bytes);
	}
	pgo_record_buffer_deinit(&buffer);
}

TEST(every_cut_is_refused_with_its_place)
{
	struct pgo_record_buffer buffer = { 0 };
	struct pgo_error err;
	struct sample s;

	for (uint64_t seed = 0; seed < 300; seed++) {
		make_sample(&s, seed);
		for (size_t cut = 0; cut < s.bytes.bytes.count; cut++) {
			assert_false(decode(&s, cut, &buffer, &err));
			assert_int_equal(err.fault, PGO_E_TRUNCATED);
			assert_non_null(err.field);
			assert_true(err.offset <= cut);
		}
		pgo_writer_deinit(&s.bytes);
	}
	pgo_record_buffer_deinit(&buffer);
}

static uint64_t fingerprint(struct sample *s)
{
	struct pgo_record_buffer buffer = { 0 };
	struct pgo_error err;

	s->bytes.bytes.count = 0;
	write_record(&s->bytes, &s->record, s->address_size);

	struct pgo_cursor c =
		pgo_cursor_over(pgo_writer_bytes(&s->bytes), s->bytes.big_endian, &err);

	assert_true(pgo_record_decode(&c, s->record.versioned, s->address_size, &buffer));

	uint64_t hash = pgo_record_fingerprint(&buffer.record, s->address_size);

	pgo_record_buffer_deinit(&buffer);
	return hash;
}

TEST(a_fingerprint_ignores_addresses_only)
{
	struct sample s;

	for (uint64_t seed = 0; seed < 200; seed++) {
		make_sample(&s, seed);

		uint64_t before = fingerprint(&s);

		for (uint32_t i = 0; i < s.record.range_count; i++)
			s.ranges[i].address ^= 0x1040;
		assert_int_equal(fingerprint(&s), before);
		s.blocks[0].flags ^= PGO_BLOCK_RETURN;
		assert_int_equal(fingerprint(&s) != before, s.record.block_count != 0);
		pgo_writer_deinit(&s.bytes);
	}
}

#define CASE(bytes, fault, offset, field) { bytes, sizeof(bytes) - 1, fault, offset, field }

TEST(bad_values_are_refused)
{
	static const struct {
		const char *bytes;
		size_t size;
		enum pgo_fault fault;
		uint64_t offset;
		const char *field;
	} cases[] = {
		CASE("\7\0\0ADDR\0", PGO_E_VERSION, 0, "version"),
		CASE("\1\1ADDR\0", PGO_E_MALFORMED, 1, "features"),
		CASE("\2\x20"
		     "ADDR\0",
		     PGO_E_MALFORMED, 1, "features"),
		CASE("\5\0\1ADDR\0", PGO_E_MALFORMED, 1, "features"),
		CASE("\2\x08\0", PGO_E_MALFORMED, 2, "range count"),
		CASE("\2\0ADDR\xff\xff\xff\xff\x0f", PGO_E_TRUNCATED, 6, "block count"),
		CASE("\2\0ADDR\1\xff\xff\xff\xff\x1f\0\0\0", PGO_E_OVERFLOW, 7, "block ID"),
		CASE("\2\0ADDR\1\0\1\xff\xff\xff\xff\x0f\0", PGO_E_OVERFLOW, 9, "block size"),
		CASE("\2\0ADDR\1\0\0\0\x20", PGO_E_MALFORMED, 10, "block flags"),
		CASE("\2\4ADDR\1\0\0\0\0\xff\xff\xff\x7f", PGO_E_TRUNCATED, 11, "successor count"),
	};
	struct pgo_record_buffer buffer = { 0 };
	struct pgo_error err;

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct pgo_cursor c = { (const uint8_t *)cases[i].bytes, cases[i].size,
					.err = &err };

		assert_false(pgo_record_decode(&c, true, 4, &buffer));
		assert_string_equal(err.field, cases[i].field);
		assert_int_equal(err.fault, cases[i].fault);
		assert_int_equal(err.offset, cases[i].offset);
	}
	pgo_record_buffer_deinit(&buffer);
}

TEST(block_counts_round_saturate_or_are_unknown)
{
	struct pgo_block blocks[] = { { .frequency = 4 },
				      { .frequency = 1 },
				      { .frequency = (uint64_t)1 << 54 } };
	struct pgo_record record = { .entry_count = { 6, true },
				     .blocks = blocks,
				     .block_count = 3 };

	assert_int_equal(pgo_block_count(&record, &blocks[1]).value, 2);
	record.entry_count.value = 1 << 20;
	assert_int_equal(pgo_block_count(&record, &blocks[2]).value, UINT64_MAX);
	blocks[0].frequency = 0;
	assert_false(pgo_block_count(&record, &blocks[1]).known);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_records_survive_a_round_trip),
		cmocka_unit_test(every_cut_is_refused_with_its_place),
		cmocka_unit_test(a_fingerprint_ignores_addresses_only),
		cmocka_unit_test(bad_values_are_refused),
		cmocka_unit_test(block_counts_round_saturate_or_are_unknown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
