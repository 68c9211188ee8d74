/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/bitcode.h"
#include "unit.h"

/* Version 1, as it was first written. Every release must read these bytes: never regenerate them.
 */
static const uint8_t version_1[] = {
	0x50, 0x47, 0x4f, 0x55, 0x4e, 0x49, 0x54, 0x00, 0x32, 0xae, 0x3f, 0x99, 0x0a, 0x47, 0xc1,
	0x76, 0x01, 0x00, 0x00, 0x00, 0x20, 0x00, 0x00, 0x00, 0x04, 0x01, 0x00, 0x00, 0x00, 0x00,
	0x00, 0x00, 0x55, 0x4e, 0x49, 0x54, 0x00, 0x00, 0x00, 0x00, 0x15, 0x00, 0x00, 0x00, 0x00,
	0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x06, 0x00, 0x07, 0x00, 0x01, 0x01, 0x01, 0x01,
	0x01, 0x01, 0x00, 0x01, 0x01, 0x0c, 0x13, 0x08, 0x01, 0x50, 0x52, 0x4f, 0x46, 0x00, 0x00,
	0x00, 0x00, 0x24, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x12,
	0x00, 0x0a, 0x00, 0x01, 0x01, 0x01, 0x00, 0x00, 0x08, 0x03, 0x03, 0x01, 0x00, 0x02, 0x01,
	0x17, 0xef, 0xcd, 0xab, 0x89, 0x67, 0x45, 0x23, 0x01, 0x40, 0x4b, 0x4c, 0x00, 0x00, 0x10,
	0x0c, 0x55, 0x46, 0x55, 0x4e, 0x00, 0x00, 0x00, 0x00, 0x37, 0x00, 0x00, 0x00, 0x00, 0x00,
	0x00, 0x00, 0x03, 0x00, 0x00, 0x00, 0x0e, 0x00, 0x05, 0x00, 0x01, 0x01, 0x01, 0x08, 0x03,
	0x24, 0x01, 0x01, 0xe9, 0x03, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xe8, 0x03, 0x00, 0x29,
	0x03, 0x03, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x10, 0x2e, 0x04,
	0x10, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x53, 0x54, 0x52,
	0x53, 0x00, 0x00, 0x00, 0x00, 0x34, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x73,
	0x72, 0x63, 0x2f, 0x6d, 0x61, 0x69, 0x6e, 0x2e, 0x63, 0x00, 0x32, 0x32, 0x2e, 0x31, 0x2e,
	0x30, 0x00, 0x2d, 0x4f, 0x32, 0x00, 0x61, 0x70, 0x70, 0x2e, 0x70, 0x72, 0x6f, 0x66, 0x64,
	0x61, 0x74, 0x61, 0x00, 0x6d, 0x61, 0x69, 0x6e, 0x00, 0x73, 0x74, 0x65, 0x70, 0x00, 0x61,
	0x64, 0x64, 0x65, 0x64, 0x00,
};

static struct pgo_unit_function functions[] = {
	{ "main", PGO_OUTCOME_RAN, 0, { 1001, true }, 1000 },
	{ "step", PGO_OUTCOME_DISCARDED, PGO_UNIT_FUNCTION_LOCAL, { UINT64_MAX, true }, 1 << 20 },
	{ "added", PGO_OUTCOME_ABSENT, PGO_UNIT_FUNCTION_WEAK },
};

static const struct pgo_unit example = {
	.source = "src/main.c",
	.compiler = PGO_COMPILER_CLANG,
	.compiler_version = "22.1.0",
	.optimisation = "-O2",
	.flags = PGO_UNIT_COMPLETE,
	.map = PGO_UNIT_MAP_ASKED,
	.profile = { PGO_KIND_IR, PGO_STATE_READ, "app.profdata", .id = 0x0123456789abcdef,
		     .total = 5000000, .max_count = 1 << 20, .functions = 12 },
	.functions = { functions, PGO_LENGTH(functions) },
};

static void assert_example(const struct pgo_unit *unit)
{
	assert_string_equal(unit->source, example.source);
	assert_int_equal(unit->compiler, example.compiler);
	assert_string_equal(unit->compiler_version, example.compiler_version);
	assert_string_equal(unit->optimisation, example.optimisation);
	assert_int_equal(unit->flags, example.flags);
	assert_int_equal(unit->map, example.map);
	assert_null(unit->map_problem);
	assert_int_equal(unit->profile.kind, example.profile.kind);
	assert_int_equal(unit->profile.state, example.profile.state);
	assert_string_equal(unit->profile.path, example.profile.path);
	assert_int_equal(unit->profile.id, example.profile.id);
	assert_int_equal(unit->profile.total, example.profile.total);
	assert_int_equal(unit->profile.max_count, example.profile.max_count);
	assert_int_equal(unit->profile.functions, example.profile.functions);
	assert_int_equal(unit->functions.count, PGO_LENGTH(functions));
	for (size_t i = 0; i < PGO_LENGTH(functions); i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		assert_string_equal(function->name, functions[i].name);
		assert_int_equal(function->outcome, functions[i].outcome);
		assert_int_equal(function->flags, functions[i].flags);
		assert_int_equal(function->weight.known, functions[i].weight.known);
		assert_int_equal(function->weight.value, functions[i].weight.value);
		assert_int_equal(function->max_count, functions[i].max_count);
	}
}

