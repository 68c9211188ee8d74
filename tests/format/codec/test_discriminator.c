/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/discriminator.h"
#include "unit.h"

static void assert_described(uint32_t value, enum pgo_discriminator_encoding encoding,
			     const char *expected)
{
	struct pgo_discriminator_text buffer;

	assert_string_equal(pgo_discriminator_describe(value, encoding, &buffer), expected);
}

TEST(plain_components_take_1_7_or_14_bits)
{
	assert_described(0, PGO_ENCODING_PLAIN, "base 0");
	assert_described(2, PGO_ENCODING_PLAIN, "base 1");
	assert_described(0x11, PGO_ENCODING_PLAIN, "duplication factor 4");
	assert_described(0xc0, PGO_ENCODING_PLAIN, "base 32");
	assert_described(0x3ffe | 8 << 14 | 10 << 21, PGO_ENCODING_PLAIN,
			 "base 4095, duplication factor 4, copy 5");
}

TEST(only_the_shortest_form_is_plain)
{
	const uint32_t plain[] = { 0, 2, 0x11, 0xc0, 0x202, 0xb };
	const uint32_t foreign[] = { 1, 3, 7, 0x42, 0x100, 0x1b20006f };

	for (size_t i = 0; i < PGO_LENGTH(plain); i++) {
		assert_true(pgo_discriminator_is_plain(plain[i]));
		assert_false(pgo_discriminator_is_plain(foreign[i]));
	}
}

TEST(probes_are_recognised_before_plain_values)
{
	struct pgo_probe_discriminator probe;

	assert_described(0x1b20006f, PGO_ENCODING_PROBE, "direct call probe 13");
	assert_described(0x1b22006f, PGO_ENCODING_PLAIN, "direct call probe 13, base 2");
	assert_described(0x0597ffff, PGO_ENCODING_PROBE, "indirect call probe 65535, percent 50");
	assert_described(2, PGO_ENCODING_PROBE, "base 1");
	assert_false(pgo_discriminator_decode_probe(7, &probe));
}

TEST(flow_sensitive_fields_make_up_the_value)
{
	uint64_t seed = 1;

	assert_described(0x0c008103, PGO_ENCODING_FS, "base 3, pass1 1, pass2 2, last 3");
	for (int i = 0; i < 1000; i++) {
		uint32_t value = (uint32_t)random_next(&seed), seen = 0, shift = 0;

		for (enum pgo_fs_pass pass = PGO_FS_BASE; pass < PGO_FS_PASS_COUNT; pass++) {
			seen |= pgo_fs_field(value, pass) << shift;
			shift += pgo_fs_field_width(pass);
			assert_int_equal(seen, value & pgo_fs_visible_bits(pass));
		}
		assert_int_equal(seen, value);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_components_take_1_7_or_14_bits),
		cmocka_unit_test(only_the_shortest_form_is_plain),
		cmocka_unit_test(probes_are_recognised_before_plain_values),
		cmocka_unit_test(flow_sensitive_fields_make_up_the_value),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
