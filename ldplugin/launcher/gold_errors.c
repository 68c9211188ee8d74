/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/gold_errors.h"

bool gold_errors_expected(const struct linker_command *command)
{
	return command->family == FAMILY_GOLD && linker_command_has(command, "gc-sections");
}

static bool contains(struct pgo_bytes line, const char *text)
{
	return memmem(line.data, line.size, text, strlen(text));
}

/* The place of a relocation is "FILE(SECTION+0xOFFSET)". */
static bool is_ours(struct pgo_bytes line)
{
	return (contains(line, "(.llvm_bb_addr_map") || contains(line, "(.pgometa")) &&
	       contains(line, "discarded section");
}

bool gold_errors_remove(const struct linker_command *command, struct pgo_writer *messages)
{
	uint8_t *text = messages->bytes.items;
	size_t size = messages->bytes.count, kept = 0;
	bool removing = false, has_error = false, has_warning = false;

	for (size_t at = 0; at < size;) {
		const uint8_t *end = memchr(text + at, '\n', size - at);
		struct pgo_bytes line = { text + at,
					  end ? (size_t)(end - text) + 1 - at : size - at };

		at += line.size;
		/* An indented line continues the message before it. */
		removing = is_ours(line) || (removing && *line.data == ' ');
		if (removing)
			continue;
		has_error |= contains(line, ": error: ");
		has_warning |= contains(line, ": warning: ");
		memmove(text + kept, line.data, line.size);
		kept += line.size;
	}
	messages->bytes.count = kept;
	if (linker_command_has(command, "noinhibit-exec"))
		return true;
	return !has_error && !(has_warning && linker_command_has(command, "fatal-warnings"));
}
