/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/meta.h"
#include "rules/findings.h"
#include "unit.h"

static const struct pgo_identity identity = { { 20, 4, true }, "c0ffee", 1, 2, 3, UINT64_MAX };

static const char *random_name(uint64_t *seed)
{
	static const char *const names[] = { NULL, "a", "ab", "main", "step", "z\xff\n", "_Z1fv" };

	return names[random_below(seed, PGO_LENGTH(names))];
}

static uint32_t random_index(uint64_t *seed, size_t count)
{
	return (uint32_t)random_below(seed, count + 1) - 1;
}

static struct pgo_count random_count(uint64_t *seed, bool known)
{
	return (struct pgo_count){ known ? random_bits(seed, 64) : 0, known };
}

static void add_function(struct pgo_inventory *in, uint64_t *seed)
{
	uint32_t index = (uint32_t)in->functions.count;
	bool counted = random_below(seed, 2);
	struct pgo_function function = {
		.name = random_name(seed),
		.address = 0x1000 + 0x100 * index,
		.size = 1 + random_bits(seed, 7),
		.entry_count = random_count(seed, random_below(seed, 2)),
		.max_count = random_count(seed, counted),
		.total_count = random_count(seed, counted),
		.block_count = (uint32_t)random_bits(seed, 32),
		.flags = (uint32_t)random_below(seed, 3),
		.profile = random_below(seed, PGO_PROFILE_COUNT),
		.attribution = random_below(seed, 3),
		.input = random_index(seed, in->inputs.count),
		.map = (uint32_t)random_bits(seed, 2),
		.offset = random_bits(seed, 40),
		.outcome = 1 + random_below(seed, PGO_OUTCOME_EXEMPT),
	};
	struct pgo_extent extent = { function.address, (uint32_t)function.size, index };
	struct pgo_call call = { random_name(seed), random_name(seed), random_bits(seed, 64), index,
				 random_index(seed, index) };

	assert_true(pgo_vec_push(&in->functions, function) && pgo_vec_push(&in->extents, extent) &&
		    pgo_vec_push(&in->calls, call));
}

static void make_inventory(struct pgo_inventory *in, uint64_t seed)
{
	*in = (struct pgo_inventory){ .totals = { PGO_VERDICT_FAIL, PGO_STATUS_STALE, 1, 2 } };
	for (uint64_t left = random_below(&seed, 4); left; left--) {
		struct pgo_input input = { "lib.a(x.o)", random_name(&seed), random_below(&seed, 6),
					   random_bits(&seed, 40) };
		struct pgo_finding finding = { "a-tag",
					       random_below(&seed, 3),
					       random_name(&seed),
					       random_name(&seed),
					       "a message",
					       "a message" };

		if (random_below(&seed, 2))
			assert_true(pgo_finding_set_advice(&finding, &in->arena, "advice"));
		input.coverage.bytes[random_below(&seed, PGO_PROFILE_COUNT)] = random_next(&seed);
		assert_true(pgo_vec_push(&in->inputs, input) &&
			    pgo_vec_push(&in->findings, finding));
	}
	for (uint64_t left = random_below(&seed, 12); left; left--)
		add_function(in, &seed);
	in->totals.weighed = true;
	in->totals.accepted_weight = 9;
	in->totals.discarded_weight = random_bits(&seed, 64);
	in->summary = (struct pgo_summary){ 9, 8, 7, { 6, true }, { 0, true } };
	in->summary.cutoffs[PGO_CUTOFF_COUNT - 1] = (struct pgo_cutoff){ 999999, 5, 4 };
	pgo_inventory_tally(in);
}

static struct pgo_writer encode(const struct pgo_inventory *inventory)
{
	struct pgo_writer w = { 0 };
	struct pgo_error err;

	assert_true(pgo_meta_encode(inventory, &identity, &w, &err));
	return w;
}

static struct pgo_writer encode_sample(void)
{
	struct pgo_inventory inventory;

	make_inventory(&inventory, 5);
	assert_true(inventory.functions.count && inventory.inputs.count);

	struct pgo_writer w = encode(&inventory);

	pgo_inventory_deinit(&inventory);
	return w;
}

static void assert_same_text(const char *a, const char *b)
{
	assert_string_equal(a ? a : "(none)", b ? b : "(none)");
}

#define assert_same(member) assert_int_equal(a->member, b->member)

