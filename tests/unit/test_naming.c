/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/naming.h"
#include "unit.h"

TEST(stored_names_hold_no_directory_and_nothing_random)
{
	static const struct {
		const char *path, *source, *directory;
		bool generated;
		const char *name;
	} cases[] = {
		{ "/work/sub/a.o", NULL, "/work", false, "sub/a.o" },
		{ "/workshop/sub/a.o", NULL, "/work", false, "a.o" },
		{ "/sub/a.o", NULL, NULL, false, "a.o" },
		{ "././sub/a.o", NULL, "/", false, "sub/a.o" },
		{ "deps/rustcAb12Cd/symbols.o", NULL, "/work", false, "symbols.o" },
		{ "/tmp/a-0f3c9e.o", "src/a.c", "/work", false, "a.c" },
		{ "/tmp/ccAb12Cd.o", NULL, "/work", false, "(temporary)" },
		{ "scratch/a-0f3c9e.o", "a.c", "/work", false, "a.c" },
		{ "kept/a-0f3c9e.o", "a.c", "/work", false, "kept/a-0f3c9e.o" },
		{ "/tmp/lto.o1", "src/a.c", "/work", true, "LTO(a.c)" },
		{ "/tmp/lto.o", "ld-temp.o", "/work", true, "LTO" },
		{ "/tmp/lto.o", "<artificial>", "/work", true, "LTO" },
		{ "/tmp/lto.o", "a-0f3c9e.o", "/work", true, "LTO" },
		{ "/tmp/lto.o", NULL, "/work", true, "LTO" },
	};
	struct pgo_arena arena = { 0 };

	assert_int_equal(setenv("TMPDIR", "scratch", true), 0);
	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct merge_input input = { .path = cases[i].path,
					     .generated = cases[i].generated,
					     .source_file = cases[i].source };

		assert_string_equal(merge_stored_name(&input, cases[i].directory, &arena),
				    cases[i].name);
	}
	pgo_arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stored_names_hold_no_directory_and_nothing_random),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
