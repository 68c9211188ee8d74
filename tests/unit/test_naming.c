/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/naming.h"
#include "rules/rust.h"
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

TEST(only_the_toolchains_own_files_are_runtimes)
{
	assert_true(merge_is_runtime_file("/usr/lib/Scrt1.o") && merge_is_runtime_file("crtn.o"));
	assert_false(merge_is_runtime_file("rsa_crt1.o"));
}

TEST(rusts_library_is_known_in_both_manglings)
{
	static const char *const library[] = {
		"_RNvNtCsgEmfK2I1SDS_4core9panicking5panic",
		"_RNvCs1a_7___rustc17rust_begin_unwind",
		"_ZN3std2io5stdio6_print17h0123456789abcdefE",
		"_ZN42_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE",
		"rust_eh_personality",
	};
	static const char *const others[] = {
		"_RNvCs1a_5cores4main",
		"_RNvC3app4main",
		"_ZN3app4main17h0123456789abcdefE",
		"_ZN4core4initEv",
		"_ZN12_$LT$app..T$GT$1f17h0123456789abcdefE",
		"rust_proof",
	};

	for (size_t i = 0; i < PGO_LENGTH(library); i++)
		assert_true(pgo_is_rust_library_symbol(library[i]));
	for (size_t i = 0; i < PGO_LENGTH(others); i++)
		assert_false(pgo_is_rust_library_symbol(others[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stored_names_hold_no_directory_and_nothing_random),
		cmocka_unit_test(only_the_toolchains_own_files_are_runtimes),
		cmocka_unit_test(rusts_library_is_known_in_both_manglings),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
