/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of GCC's -fdump-ipa-profile, and of its list of options. */
#include "compile/gcc_dump.h"
#include "compile/gcc_options.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct gcc_text text = gcc_text_over((struct pgo_bytes){ data, size });
	struct gcc_options options = { 0 };
	struct pgo_arena arena = { 0 };
	struct gcc_dump dump = { 0 };
	const char *string = pgo_arena_text(&arena, text.at, size);

	if (gcc_dump_read(&dump, text) && dump.functions.count != dump.symbols.list.count)
		abort();
	if (string)
		gcc_options_read(&options, string, &arena);
	gcc_options_deinit(&options);
	gcc_dump_deinit(&dump);
	pgo_arena_deinit(&arena);
	return 0;
}
