/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/gcc_resolution.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>

#include "base/mapping.h"

#define OPTION "-plugin-opt=-fresolution="

/* `line` is "PATH SYMBOLS" or "ARCHIVE@0xOFFSET SYMBOLS". Returns that number of symbols. */
static uint64_t read_file_line(char *line, gcc_resolution_visitor *visit, void *context)
{
	struct merge_source source = { .path = line, .role = MERGE_LINKED, .claimed = true };
	char *symbols = strrchr(line, ' '), *end;

	if (!symbols)
		return 0;
	*symbols++ = '\0';

	char *at = strrchr(line, '@');
	uint64_t offset = at && pgo_starts_with(at, "@0x") ? strtoull(at + 1, &end, 16) : 0;

	if (offset && !*end) {
		*at = '\0';
		source.offset = offset;
	}
	visit(context, &source);
	return strtoull(symbols, NULL, 10);
}

bool gcc_resolution_parse(struct pgo_bytes text, gcc_resolution_visitor *visit, void *context)
{
	/* The first line has the number of files, and each file is followed by its symbols. */
	uint64_t lines_to_skip = 1;

	for (size_t at = 0; at < text.size;) {
		const char *start = (const char *)text.data + at;
		const char *end = memchr(start, '\n', text.size - at);
		size_t length = end ? (size_t)(end - start) : text.size - at;

		at += length + 1;
		if (lines_to_skip) {
			lines_to_skip--;
			continue;
		}

		char *line = strndup(start, length);

		if (!line)
			return false;
		lines_to_skip = read_file_line(line, visit, context);
		free(line);
	}
	return true;
}

/* collect2 writes a word on each line, with a backslash before special characters. */
static void find_in_response_file(const char *name, char path[PATH_MAX])
{
	struct pgo_error unused;
	struct pgo_bytes text;
	size_t length = 0;

	if (!pgo_is_regular_file(name) || !pgo_mapping_open(name, &text, &unused))
		return;

	const uint8_t *found =
		text.size ? memmem(text.data, text.size, OPTION, strlen(OPTION)) : NULL;

	for (size_t at = found ? (size_t)(found - text.data) + strlen(OPTION) : text.size;
	     at < text.size && !isspace(text.data[at]) && length + 1 < PATH_MAX; at++) {
		at += text.data[at] == '\\' && at + 1 < text.size;
		path[length++] = (char)text.data[at];
	}
	path[length] = '\0';
	pgo_mapping_deinit(&text);
}

/* Leaves `path` empty if there is none. False if memory ran out. */
static bool find_resolution_file(char path[PATH_MAX])
{
	FILE *command = fopen("/proc/self/cmdline", "re");
	char *word = NULL;
	size_t capacity = 0;

	if (!command)
		return errno != ENOMEM;
	while (!*path && getdelim(&word, &capacity, '\0', command) > 0) {
		if (pgo_starts_with(word, OPTION))
			snprintf(path, PATH_MAX, "%s", word + strlen(OPTION));
		else if (*word == '@')
			find_in_response_file(word + 1, path);
	}

	bool ok = *path || feof(command);

	free(word);
	fclose(command);
	return ok;
}

static void add_input(void *merge, const struct merge_source *source)
{
	merge_add_input(merge, source);
}

bool gcc_resolution_add_inputs(struct merge *merge)
{
	char path[PATH_MAX] = "";
	struct pgo_error err;
	struct pgo_bytes text;

	if (!find_resolution_file(path))
		return false;
	if (!*path)
		return true;
	if (!pgo_mapping_open(path, &text, &err))
		return err.fault != PGO_E_NOMEM;

	bool ok = gcc_resolution_parse(text, add_input, merge);

	pgo_mapping_deinit(&text);
	return ok;
}
