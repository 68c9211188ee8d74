/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>
#include <stdio.h>

#include "base/cursor.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/names.h"
#include "base/sort.h"
#include "unit.h"

TEST(both_uleb_readers_agree_with_the_writer)
{
	for (uint64_t seed = 0; seed < 5000; seed++) {
		uint64_t random = seed, value = random_bits(&random, 64), narrow = 0, wide = 0;
		struct pgo_writer w = { 0 };
		struct pgo_error err;

		write_uleb(&w, value);

		size_t length = w.bytes.count;

		pgo_write_uint(&w, random_next(&random), seed % 9);

		struct pgo_cursor a = pgo_cursor_over(pgo_writer_bytes(&w), false, &err), b = a;

		assert_true(pgo_read_uleb(&a, "n", &narrow) && pgo_read_uleb_wide(&b, "n", &wide));
		assert_int_equal(narrow, value);
		assert_int_equal(wide, value);
		assert_int_equal(a.at, length);
		assert_int_equal(b.at, length);
		pgo_writer_deinit(&w);
	}
}

TEST(the_fast_32_bit_readers_agree_with_the_plain_one)
{
	for (uint64_t seed = 0; seed < 20000; seed++) {
		uint64_t random = seed;
		uint32_t plain[3] = { 0 }, fast[3] = { 0 };
		struct pgo_writer w = { 0 };
		struct pgo_error err;

		for (size_t i = 0; i < PGO_LENGTH(plain); i++)
			write_uleb(&w, random_bits(&random, 34));
		pgo_write_uint(&w, random_next(&random), seed % 9);

		struct pgo_cursor a = pgo_cursor_over(pgo_writer_bytes(&w), false, &err), b = a;

		assert_int_equal(pgo_read_uleb32(&a, "n", &plain[0]) &&
					 pgo_read_uleb32(&a, "n", &plain[1]) &&
					 pgo_read_uleb32(&a, "n", &plain[2]),
				 pgo_read_uleb32_short(&b, "n", &fast[0]) &&
					 pgo_read_uleb32_pair(&b, "n", &fast[1], "n", &fast[2]));
		assert_memory_equal(plain, fast, sizeof(plain));
		assert_int_equal(a.at, b.at);
		pgo_writer_deinit(&w);
	}
}

static void assert_written_as_by_printf(uint64_t value)
{
	char ours[21], theirs[21];

	*pgo_put_decimal(ours, value) = '\0';
	snprintf(theirs, sizeof(theirs), "%llu", (unsigned long long)value);
	assert_string_equal(ours, theirs);
}

TEST(every_group_of_digits_is_right)
{
	for (uint64_t i = 0; i < 10000; i++)
		assert_written_as_by_printf(i * 10001);
	for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10) {
		assert_written_as_by_printf(power - 1);
		assert_written_as_by_printf(power);
	}
	assert_written_as_by_printf(UINT64_MAX);
}

#define OVER(text) { (const uint8_t *)(text), sizeof(text) - 1, .err = &err }

TEST(leb_limits)
{
	struct pgo_error err;
	struct pgo_cursor padded = OVER("\x85\x80\x80\0"), minus = OVER("\x80\x7f");
	struct pgo_cursor huge = OVER("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02"),
			  cut = OVER("\x80");
	struct pgo_cursor least = OVER("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f");
	uint64_t value = 0;
	int64_t number = 0;

	assert_true(pgo_read_uleb(&padded, "n", &value) && value == 5);
	assert_true(pgo_read_sleb(&minus, "n", &number) && number == -128);
	assert_true(pgo_read_sleb(&least, "n", &number) && number == INT64_MIN);
	assert_false(pgo_read_sleb(&cut, "n", &number));
	assert_int_equal(err.fault, PGO_E_TRUNCATED);
	assert_false(pgo_read_sleb(&huge, "n", &number));
	assert_false(pgo_read_uleb(&huge, "weight", &value));
	assert_int_equal(huge.at, 0);
	assert_string_equal(err.message, "offset 0x0: weight: the number is too large");
}