TEST(version_1_and_todays_records_open_whole_when_joined)
{
	struct pgo_writer section = { 0 };
	struct pgo_units units = { 0 };
	struct pgo_error err;

	assert_true(pgo_unit_encode(&example, &section, &err));
	pgo_write_uint(&section, 0, 3);
	pgo_write_bytes(&section, version_1, sizeof(version_1));
	assert_true(pgo_units_decode(pgo_writer_bytes(&section), &units, &err));
	pgo_writer_deinit(&section);
	assert_int_equal(units.count, 2);
	assert_example(&units.items[0]);
	assert_example(&units.items[1]);
	pgo_units_deinit(&units);
}

TEST(every_cut_and_every_changed_byte_is_refused)
{
	struct pgo_units units = { 0 };
	struct pgo_error err;

	for (size_t at = 0; at < sizeof(version_1); at++) {
		struct pgo_bytes cut = exact_copy(version_1, at);
		struct pgo_bytes changed = exact_copy(version_1, sizeof(version_1));

		((uint8_t *)changed.data)[at] ^= 1;
		assert_int_equal(pgo_units_decode(cut, &units, &err), at == 0);
		assert_false(pgo_units_decode(changed, &units, &err));
		assert_int_equal(units.count, 0);
		free_copy(cut);
		free_copy(changed);
	}
	pgo_units_deinit(&units);
}

TEST(a_newer_record_is_called_so_and_the_one_before_it_is_kept)
{
	struct pgo_writer section = { 0 };
	struct pgo_units units = { 0 };
	struct pgo_error err;

	pgo_write_bytes(&section, version_1, sizeof(version_1));
	pgo_write_bytes(&section, version_1, sizeof(version_1));
	pgo_patch_uint(&section, sizeof(version_1) + PGO_HEADER_VERSION, 2, 4);
	assert_false(pgo_units_decode(pgo_writer_bytes(&section), &units, &err));
	assert_int_equal(err.fault, PGO_E_VERSION);
	assert_int_equal(units.count, 1);
	pgo_units_deinit(&units);
	pgo_writer_deinit(&section);
}

TEST(a_record_is_found_in_bitcode_and_a_cut_block_is_refused)
{
	struct pgo_bytes record = { version_1, sizeof(version_1) };
	struct pgo_writer bitcode = { 0 };
	struct pgo_units units = { 0 };
	struct pgo_error err;

	pgo_write_bytes(&bitcode, PGO_BITCODE_MAGIC, strlen(PGO_BITCODE_MAGIC));
	assert_true(pgo_bitcode_write_unit(&bitcode, record, &err));
	assert_true(pgo_bitcode_units(pgo_writer_bytes(&bitcode), &units, &err));
	assert_int_equal(units.count, 1);
	assert_example(&units.items[0]);
	bitcode.bytes.count--;
	assert_false(pgo_bitcode_units(pgo_writer_bytes(&bitcode), &units, &err));
	assert_int_equal(err.fault, PGO_E_TRUNCATED);
	pgo_units_deinit(&units);
	pgo_writer_deinit(&bitcode);
}

TEST(functions_that_share_one_long_name_are_refused)
{
	static struct pgo_unit_function many[1000];
	static char name[10000];
	struct pgo_unit unit = { .functions = { many, PGO_LENGTH(many) } };
	struct pgo_writer section = { 0 };
	struct pgo_units units = { 0 };
	struct pgo_error err;

	memset(name, 'f', sizeof(name) - 1);
	for (size_t i = 0; i < PGO_LENGTH(many); i++)
		many[i].name = name;
	assert_true(pgo_unit_encode(&unit, &section, &err));
	assert_false(pgo_units_decode(pgo_writer_bytes(&section), &units, &err));
	assert_int_equal(err.fault, PGO_E_LIMIT);
	pgo_units_deinit(&units);
	pgo_writer_deinit(&section);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(version_1_and_todays_records_open_whole_when_joined),
		cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
		cmocka_unit_test(a_newer_record_is_called_so_and_the_one_before_it_is_kept),
		cmocka_unit_test(a_record_is_found_in_bitcode_and_a_cut_block_is_refused),
		cmocka_unit_test(functions_that_share_one_long_name_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