static void assert_same_function(const struct pgo_function *a, const struct pgo_function *b)
{
	assert_same_text(a->name, b->name);
	assert_same(address);
	assert_same(size);
	assert_same(entry_count.known);
	assert_same(entry_count.value);
	assert_same(max_count.known);
	assert_same(max_count.value);
	assert_same(total_count.value);
	assert_same(block_count);
	assert_same(flags);
	assert_same(profile);
	assert_same(attribution);
	assert_same(input);
	assert_same(map);
	assert_same(offset);
	assert_same(outcome);
}

static void assert_same_totals(const struct pgo_totals *a, const struct pgo_totals *b)
{
	assert_memory_equal(a, b, offsetof(struct pgo_totals, weighed));
	assert_same(weighed);
	assert_same(accepted_weight);
	assert_same(discarded_weight);
	assert_same(unverified_weight);
	assert_same(lost_functions);
	assert_same(executions.value);
}

static void assert_same_inventory(const struct pgo_inventory *a, const struct pgo_inventory *b)
{
	assert_same_totals(&a->totals, &b->totals);
	assert_same(summary.hot_threshold.value);
	assert_same(summary.cold_threshold.known);
	assert_same(summary.cutoffs[PGO_CUTOFF_COUNT - 1].min_count);
	assert_same(functions.count);
	assert_same(inputs.count);
	for (size_t i = 0; i < a->functions.count; i++) {
		assert_same_function(&a->functions.items[i], &b->functions.items[i]);
		assert_same_text(a->calls.items[i].callee, b->calls.items[i].callee);
		assert_same(calls.items[i].weight);
		assert_same(calls.items[i].callee_function);
	}
	for (size_t i = 0; i < a->inputs.count; i++) {
		assert_same_text(a->inputs.items[i].producer, b->inputs.items[i].producer);
		assert_same(inputs.items[i].status);
		assert_same_text(a->findings.items[i].function, b->findings.items[i].function);
		assert_same_text(a->findings.items[i].message, b->findings.items[i].message);
		assert_same_text(a->findings.items[i].problem, b->findings.items[i].problem);
		assert_same_text(a->findings.items[i].advice, b->findings.items[i].advice);
		assert_same(findings.items[i].severity);
	}
}

static void assert_indexed(const struct pgo_meta *meta, const struct pgo_inventory *inventory)
{
	struct pgo_error err;
	uint32_t row, steps = 0;

	for (uint32_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];
		uint64_t end = function->address + function->size;

		assert_true(pgo_meta_find_address(meta, end - 1, &row, &err));
		assert_int_equal(row, i);
		assert_true(pgo_meta_find_address(meta, end, &row, &err));
		assert_int_equal(row, PGO_NO_INDEX);
		if (function->name && strcmp(function->name, "step") == 0) {
			assert_true(pgo_meta_find_name(meta, "step", steps++, &row, &err));
			assert_int_equal(row, i);
		}
	}
	assert_true(pgo_meta_find_name(meta, "step", steps, &row, &err));
	assert_int_equal(row, PGO_NO_INDEX);
}

TEST(random_inventories_survive_a_round_trip)
{
	for (uint64_t seed = 0; seed < 500; seed++) {
		struct pgo_inventory before, after = { 0 };
		struct pgo_error err;
		struct pgo_meta meta;

		make_inventory(&before, seed);

		struct pgo_writer first = encode(&before);

		assert_true(pgo_meta_open(pgo_writer_bytes(&first), &meta, &err));
		assert_true(pgo_meta_verify(&meta, &err));
		assert_true(pgo_meta_decode(&meta, &after, &err));
		assert_string_equal(meta.identity.build_id, identity.build_id);
		assert_int_equal(meta.identity.code_hash, identity.code_hash);
		assert_same_inventory(&before, &after);
		assert_indexed(&meta, &before);

		struct pgo_writer second = encode(&after);

		assert_int_equal(first.bytes.count, second.bytes.count);
		assert_memory_equal(first.bytes.items, second.bytes.items, first.bytes.count);
		pgo_inventory_deinit(&before);
		pgo_inventory_deinit(&after);
		pgo_writer_deinit(&first);
		pgo_writer_deinit(&second);
	}
}

