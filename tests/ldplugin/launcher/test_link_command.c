/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What pgometa-link makes of a command line, and what it runs instead. */
#include "launcher/rewrite.h"
#include "unit.h"

struct parsed {
	struct pgo_arena arena;
	word_list words;
	struct link_command command;
};

static void split(struct parsed *p, const char *line)
{
	*p = (struct parsed){ 0 };
	assert_true(words_split((struct pgo_bytes){ (const uint8_t *)line, strlen(line) },
				&p->arena, &p->words));
}

static void parse(struct parsed *p, const char *line)
{
	struct pgo_error err;

	split(p, line);
	assert_true(command_parse(p->words.items, p->words.count, false, &p->command, &err));
}

static void discard(struct parsed *p)
{
	command_free(&p->command);
	pgo_vec_deinit(&p->words);
	pgo_arena_deinit(&p->arena);
}

TEST(words_are_split_and_quoted_as_linkers_do)
{
	struct capture capture;
	struct pgo_out *out = capture_begin(&capture);
	struct parsed p;

	split(&p, "\xef\xbb\xbf"
		  "a\t'b \"c'\r\n\"\" d\\ \\\\e \x01 f\\");
	for (size_t i = 0; i < p.words.count; i++)
		words_write(out, p.words.items[i]);
	assert_captured(&capture, "\"a\"\n\"b \\\"c\"\n\"\"\n\"d \\\\e\"\n\"\x01\"\n\"f\\\\\"\n");
	discard(&p);
}

TEST(links_and_their_outputs_are_recognised)
{
	/* A command that does not link has no output. */
	static const char *const cases[][2] = {
		{ "mold -run cc a.o -o x", "x" },
		{ "mold --run make -j2", NULL },
		{ "env -u cc nice time mystery -o cc a.o", "cc" },
		{ "env ld", NULL },
		{ "mystery a.o", NULL },
		{ "mystery -o x notes.txt", NULL },
		{ "mystery -o x libz.so.1", "x" },
		{ "mystery -melf_i386 -E a.o -o x", "x" },
		{ "mystery -melf_i386 -Wl,-s -E a.o -o x", NULL },
		{ "mystery --gc-sections -Xlinker -s -E a.o -o x", NULL },
		{ "cc a.o -Xlinker", "a.out" },
		{ "cc a.o -Wl,,-o,,x,", "x" },
		{ "cc a.o -Wl,-Map -o x", "x" },
		{ "cc a.o -o x -Wl,-orphan-handling=place", "x" },
		{ "cc a.o -o", "" },
		{ "cc -object -x c - --output=x", "x" },
		{ "cc -xnone -lm --outputs", "a.out" },
		{ "cc @/ @/no/such/file", "a.out" },
		{ "ld -lm -o x", "x" },
		{ "ld --relocatable a.o", "a.out" },
		{ "ld.lld --thinlto-index-only a.o", NULL },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct parsed p;

		parse(&p, cases[i][0]);
		assert_int_equal(p.command.links, cases[i][1] != NULL);
		if (cases[i][1])
			assert_string_equal(p.command.output, cases[i][1]);
		discard(&p);
	}
}

TEST(llvm_is_expected_to_generate_code_only_where_it_can)
{
	static const struct {
		const char *line;
		bool expected;
	} cases[] = {
		{ "clang -flto a.o", true },
		{ "clang -flto -fno-lto a.o", false },
		{ "gcc -flto=auto a.o", false },
		{ "cc -flto=thin a.o", true },
		{ "cc -flto=full a.o", true },
		{ "cc --ld-path=/opt/ld.lld a.o", true },
		{ "cc -wrapper gdb a.o", false },
		{ "ld -plugin liblto_plugin.so -plugin-opt=-pass-through=-lc a.o", false },
		{ "ld -plugin /opt/LLVMgold.so a.o", true },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct parsed p;

		parse(&p, cases[i].line);
		assert_int_equal(p.command.llvm_lto, cases[i].expected);
		discard(&p);
	}
}

TEST(additions_go_where_they_take_effect)
{
	static const char *const cases[][2] = {
		{ "clang a.o -- -b.o", "clang a.o -Xlinker -Map=M -- -b.o " },
		{ "lld -flavor gnu a.o", "lld -flavor gnu a.o -Map=M " },
		{ "ld -plugin LLVMgold.so -plugin other.so -M a.o",
		  "ld -plugin LLVMgold.so -plugin other.so a.o -Map=M " },
		{ "ld --pgometa-verbose", "ld " },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct capture capture;
		struct pgo_out *out = capture_begin(&capture);
		word_list words = { 0 };
		struct pgo_error err;
		struct parsed p;

		parse(&p, cases[i][0]);
		assert_true(rewrite_command(&p.command, &(struct additions){ "M" }, &words, &err));
		for (size_t w = 0; words.items[w]; w++)
			pgo_out_printf(out, "%s ", words.items[w]);
		assert_captured(&capture, cases[i][1]);
		pgo_vec_deinit(&words);
		discard(&p);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(words_are_split_and_quoted_as_linkers_do),
		cmocka_unit_test(links_and_their_outputs_are_recognised),
		cmocka_unit_test(llvm_is_expected_to_generate_code_only_where_it_can),
		cmocka_unit_test(additions_go_where_they_take_effect),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
