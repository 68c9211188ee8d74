/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/source_files.h"

#include "base/bytes.h"
#include "base/mapping.h"
#include "support/memory.h"

struct source_file {
	struct pgo_bytes text;
	PGO_VEC(size_t) ends; /* of the lines found so far: their line end, or the file's end */
};

/* The path comes from an input: mapping refuses a device or a pipe, which reading would wait on. */
static struct source_file *open_file(struct source_files *files, const char *path)
{
	const uint64_t *number =
		must_have(pgo_map_insert(&files->by_path, (uintptr_t)path, 0, files->list.count));

	if (*number == files->list.count) {
		struct source_file file = { 0 };
		struct pgo_error unused;

		pgo_mapping_open(path, &file.text, &unused);
		vec_push(&files->list, file);
	}
	return &files->list.items[*number];
}

static size_t line_start(const struct source_file *file, size_t index)
{
	if (!index)
		return pgo_byte_order_mark_size(file->text);

	size_t end = file->ends.items[index - 1];
	struct pgo_bytes rest = { file->text.data + end, file->text.size - end };

	return end + (pgo_bytes_start_with(rest, "\r\n") ? 2 : 1);
}

/* GCC and clang also take a carriage return alone for a line end. */
static bool find_line(struct source_file *file, uint32_t number)
{
	const uint8_t *text = file->text.data;

	while (file->ends.count < number) {
		size_t end = line_start(file, file->ends.count);

		if (end >= file->text.size)
			return false;
		while (end < file->text.size && text[end] != '\n' && text[end] != '\r')
			end++;
		vec_push(&file->ends, end);
	}
	return number != 0;
}

const char *source_files_line(void *source_files, const char *path, uint32_t number)
{
	struct source_files *files = source_files;
	struct source_file *file = open_file(files, path);

	if (!find_line(file, number))
		return NULL;

	size_t start = line_start(file, number - 1);
	size_t length = file->ends.items[number - 1] - start;

	vec_reserve(&files->line, length + 1);
	*(char *)mempcpy(files->line.items, file->text.data + start, length) = '\0';
	return files->line.items;
}

void source_files_deinit(struct source_files *files)
{
	for (size_t i = 0; i < files->list.count; i++) {
		pgo_mapping_deinit(&files->list.items[i].text);
		pgo_vec_deinit(&files->list.items[i].ends);
	}
	pgo_vec_deinit(&files->list);
	pgo_map_deinit(&files->by_path);
	pgo_vec_deinit(&files->line);
}
