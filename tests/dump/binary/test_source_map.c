/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/line_table.h"
#include "support/memory.h"
#include "unit.h"

static uint32_t owner_at(const source_ranges *ranges, uint64_t address)
{
	for (size_t i = 0; i < ranges->count; i++)
		if (address >= ranges->items[i].start && address < ranges->items[i].end)
			return ranges->items[i].owner;
	return PGO_NO_INDEX;
}

TEST(flattening_gives_nested_code_to_the_deepest_range)
{
	for (uint64_t seed = 0; seed < 200; seed++) {
		uint64_t random = seed, start = 0, end = 64;
		source_ranges ranges = { 0 };
		uint32_t expected[64] = { 0 };

		for (uint32_t depth = 0; start < end && depth < 8; depth++) {
			vec_push(&ranges, (struct source_range){ start, end, depth, depth });
			/* A folded twin, which loses. */
			vec_push(&ranges, (struct source_range){ start, end, depth + 100, depth });
			for (uint64_t at = start; at < end; at++)
				expected[at] = depth;
			start += random_below(&random, 5);
			end -= random_below(&random, 5);
		}
		source_flatten(&ranges);
		for (uint64_t at = 0; at < PGO_LENGTH(expected); at++)
			assert_int_equal(owner_at(&ranges, at), expected[at]);
		for (size_t i = 1; i < ranges.count; i++)
			assert_true(ranges.items[i - 1].end <= ranges.items[i].start);
		pgo_vec_deinit(&ranges);
	}
}

/* Version 4, with no standard opcodes. The first byte, the length, is left to the reader. */
static const char table[] = "?\0\0\0\4\0\x13\0\0\0"
			    "\1\1\1\0\x10\1"		    /* steps and bases */
			    "sub\0\0a.c\0\1\0\0\0"	    /* directories and files */
			    "\0\5\2\0\x10\0\0"		    /* address 0x1000 */
			    "\2"			    /* line 2, which covers nothing */
			    "\0\6\4\x81\x80\x80\x80\x0f\2"  /* line 3, with a discriminator */
			    "\x41\0\5\2\x09\x10\0\0\0\1\1"; /* a row at 0x1004; the end at 0x1009 */

static bool read_table(size_t size, struct pgo_names *paths, struct line_table *ret)
{
	struct line_sections sections = { exact_copy(table, size) };
	struct pgo_error err;

	((uint8_t *)sections.lines.data)[0] = (uint8_t)(size - 4);

	bool ok = line_table_read(&sections, 0, "/top", paths, ret, &err);

	free_copy(sections.lines);
	return ok;
}

TEST(a_line_table_keeps_all_32_bits_of_a_discriminator)
{
	struct pgo_names paths = { 0 };
	struct line_table lines;

	assert_true(read_table(sizeof(table) - 1, &paths, &lines));
	assert_int_equal(lines.rows.count, 2);
	assert_string_equal(lines.rows.items[0].position.file, "/top/sub/a.c");
	assert_int_equal(lines.rows.items[0].position.line, 3);
	assert_int_equal(lines.rows.items[0].position.discriminator, 0xf0000001);
	assert_int_equal(lines.rows.items[1].position.discriminator, 0);
	assert_int_equal(lines.rows.items[1].start, 0x1004);
	assert_int_equal(lines.sequences.items[0].end, 0x1009);
	line_table_deinit(&lines);
	pgo_names_deinit(&paths);
}

TEST(a_cut_line_table_is_refused_or_has_no_rows_yet)
{
	struct pgo_names paths = { 0 };
	struct line_table lines;

	for (size_t size = 4; size < sizeof(table) - 1; size++) {
		assert_true(!read_table(size, &paths, &lines) || !lines.rows.count);
		line_table_deinit(&lines);
	}
	pgo_names_deinit(&paths);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(flattening_gives_nested_code_to_the_deepest_range),
		cmocka_unit_test(a_line_table_keeps_all_32_bits_of_a_discriminator),
		cmocka_unit_test(a_cut_line_table_is_refused_or_has_no_rows_yet),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
