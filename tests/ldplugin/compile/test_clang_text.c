/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The less usual forms of clang's messages, IR and mangled names. */
#include "compile/clang_messages.h"
#include "compile/definitions.h"
#include "producers/clang_names.h"
#include "unit.h"

static void assert_filtered(struct clang_messages *messages, const char *text, const char *shown)
{
	struct capture capture;

	assert_int_equal(
		clang_messages_filter(messages, text, strlen(text), capture_begin(&capture)),
		strlen(text));
	assert_captured(&capture, shown);
}

TEST(lines_that_only_look_like_ours_reach_the_user)
{
	static const char text[] = "Funcname=f\n"
				   "Funcname=f, Hash=x\n"
				   "Funcname=f, Hash=1 elsewhere\n"
				   "------- Dumping inliner stats for [a.c\n"
				   "...and so on\n"
				   "\033[1\n"
				   "3 errors generated.\n"
				   "42\n";
	struct clang_messages messages = { true, true, true, .hidden_warnings = 1 };

	assert_filtered(&messages, text, text);
	assert_int_equal(messages.functions.count + messages.headers.list.count, 0);
}

TEST(a_hidden_warning_may_be_wrapped)
{
	struct clang_messages messages = { .hides[CLANG_MISSING] = true };

	assert_filtered(&messages,
			"warning: profile data may be incomplete: of 2 functions, 1\n"
			"      has no data\n"
			"a.c:1:1: warning: odd\n"
			"2 warnings generated.\n",
			"a.c:1:1: warning: odd\n1 warning generated.\n");
	assert_true(messages.warned[CLANG_MISSING]);
}

TEST(headers_are_unescaped_and_found_from_clangs_directory)
{
	struct clang_messages messages = { .lists_headers = true, .directory = "d" };

	assert_filtered(&messages, ". a\\\"b.h\n.. /c\\\n", "");
	assert_string_equal(pgo_names_text(&messages.headers, 0), "d/a\"b.h");
	assert_string_equal(pgo_names_text(&messages.headers, 1), "/c\\");
	clang_messages_deinit(&messages);
}

TEST(definitions_in_ir)
{
	static const char text[] = "define private void @\"a\\22b\\x\\2x\"() !prof !1 {\n"
				   "; Function Attrs: skipprofile\n"
				   "define void @skipped() {\n"
				   "; Function Attrs: naked\n"
				   "define weak void @bare() {\n"
				   "define internal void @bare() {\n"
				   "define void\n"
				   "define void @\n"
				   "define void @\"cut\\2";
	static const struct {
		const char *name;
		unsigned flags;
	} expected[] = {
		{ "a\"b\\x\\2x", DEFINITION_LOCAL | DEFINITION_HAS_COUNTS },
		{ "skipped", DEFINITION_NO_COUNTERS },
		{ "bare", DEFINITION_WEAK | DEFINITION_NO_COUNTERS },
		{ "cut\\2", 0 },
	};
	struct pgo_bytes copy = exact_copy(text, strlen(text));
	struct definitions definitions = { 0 };
	struct pgo_error err;

	assert_true(definitions_read_ir(&definitions, copy, &err));
	for (size_t i = 0; i < PGO_LENGTH(expected); i++)
		assert_int_equal(*definitions_find(&definitions, expected[i].name),
				 expected[i].flags);
	definitions_deinit(&definitions);
	free_copy(copy);
}

TEST(what_a_mangled_name_tells)
{
	static const struct {
		const char *symbol;
		bool special, library, is_template;
	} cases[] = {
		{ "main" },
		{ "_Z5Indexv" },
		{ "_Z1fIiEvv", .is_template = true },
		{ "_ZN1AC2Ev", true },
		{ "_ZN1AD0Ev", true },
		{ "_ZN1AaSERKS_", true },
		{ "_ZN1AC2B3tagEv", true },
		{ "_ZN1AB3tagC1Ev", true },
		{ "_ZN1BCI21AEi", true, .is_template = true },
		{ "_ZN1BCI11AEi", true, .is_template = true },
		{ "_ZN1AIiEC1Ev", true, .is_template = true },
		{ "_ZZ1fvEN1AD2Ev", true },
		{ "_ZN1AL3C2EEv" },
		{ "_ZN1AplERKS_" },
		{ "_ZN1AC2" },
		{ "_ZNS", .library = true },
		{ "_ZNSt6vectorIiE5clearEv", .library = true, .is_template = true },
		{ "_ZN9__gnu_cxx1fEv", .library = true },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		const char *symbol = cases[i].symbol;

		assert_int_equal(pgo_clang_is_special_member(symbol), cases[i].special);
		assert_int_equal(pgo_clang_is_library_function(symbol), cases[i].library);
		assert_int_equal(pgo_clang_names_template(symbol), cases[i].is_template);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lines_that_only_look_like_ours_reach_the_user),
		cmocka_unit_test(a_hidden_warning_may_be_wrapped),
		cmocka_unit_test(headers_are_unescaped_and_found_from_clangs_directory),
		cmocka_unit_test(definitions_in_ir),
		cmocka_unit_test(what_a_mangled_name_tells),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