TEST(long_context_leaves_the_cause)
{
	struct pgo_error err;

	pgo_error_set(&err, PGO_E_MALFORMED, "the cause");
	pgo_error_prefix(&err, "%5000s", "name");
	assert_true(pgo_ends_with(err.message, ": the cause"));
}

TEST(numbers_print_as_printf_does)
{
	for (uint64_t seed = 0; seed < 5000; seed++) {
		uint64_t random = seed, value = seed < 1100 ? seed : random_bits(&random, 64);
		struct capture capture;
		struct pgo_out *out = capture_begin(&capture);
		char expected[64];

		snprintf(expected, sizeof(expected), "%" PRIu64 " %04" PRIx64, value, value);
		pgo_out_decimal(out, value);
		pgo_out_char(out, ' ');
		pgo_out_hex(out, value, 4);
		assert_captured(&capture, expected);
	}
}

TEST(tables_keep_what_is_put_in)
{
	struct pgo_names names = { 0 };
	struct pgo_map map = { 0 };
	char text[24];

	assert_null(pgo_map_find(&map, 0, 0));
	assert_int_equal(pgo_names_find(&names, "", 0), PGO_NO_INDEX);
	for (uint64_t i = 0; i < 6000; i++) {
		uint64_t key = i % 3000;
		size_t length = (size_t)(pgo_put_decimal(text, key) - text);

		assert_int_equal(*pgo_map_insert(&map, key << 32, key & 1, i), key);
		assert_int_equal(pgo_names_add(&names, text, length), key);
	}
	assert_int_equal(map.count, 3000);
	assert_null(pgo_map_find(&map, 0, 1));
	assert_string_equal(pgo_names_text(&names, 2999), "2999");
	assert_int_equal(pgo_names_find(&names, "3000", 4), PGO_NO_INDEX);
	pgo_map_deinit(&map);
	pgo_names_deinit(&names);
}

TEST(sorting_by_key_keeps_equal_items_in_order)
{
	static struct pgo_keyed items[300], spare[PGO_LENGTH(items)];
	uint64_t seed = 1;

	for (size_t count = 0; count <= PGO_LENGTH(items); count += 20) {
		uint64_t sum = 0;

		for (size_t i = 0; i < count; i++) {
			items[i] = (struct pgo_keyed){ random_bits(&seed, 1 + count % 64), i };
			sum += items[i].key * i;
		}
		pgo_sort_keyed(items, spare, count);
		for (size_t i = 0; i < count; i++) {
			assert_true(!i || items[i - 1].key < items[i].key ||
				    (items[i - 1].key == items[i].key &&
				     items[i - 1].value < items[i].value));
			sum -= items[i].key * items[i].value;
		}
		assert_int_equal(sum, 0);
	}
}

static void count_bytes(const void *count, struct pgo_bytes piece)
{
	*(size_t *)count += piece.size;
}

TEST(hashing_in_pieces_gives_the_same_hash)
{
	static uint8_t data[5000];
	uint64_t seed = 1;

	for (size_t i = 0; i < sizeof(data); i++)
		data[i] = (uint8_t)random_next(&seed);
	for (uint64_t hash_seed = 0; hash_seed < 2; hash_seed++) {
		size_t done = 0;

		assert_int_equal(pgo_hash_in_pieces((struct pgo_bytes){ data, sizeof(data) }, 999,
						    hash_seed, count_bytes, &done),
				 pgo_hash(data, sizeof(data), hash_seed));
		assert_int_equal(done, sizeof(data));
	}
}

TEST(a_guid_is_llvms)
{
	assert_int_equal(pgo_hash_guid("main", 4), 15822663052811949562U);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_uleb_readers_agree_with_the_writer),
		cmocka_unit_test(the_fast_32_bit_readers_agree_with_the_plain_one),
		cmocka_unit_test(every_group_of_digits_is_right),
		cmocka_unit_test(leb_limits),
		cmocka_unit_test(long_context_leaves_the_cause),
		cmocka_unit_test(numbers_print_as_printf_does),
		cmocka_unit_test(tables_keep_what_is_put_in),
		cmocka_unit_test(sorting_by_key_keeps_equal_items_in_order),
		cmocka_unit_test(hashing_in_pieces_gives_the_same_hash),
		cmocka_unit_test(a_guid_is_llvms),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
