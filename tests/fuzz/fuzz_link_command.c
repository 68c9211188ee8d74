/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A response file, and the linker's command that it holds. */
#include "base/writer.h"
#include "fuzz.h"
#include "launcher/linker_command.h"

static void check_round_trip(const word_list *words, struct pgo_arena *arena)
{
	struct pgo_writer text = { 0 };
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_writer, &text);
	word_list again = { 0 };

	for (size_t i = 0; i < words->count; i++)
		words_write(&out, words->items[i]);
	if (!pgo_out_flush(&out) || !words_split(pgo_writer_bytes(&text), arena, &again) ||
	    again.count != words->count)
		abort();
	for (size_t i = 0; i < again.count; i++)
		if (strcmp(again.items[i], words->items[i]) != 0)
			abort();
	pgo_vec_deinit(&again);
	pgo_writer_deinit(&text);
}

static void check_command(word_list *words, enum linker_family family)
{
	struct linker_command command;
	struct linker_changes changes = { .first = { (const char *[]){ "--trace" }, 1 } };
	struct pgo_error err;
	word_list written = { 0 };
	int response_file;

	if (!pgo_vec_push(words, NULL) ||
	    !linker_command_read("ld", family, words->items, &command, &err))
		abort();
	changes.lto_plugin = command.lto_plugin ? "ours.so" : NULL;
	if (!linker_command_write(&command, &changes, &written, &response_file, &err))
		abort();
	for (size_t i = 0; i + 1 < written.count; i++)
		if (!written.items[i])
			abort();
	pgo_vec_deinit(&written);
	linker_command_deinit(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_arena arena = { 0 };
	word_list words = { 0 };

	if (!words_split((struct pgo_bytes){ data, size }, &arena, &words))
		abort();
	check_round_trip(&words, &arena);
	/* An at sign would have the parser read this machine's files. */
	if (words.count && !memchr(data, '@', size))
		check_command(&words, FAMILY_BFD + size % FAMILY_MOLD);
	pgo_vec_deinit(&words);
	pgo_arena_deinit(&arena);
	return 0;
}
