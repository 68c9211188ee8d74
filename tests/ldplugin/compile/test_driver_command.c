/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What pgometa-cc makes of a command: its wrappers, and the driver's less usual spellings. */
#include "compile/clang_messages.h"
#include "compile/gcc_options.h"
#include "launcher/tool.h"
#include "launcher/wrappers.h"
#include "unit.h"

struct line {
	struct pgo_arena arena;
	word_list words;
	struct driver_command command;
};

static const char *const *split(struct line *line, const char *text)
{
	*line = (struct line){ 0 };
	assert_true(words_split((struct pgo_bytes){ (const uint8_t *)text, strlen(text) },
				&line->arena, &line->words));
	assert_true(pgo_vec_push(&line->words, NULL));
	return line->words.items;
}

static struct driver_command *parse(struct line *line, const char *text)
{
	struct pgo_error err;

	assert_true(driver_command_init(&line->command, split(line, text), &err));
	return &line->command;
}

static void discard(struct line *line)
{
	driver_command_deinit(&line->command);
	pgo_vec_deinit(&line->words);
	pgo_arena_deinit(&line->arena);
}

TEST(long_spellings_mean_the_same)
{
	struct line line;
	const struct driver_command *command =
		parse(&line, "--compile --language=c a.txt --output b.o --trace-includes "
			     "-objcmt-migrate-all --outputs -serialize-diagnostics b.dia "
			     "-Xpreprocessor -MMD");

	assert_int_equal(command->action, DRIVER_COMPILE);
	assert_string_equal(command->sources.items[0].language, "c");
	assert_string_equal(command->output, "b.o");
	assert_true(command->lists_headers && command->saves_diagnostics);
	assert_true(command->omits_system_headers);
	discard(&line);
}

TEST(a_later_option_turns_profiling_off)
{
	static const char *const cases[] = {
		"-fprofile-generate -fno-profile-generate",
		"-fcs-profile-generate -fno-profile-generate",
		"-fprofile-arcs -fno-profile-arcs",
		"-fprofile-sample-use=a -fno-profile-sample-use",
		"-fprofile-use=a -fno-profile-instr-use",
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct line line;
		const struct driver_command *command = parse(&line, cases[i]);

		assert_false(command->instruments || command->profile || command->sample_profile);
		discard(&line);
	}
}

TEST(files_are_found_from_the_compilers_directory)
{
	static const char *const cases[][3] = {
		{ "-working-directory b", "a.c", "a/b/a.c" },
		{ "-working-directory=/b", "a.c", "/b/a.c" },
		{ "-working-directory=b", "/a.c", "/a.c" },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct line line;
		struct driver_command *command = parse(&line, cases[i][0]);

		assert_true(driver_command_run_in(command, "a"));
		assert_string_equal(driver_command_path(command, &line.arena, cases[i][1]),
				    cases[i][2]);
		discard(&line);
	}
}

TEST(warnings_are_asked_for_only_where_they_can_be_read)
{
	static const struct {
		const char *options;
		bool can_read, hides_missing;
	} cases[] = {
		{ "-fdiagnostics-format=msvc -Xclang -fno-pch-timestamp", true, true },
		{ "-Werror=profile-instr-missing", true, false },
		{ "--no-warnings" },
		{ "-Wp,-w" },
		{ "-Xclang -Wno-everything" },
		{ "-Xclang -verify" },
		{ "-fdiagnostics-format=SARIF" },
		{ "-fmessage-length=20" },
		{ "--serialize-diagnostics a.dia" },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		struct clang_messages messages = { 0 };
		word_list flags = { 0 };
		struct line line;

		assert_int_equal(clang_messages_request_warnings(
					 &messages, parse(&line, cases[i].options), &flags),
				 cases[i].can_read);
		assert_int_equal(messages.hides[CLANG_MISSING], cases[i].hides_missing);
		pgo_vec_deinit(&flags);
		discard(&line);
	}
}

TEST(a_wrapper_is_followed_to_its_command)
{
	static const char *const cases[][3] = {
		{ "env -i --chdir=a X=1 cc", "cc", "a" },
		{ "env --ignore-environment -Ca -- cc", "cc", "a" },
		{ "timeout -k 1 5 cc", "cc", "" },
		{ "timeout", "", "" },
		{ "nice -n", "", "" },
		{ "env X=1", "", "" },
		{ "ccache -c a.c", "", "" },
	};

	for (size_t i = 0; i < PGO_LENGTH(cases); i++) {
		const char *directory = "";
		struct line line;
		const char *const *command = wrapper_command(split(&line, cases[i][0]), &directory);

		assert_string_equal(command ? *command : "", cases[i][1]);
		assert_string_equal(directory, cases[i][2]);
		discard(&line);
	}
}

TEST(an_input_is_no_command)
{
	static const char *const inputs[] = { "@words", "a.cc", "liba.so.1", "/", "/dev/null" };

	for (size_t i = 0; i < PGO_LENGTH(inputs); i++)
		assert_false(tool_is_command(inputs[i]));
	assert_true(tool_is_command("/bin/sh"));
	assert_int_equal(tool_named(""), TOOL_UNKNOWN);
}

TEST(gccs_options_are_unquoted)
{
	struct gcc_options options = { 0 };
	struct pgo_arena arena = { 0 };

	assert_true(gcc_options_read(&options, "'-fprofile-dir=it'\\''s \\' -coverage '-flto=2' \\",
				     &arena));
	assert_string_equal(options.profile_directory, "it's \\");
	assert_true(options.instruments && options.lto);
	pgo_arena_deinit(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(long_spellings_mean_the_same),
		cmocka_unit_test(a_later_option_turns_profiling_off),
		cmocka_unit_test(files_are_found_from_the_compilers_directory),
		cmocka_unit_test(warnings_are_asked_for_only_where_they_can_be_read),
		cmocka_unit_test(a_wrapper_is_followed_to_its_command),
		cmocka_unit_test(an_input_is_no_command),
		cmocka_unit_test(gccs_options_are_unquoted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
