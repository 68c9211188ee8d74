/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What this host's GCC does not write. Real files are tested through pgodump. */
#include "profile/gcda.h"
#include "unit.h"

/* clang-format off */
static const uint32_t words[] = {
	0x67636461, 0x4236322a, 1, 2,			/* "gcda", GCC 16.2 */
	0xa1000000, 8, 3, 70,				/* the summary */
	0x01000000, 12, 200, 0, 0,			/* a function, */
	0x01a10000, 16, 5, 1, 7, 0,			/* its arcs, */
	0x01af0000, 8, 99, 0,				/* and its time profile */
	0x01000000, 0,					/* one that was not linked */
	0x01000000, 12, 100, 0, 0, 0x01a10000, -24U,	/* one that never ran */
	0
};
/* clang-format on */

static struct pgo_writer write_file(bool big_endian)
{
	struct pgo_writer w = { .big_endian = big_endian };

	for (size_t i = 0; i < PGO_LENGTH(words); i++)
		pgo_write_uint(&w, words[i], 4);
	return w;
}

TEST(both_byte_orders_give_the_same)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct pgo_writer w = write_file(big_endian);
		struct pgo_gcda gcda;
		struct pgo_error err;

		assert_true(pgo_gcda_init(&gcda, pgo_writer_bytes(&w), &err));
		assert_int_equal(gcda.gcc_major, 16);
		assert_int_equal(gcda.runs, 3);
		assert_int_equal(gcda.total, (1ULL << 32) + 12);
		assert_int_equal(gcda.functions.count, 2);
		assert_int_equal(gcda.functions.items[0].max_count, (1ULL << 32) + 5);
		assert_int_equal(gcda.functions.items[1].ident, 100);
		assert_int_equal(gcda.functions.items[1].counters, 3);
		pgo_gcda_deinit(&gcda);
		pgo_writer_deinit(&w);
	}
}

TEST(every_cut_is_refused)
{
	struct pgo_writer w = write_file(false);
	struct pgo_gcda gcda;
	struct pgo_error err;

	for (size_t size = 0; size < w.bytes.count; size++) {
		struct pgo_bytes copy = exact_copy(w.bytes.items, size);

		assert_false(pgo_gcda_init(&gcda, copy, &err));
		free_copy(copy);
	}
	pgo_writer_deinit(&w);
}

static void assert_damage(size_t word, uint32_t value, const char *message)
{
	struct pgo_writer w = write_file(false);
	struct pgo_gcda gcda;
	struct pgo_error err;

	pgo_patch_uint(&w, 4 * word, value, 4);
	assert_false(pgo_gcda_init(&gcda, pgo_writer_bytes(&w), &err));
	assert_non_null(strstr(err.message, message));
	pgo_writer_deinit(&w);
}

TEST(damage_is_reported_with_its_cause)
{
	assert_damage(1, 2, "is not that of a profile from GCC's -fprofile-generate");
	assert_damage(1, 0x4231342a, "is in the format of GCC 11");
	assert_damage(9, 8, "control-flow checksum");
	assert_damage(14, 12, "12 is not a multiple of 8");
	assert_damage(19, 0x01a10000, "belong to no function");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_byte_orders_give_the_same),
		cmocka_unit_test(every_cut_is_refused),
		cmocka_unit_test(damage_is_reported_with_its_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
