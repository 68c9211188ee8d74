/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/recorder_files.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

#include "elf/object.h"
#include "io/scan.h"
#include "support/memory.h"
#include "trace/trace_formats.h"

typedef PGO_VEC(char *) path_list;

/* Lists the files that have content and whose names begin with `prefix`; counts the empty ones. */
static size_t list_files(const char *directory, const char *prefix, path_list *ret)
{
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, NULL, versionsort);
	size_t empty = 0;

	for (int i = 0; i < count; i++) {
		char *path = memory_printf("%s/%s", directory, entries[i]->d_name);
		struct stat status;
		bool wanted = pgo_starts_with(entries[i]->d_name, prefix) && !stat(path, &status);

		if (wanted && status.st_size) {
			vec_push(ret, path);
		} else {
			empty += wanted;
			free(path);
		}
		free(entries[i]);
	}
	free(entries);
	return empty;
}

static void free_paths(path_list *paths)
{
	for (size_t i = 0; i < paths->count; i++)
		free(paths->items[i]);
	pgo_vec_deinit(paths);
}

static bool read_lines(const char *path, bool (*read)(void *user, char *line), void *user,
		       struct pgo_error *err)
{
	struct lines lines;

	if (!lines_open(&lines, path, err))
		return false;

	bool ok = lines_each(&lines, read, user, err);

	lines_deinit(&lines);
	return ok;
}

struct log_summary {
	char *last_object;
	size_t objects;
	bool gave_up;
};

static bool read_log_line(void *user, char *line)
{
	struct log_summary *log = user;
	static const char reading[] = "Reading syms from ";
	const char *object = strstr(line, reading);

	if (object) {
		free(log->last_object);
		log->last_object = memory_printf("%s", object + strlen(reading));
		log->objects++;
	}
	log->gave_up = strstr(line, "Valgrind: debuginfo reader");
	return !log->gave_up;
}

struct debug_info_failure recorder_find_debug_info_failure(const char *directory)
{
	struct debug_info_failure failure = { 0 };
	path_list logs = { 0 };

	list_files(directory, RECORDER_LOG, &logs);
	for (size_t i = 0; i < logs.count && !failure.path; i++) {
		struct log_summary log = { 0 };
		struct pgo_error ignored;

		read_lines(logs.items[i], read_log_line, &log, &ignored);
		if (log.gave_up)
			failure =
				(struct debug_info_failure){ log.last_object,
							     logs.count == 1 && log.objects == 1 };
		else
			free(log.last_object);
	}
	free_paths(&logs);
	return failure;
}

struct merger {
	FILE *trace;
	struct substitute substitute;
};

static void write_build_id(FILE *trace, const char *path)
{
	struct pgo_error ignored;
	struct pgo_object *obj = pgo_object_open(path, &ignored);

	if (obj && *obj->build_id)
		fprintf(trace, CALLGRIND_BUILD_ID "%s\n", obj->build_id);
	pgo_object_destroy(obj);
}

/* The path in a line such as "ob=(2) /bin/true", or NULL. */
static char *defined_object(char *line)
{
	uint64_t number;

	scan_char(&line, 'c');
	if (scan_text(&line, "ob=(") && scan_decimal(&line, &number) && scan_text(&line, ") "))
		return line;
	return NULL;
}

static bool copy_line(void *user, char *line)
{
	const struct merger *merger = user;
	const char *path = defined_object(line);

	if (!path) {
		fputs(line, merger->trace);
		fputc('\n', merger->trace);
		return true;
	}

	bool is_copy = merger->substitute.copy && strcmp(path, merger->substitute.copy) == 0;

	fprintf(merger->trace, "%.*s%s\n", (int)(path - line), line,
		is_copy ? merger->substitute.original : path);
	write_build_id(merger->trace, path);
	return true;
}

static bool write_trace(const path_list *parts, struct substitute substitute, const char *path,
			struct pgo_error *err)
{
	struct merger merger = { fopen(path, "we"), substitute };
	bool ok = true;

	if (!merger.trace)
		return pgo_fail_errno(err, path);
	fprintf(merger.trace, "# callgrind format\n" CALLGRIND_PARTS "%zu\n", parts->count);
	for (size_t i = 0; ok && i < parts->count; i++)
		ok = read_lines(parts->items[i], copy_line, &merger, err);

	bool written = !ferror(merger.trace);

	if (fclose(merger.trace) != 0 || !written)
		return pgo_fail_errno(err, path);
	return ok;
}

bool recorder_merge_parts(const char *directory, struct substitute substitute,
			  const char *trace_path, struct trace_parts *ret, struct pgo_error *err)
{
	path_list parts = { 0 };

	ret->lost = list_files(directory, RECORDER_PART, &parts);
	ret->merged = parts.count;

	bool ok = !parts.count || write_trace(&parts, substitute, trace_path, err);

	free_paths(&parts);
	return ok;
}