/* Decodes even if the checksum is wrong, as a look-up does. */
static bool read_all(struct pgo_bytes bytes, bool *verified, struct pgo_error *err)
{
	struct pgo_inventory inventory = { 0 };
	struct pgo_bytes copy = exact_copy(bytes.data, bytes.size);
	struct pgo_meta meta;
	bool opened = pgo_meta_open(copy, &meta, err);

	*verified = opened && pgo_meta_verify(&meta, err);

	bool ok = opened && pgo_meta_decode(&meta, &inventory, err);

	pgo_inventory_deinit(&inventory);
	free_copy(copy);
	return ok;
}

TEST(every_cut_and_every_changed_byte_is_noticed)
{
	struct pgo_writer w = encode_sample();
	struct pgo_error err;
	bool verified;

	for (size_t at = 0; at < w.bytes.count; at++) {
		assert_false(read_all((struct pgo_bytes){ w.bytes.items, at }, &verified, &err));
		assert_int_equal(err.fault, PGO_E_TRUNCATED);
		for (unsigned bit = 0; bit < 8; bit++) {
			w.bytes.items[at] ^= 1 << bit;
			read_all(pgo_writer_bytes(&w), &verified, &err);
			assert_false(verified);
			w.bytes.items[at] ^= 1 << bit;
		}
	}
	pgo_writer_deinit(&w);
}

TEST(an_unknown_chunk_is_skipped_unless_it_is_essential)
{
	for (unsigned flags = 0; flags <= PGO_CHUNK_ESSENTIAL; flags++) {
		struct pgo_writer w = encode_sample();
		struct pgo_error err;
		bool verified;

		pgo_write_bytes(&w, "NEXT", PGO_CHUNK_TAG_SIZE);
		pgo_write_uint(&w, flags, 4);
		pgo_write_uint(&w, 3, 8);
		pgo_write_bytes(&w, "abc", 3);
		pgo_patch_uint(&w, PGO_HEADER_TOTAL_SIZE, w.bytes.count, 8);
		assert_int_equal(read_all(pgo_writer_bytes(&w), &verified, &err), !flags);
		assert_true(!flags || err.fault == PGO_E_VERSION);
		pgo_writer_deinit(&w);
	}
}

TEST(records_may_have_more_or_fewer_columns_than_we_know)
{
	static const uint8_t bytes[] = { 2, 0, 0, 0, 5, 0, 18, 0,
					 /* Widths. */
					 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1,
					 /* Records, each with a spare byte. */
					 1, 1, 9, 9, 9, 2, 1, 9, 9, 9 };
	uint64_t values[PGO_MAX_COLUMNS];
	struct pgo_error err;
	struct pgo_cursor c = { bytes, sizeof(bytes), .err = &err };
	struct pgo_table table;

	assert_true(pgo_table_open(&c, &table));
	pgo_table_row(&table, 1, values);
	assert_int_equal(values[0], 0x102);
	assert_int_equal(values[1], 0);
}

TEST(the_note_holds_the_totals)
{
	const struct pgo_totals before = { PGO_VERDICT_PASS,
					   PGO_STATUS_COLD,
					   0,
					   1,
					   2,
					   3,
					   4,
					   5,
					   { { 6, 7, 8, 9 }, { 10, 11, 12, UINT64_MAX } } };
	const size_t header = 12 + sizeof(PGO_NOTE_OWNER);
	struct pgo_writer w = { 0 };
	struct pgo_totals after;
	struct pgo_error err;

	assert_true(pgo_note_encode(&(struct pgo_inventory){ .totals = before }, true, &w, &err));
	assert_int_equal(w.bytes.count % 4, 0);
	assert_memory_equal(w.bytes.items, "\0\0\0\x08", 4);

	struct pgo_bytes descriptor = { w.bytes.items + header, w.bytes.items[7] };

	assert_true(pgo_note_decode(descriptor, &after, &err));
	assert_same_totals(&before, &after);
	while (descriptor.size--)
		assert_false(pgo_note_decode(descriptor, &after, &err));
	pgo_writer_deinit(&w);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_inventories_survive_a_round_trip),
		cmocka_unit_test(every_cut_and_every_changed_byte_is_noticed),
		cmocka_unit_test(an_unknown_chunk_is_skipped_unless_it_is_essential),
		cmocka_unit_test(records_may_have_more_or_fewer_columns_than_we_know),
		cmocka_unit_test(the_note_holds_the_totals),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
