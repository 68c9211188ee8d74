/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What pgometa-link makes of a linker's command, and what it runs instead. */
#include "launcher/bitcode_scan.h"
#include "launcher/gold_errors.h"
#include "launcher/outputs.h"
#include "unit.h"

struct parsed {
	struct pgo_arena arena;
	word_list words;
	struct linker_command command;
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
	assert_true(pgo_vec_push(&p->words, NULL));
	assert_true(linker_command_read(p->words.items[0], linker_family_named(p->words.items[0]),
					p->words.items, &p->command, &err));
}

static void discard(struct parsed *p)
{
	linker_command_deinit(&p->command);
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

TEST(linkers_are_known_by_name)
{
	static const struct {
		const char *name;
		enum linker_family family;
	} cases[] = {
		{ "/usr/bin/ld", FAMILY_BFD },
		{ "aarch64-linux-gnu-ld.bfd", FAMILY_BFD },
		{ "x86_64-linux-gnu-gold", FAMILY_GOLD },
		{ "ld.lld-22", FAMILY_LLD },
		{ "rust-lld", FAMILY_LLD },
		{ "mold-2.40", FAMILY_MOLD },
		{ "ld.so", FAMILY_NONE },
		{ "ldd", FAMILY_NONE },
		{ "lld-link", FAMILY_NONE },
		{ "ld/-", FAMILY_NONE },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++)
		assert_int_equal(linker_family_named(cases[i].name), cases[i].family);
}

TEST(every_possible_output_is_a_candidate)
{
	static const char *const cases[][2] = {
		{ "ld a.o", "a.out " },
		{ "ld -ox a.o", "a.out x " },
		{ "ld -oy --output=x", "x " },
		{ "ld -o -o a.o", "-o " },
		{ "ld.lld -o x -mllvm -optimize-hot-cold-new", "x ptimize-hot-cold-new " },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct capture capture;
		struct pgo_out *out = capture_begin(&capture);
		output_candidates outputs = { 0 };
		struct parsed p;

		parse(&p, cases[i][0]);
		assert_true(outputs_find(&p.command.arguments, &outputs));
		for (size_t k = 0; k < outputs.count; k++)
			pgo_out_printf(out, "%s ", outputs.items[k].path);
		assert_captured(&capture, cases[i][1]);
		assert_null(outputs_written(&outputs));
		pgo_vec_deinit(&outputs);
		discard(&p);
	}
}

TEST(additions_go_where_they_take_effect)
{
	static const char *const cases[][2] = {
		{ "lld -flavor gnu a.o", "lld -flavor gnu FIRST a.o LAST " },
		{ "ld -plugin a.so -plugin=b.so", "ld FIRST -plugin OURS -plugin=b.so LAST " },
		{ "mold -plugin a.so --plugin=b.so",
		  "mold FIRST -plugin a.so --plugin=OURS LAST " },
		{ "ld --pgometa-verbose -plugin x/pgometa-ld.so -plugin-opt O2", "ld FIRST LAST " },
		{ "ld.lld -plugin=pgometa-ld.so -plugin-opt=verbose -plugin-opt=O2",
		  "ld.lld FIRST -plugin-opt=O2 LAST " },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct linker_changes changes = { { (const char *[]){ "FIRST" }, 1 },
						  { (const char *[]){ "LAST" }, 1 } };
		struct capture capture;
		struct pgo_out *out = capture_begin(&capture);
		word_list words = { 0 };
		struct pgo_error err;
		struct parsed p;
		int response_file;

		parse(&p, cases[i][0]);
		changes.lto_plugin = p.command.lto_plugin ? "OURS" : NULL;
		assert_true(
			linker_command_write(&p.command, &changes, &words, &response_file, &err));
		for (size_t w = 0; words.items[w]; w++)
			pgo_out_printf(out, "%s ", words.items[w]);
		assert_captured(&capture, cases[i][1]);
		pgo_vec_deinit(&words);
		discard(&p);
	}
}

TEST(a_library_that_is_not_there_holds_no_bitcode)
{
	static const char *const cases[] = { "ld.lld -plugin-opt=O2 -L /none -l a -l",
					     "ld.lld -plugin-opt=thinlto -l:a.bc -L" };

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct parsed p;

		parse(&p, cases[i]);
		assert_false(bitcode_scan(&p.command, true).found);
		discard(&p);
	}
}

#define DEAD_RECORD                                                                           \
	"a.o(.llvm_bb_addr_map+0x3): error: relocation refers to global symbol \"f\", which " \
	"is defined in a discarded section\n  section group signature: \"f\"\n"

TEST(only_golds_errors_for_dead_records_are_removed)
{
	static const struct {
		const char *command, *other;
		bool succeeds;
	} cases[] = {
		{ "gold", "", true },
		{ "gold", "gold: warning: odd\n", true },
		{ "gold --fatal-warnings", "gold: warning: odd\n", false },
		{ "gold", "a.o:a.c:function f: error: undefined reference to 'g'", false },
		{ "gold", "a.c:3: error: undefined reference to 'g'\n", false },
		{ "gold", "3: error: odd\n", false },
		{ "gold", "a.o(.llvm_bb_addr_map+0x3): error: relocation overflow\n", false },
		{ "gold --fatal-warnings", "lto1: warning: odd\nlto-wrapper: warning: odd\n",
		  true },
		{ "gold", "a.c:1:2: warning: odd\n    1 | f(\"a: error: \");\n", true },
		{ "gold --noinhibit-exec", "gold: error: odd\n", true },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct pgo_writer messages = { 0 };
		struct parsed p;

		parse(&p, cases[i].command);
		pgo_write_bytes(&messages, DEAD_RECORD, strlen(DEAD_RECORD));
		pgo_write_bytes(&messages, cases[i].other, strlen(cases[i].other));
		assert_int_equal(gold_errors_remove(&p.command, &messages), cases[i].succeeds);
		assert_int_equal(messages.bytes.count, strlen(cases[i].other));
		assert_memory_equal(messages.bytes.items, cases[i].other, messages.bytes.count);
		pgo_writer_deinit(&messages);
		discard(&p);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(words_are_split_and_quoted_as_linkers_do),
		cmocka_unit_test(linkers_are_known_by_name),
		cmocka_unit_test(every_possible_output_is_a_candidate),
		cmocka_unit_test(additions_go_where_they_take_effect),
		cmocka_unit_test(a_library_that_is_not_there_holds_no_bitcode),
		cmocka_unit_test(only_golds_errors_for_dead_records_are_removed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
