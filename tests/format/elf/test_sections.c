/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/dynamic.h"
#include "elf/gcc_functions.h"
#include "unit.h"

static struct pgo_object linked_file(const struct pgo_writer *image, struct pgo_section *sections,
				     uint32_t count)
{
	return (struct pgo_object){ pgo_writer_bytes(image),
				    { EM_X86_64, 8 },
				    ET_DYN,
				    .sections = sections,
				    .section_count = count };
}

TEST(the_dynamic_section_ends_at_its_first_null_entry)
{
	static const uint64_t entries[] = { DT_NEEDED, 1, DT_NULL, 0, DT_NEEDED, 3 };
	static const char strings[] = "\0a\0b";
	struct pgo_section sections[] = {
		{ "" },
		{ ".dynamic", SHT_DYNAMIC, .link = 2, .size = sizeof(entries) },
		{ ".dynstr", SHT_STRTAB, .offset = sizeof(entries), .size = sizeof(strings) },
	};
	struct pgo_writer image = { 0 };
	size_t position = 0;

	for (size_t i = 0; i < PGO_LENGTH(entries); i++)
		pgo_write_uint(&image, entries[i], sizeof(*entries));
	pgo_write_bytes(&image, strings, sizeof(strings));

	struct pgo_object obj = linked_file(&image, sections, PGO_LENGTH(sections));

	assert_string_equal(pgo_dynamic_next_string(&obj, DT_NEEDED, &position), "a");
	assert_null(pgo_dynamic_next_string(&obj, DT_NEEDED, &position));
	pgo_writer_deinit(&image);
}

TEST(every_caller_hears_of_damage_in_gccs_section)
{
	struct pgo_section sections[] = { { "" }, { PGO_GCC_SECTION, SHT_PROGBITS, .size = 1 } };
	struct pgo_writer image = { 0 };

	pgo_write_uint(&image, PGO_GCC_VERSION, 1);

	struct pgo_object obj = linked_file(&image, sections, PGO_LENGTH(sections));

	for (int caller = 0; caller < 2; caller++) {
		struct pgo_error err = { 0 };

		assert_false(pgo_gcc_functions_load(&obj, &err));
		assert_int_equal(err.fault, PGO_E_TRUNCATED);
		assert_non_null(strstr(err.message, PGO_GCC_SECTION));
	}
	pgo_arena_deinit(&obj.arena);
	pgo_writer_deinit(&image);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_dynamic_section_ends_at_its_first_null_entry),
		cmocka_unit_test(every_caller_hears_of_damage_in_gccs_section),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
