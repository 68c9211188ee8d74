/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Forms of GCC's text that the installed release does not write, and text that it never would. */
#include "compile/gcc_comments.h"
#include "compile/gcc_filter.h"
#include "unit.h"

static struct gcc_text text_of(const char *string)
{
	return (struct gcc_text){ string, string + strlen(string) };
}

TEST(later_releases_add_a_frequency)
{
	struct gcc_text list = text_of(" 5 [12.5% (guessed)]  count:7 (adjusted, freq 0.1250) "
				       "(FALLTHRU,NEW_FLAG) a b.c:1:2 EXIT [never]  count:9 "
				       "(estimated locally, globally 0 auto FDO, freq 1.0000)");
	struct gcc_edge edge = { 0 };

	assert_int_equal(gcc_comment_next_edge(&list, &edge), PGO_STEP_ITEM);
	assert_int_equal(edge.block, 5);
	assert_int_equal(edge.per_mille, 125);
	assert_int_equal(edge.count.value, 7);
	assert_int_equal(edge.count.quality, PGO_GCC_ADJUSTED);
	assert_int_equal(edge.flags, GCC_EDGE_FALLS_THROUGH);
	assert_int_equal(gcc_comment_next_edge(&list, &edge), PGO_STEP_ITEM);
	assert_int_equal(edge.block, GCC_EXIT_BLOCK);
	assert_int_equal(edge.count.quality, PGO_GCC_UNSAMPLED);
	assert_int_equal(gcc_comment_next_edge(&list, &edge), PGO_STEP_END);
}

TEST(only_symbols_are_callees)
{
	static const struct {
		const char *line, *callee;
		bool intel, indirect;
	} calls[] = {
		{ "call\tf@PLT", "f" },
		{ "call\trax", "rax" },
		{ "call\t*f@GOTPCREL(%rip)", "f" },
		{ "call\t*table(,%rax,8)", "", false, true },
		{ "notrack call\t*%rax", "", false, true },
		{ "call\t.L5", "" },
		{ "call\tf+4", "" },
		{ "call\t\"rax\"@PLT", "\"rax\"", true },
		{ "call\t[QWORD PTR \"f\"@GOTPCREL[rip]]", "\"f\"", true },
		{ "call\tr11", "", true, true },
		{ "call\t[DWORD PTR [eax]]", "", true, true },
		{ "call\teax", "", true, true },
		{ "call\tr32", "r32", true },
		{ "call\tr8b2", "r8b2", true },
		{ "call\tf$\xc3\xa9.part.0", "f$\xc3\xa9.part.0" },
		{ "call\t1f", "" },
		{ "call\t$1", "" },
		{ "call\tr1", "r1", true },
		{ "call\t[QWORD PTR [rax]]", "", true, true },
	};
	const struct gcc_target *x86 = gcc_target_named("i686-linux-gnu");

	for (size_t i = 0; i < PGO_LENGTH(calls); i++) {
		struct gcc_instruction call = x86->decode(text_of(calls[i].line), calls[i].intel);

		assert_int_equal(call.transfer, GCC_TRANSFER_CALL);
		assert_int_equal(call.indirect, calls[i].indirect);
		assert_true(gcc_text_equals(call.symbol, text_of(calls[i].callee)));
	}
}

#define START "\t.text\n\t.type\tf, @function\nf:\n# BLOCK 2 seq:0\n"
#define END "\tret\n\t.size\tf, .-f\n"

TEST(strange_text_is_refused_with_its_line)
{
	static const char *const cases[][2] = {
		{ "# BLOCK 2 seq:0\n", "line 1 of the assembly: a function has no symbol" },
		{ "# BLOCK 3 seq:1\n", "outside any function" },
		{ "# SUCC: 3\n", "belongs to no block" },
		{ START "# BLOCK 3, count:1 (novel) seq:1\n", "line 5 of the assembly: a BLOCK" },
		{ START "# SUCC: 3 [half]\n", "a list of edges has an unknown form" },
		{ START "# SUCC: 3 [101.0%]\n", "a list of edges has an unknown form" },
		{ START "# SUCC: 3 [1.25%]\n", "a list of edges has an unknown form" },
		{ START "# SUCC: 4294967298\n", "a list of edges has an unknown form" },
		{ START "# SUCC: 3\n" END, "there is no block 3" },
		{ START "# BLOCK 2 seq:1\n" END, "block 2 occurs twice" },
		{ START "\t.data\n# BLOCK 3 seq:1\n", "in another section than its symbol" },
		{ START "\t.previous\n" END, "ends in another section" },
		{ START "\tret\n", "has no .size" },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		char buffer[PGO_OUT_MIN_BUFFER];
		struct pgo_writer w = { 0 };
		struct pgo_out out =
			pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_writer, &w);
		struct pgo_error err;

		assert_false(gcc_filter(text_of(cases[i][0]), gcc_target_named("x86_64-linux-gnu"),
					&(struct pgo_unit){ 0 }, &out, &err));
		assert_non_null(strstr(err.message, cases[i][1]));
		pgo_writer_deinit(&w);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(later_releases_add_a_frequency),
		cmocka_unit_test(only_symbols_are_callees),
		cmocka_unit_test(strange_text_is_refused_with_its_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
