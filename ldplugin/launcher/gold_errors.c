/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/gold_errors.h"

#include <ctype.h>

#include "base/bytes.h"
#include "toolchain/map_flags.h"

bool gold_errors_expected(const struct linker_command *command)
{
	return command->family == FAMILY_GOLD &&
	       linker_command_is_set(command, "gc-sections", "no-gc-sections");
}

static bool contains(struct pgo_bytes line, const char *text)
{
	return memmem(line.data, line.size, text, strlen(text));
}

/* The place of a relocation is "FILE(SECTION+0xOFFSET)". */
static bool is_ours(struct pgo_bytes line)
{
	return (contains(line, "(" MAP_SECTION_NAME) || contains(line, "(.pgometa")) &&
	       contains(line, "discarded section");
}

static bool skip_number_backwards(struct pgo_bytes *text)
{
	size_t size = text->size;

	while (size && isdigit(text->data[size - 1]))
		size--;
	if (size == text->size || !size || text->data[size - 1] != ':')
		return false;
	text->size = size - 1;
	return true;
}

/* Under LTO, GCC's messages come the same way. It gives columns, and quotes the source. */
static bool is_golds(struct pgo_bytes line, const char *severity)
{
	const uint8_t *found = memmem(line.data, line.size, severity, strlen(severity));

	if (!found || *line.data == ' ' || pgo_bytes_start_with(line, "lto-wrapper: ") ||
	    pgo_bytes_start_with(line, "lto1: "))
		return false;

	struct pgo_bytes place = { line.data, (size_t)(found - line.data) };
	unsigned numbers = 0;

	while (skip_number_backwards(&place))
		numbers++;
	return numbers < 2;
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
		has_error |= is_golds(line, ": error: ");
		has_warning |= is_golds(line, ": warning: ");
		memmove(text + kept, line.data, line.size);
		kept += line.size;
	}
	messages->bytes.count = kept;
	if (linker_command_has(command, "noinhibit-exec"))
		return true;
	return !has_error && !(has_warning && linker_command_is_set(command, "fatal-warnings",
								    "no-fatal-warnings"));
}
