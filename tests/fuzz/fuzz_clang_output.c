/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What pgometa-cc reads as text: clang's messages, its IR, and a command line. */
#include "compile/clang_messages.h"
#include "compile/definitions.h"
#include "fuzz.h"

static void read_messages(struct pgo_bytes text)
{
	struct clang_messages messages = { .reads_trace = true,
					   .reads_inliner = true,
					   .lists_headers = true,
					   .users_trace = "main",
					   .hides = { true, false, true } };
	const char *start = (const char *)text.data;
	size_t done = clang_messages_filter(&messages, start, text.size / 2, discarded_output());

	clang_messages_filter(&messages, start + done, text.size - done, discarded_output());
	clang_messages_deinit(&messages);
}

static void read_command(struct pgo_bytes text)
{
	struct clang_messages messages = { 0 };
	word_list words = { 0 }, flags = { 0 };
	struct pgo_arena arena = { 0 };
	struct driver_command command;
	struct pgo_error err;

	/* A response file would be whatever happens to lie on this machine. */
	if (memchr(text.data, '@', text.size))
		return;
	if (!words_split(text, &arena, &words) || !pgo_vec_push(&words, NULL))
		abort();
	if (driver_command_init(&command, words.items, &err)) {
		clang_messages_request_headers(&messages, &command, false, &flags);
		clang_messages_request_warnings(&messages, &command, &flags);
	}
	clang_messages_deinit(&messages);
	driver_command_deinit(&command);
	pgo_vec_deinit(&flags);
	pgo_vec_deinit(&words);
	pgo_arena_deinit(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct definitions definitions = { 0 };
	struct pgo_bytes text = { data, size };
	struct pgo_error err;

	read_messages(text);
	read_command(text);
	definitions_read_ir(&definitions, text, &err);
	definitions_deinit(&definitions);
	return 0;
}
