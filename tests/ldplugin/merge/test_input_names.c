/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/input_names.h"
#include "toolchain/runtimes.h"
#include "unit.h"

TEST(stored_names_hold_no_directory_and_nothing_random)
{
	static const struct {
		const char *path, *source, *directory;
		bool generated;
		const char *name;
	} cases[] = {
		{ "/src/sub/a.o", NULL, "/src", false, "sub/a.o" },
		{ "/srcs/sub/a.o", NULL, "/src", false, "a.o" },
		{ "/sub/a.o", NULL, NULL, false, "a.o" },
		{ "././sub/a.o", NULL, "/", false, "sub/a.o" },
		{ "deps/rustcAb12Cd/symbols.o", NULL, "/src", false, "symbols.o" },
		{ "/tmp/a-0f3c9e.o", "src/a.c", "/src", false, "a.c" },
		{ "/tmp/ccAb12Cd.o", NULL, "/src", false, "(temporary)" },
		{ "scratch/a-0f3c9e.o", "a.c", "/src", false, "a.c" },
		{ "kept/a-0f3c9e.o", "a.c", "/src", false, "kept/a-0f3c9e.o" },
		{ "/tmp/lto.o1", "src/a.c", "/src", true, "LTO(a.c)" },
		{ "/tmp/lto.o", "ld-temp.o", "/src", true, "LTO" },
		{ "/tmp/lto.o", "<artificial>", "/src", true, "LTO" },
		{ "/tmp/lto.o", "a-0f3c9e.o", "/src", true, "LTO" },
		{ "/tmp/lto.o", NULL, "/src", true, "LTO" },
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
	pgo_arena_deinit(&arena);
}

TEST(only_the_toolchains_own_files_are_runtimes)
{
	assert_true(toolchain_is_runtime_file("/usr/lib/Scrt1.o") &&
		    toolchain_is_runtime_file("crtn.o"));
	assert_false(toolchain_is_runtime_file("rsa_crt1.o"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stored_names_hold_no_directory_and_nothing_random),
		cmocka_unit_test(only_the_toolchains_own_files_are_runtimes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
