/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/input_trace.h"

#include <limits.h>

#include "base/mapping.h"
#include "toolchain/map_flags.h"
#include "toolchain/runtimes.h"

#define MOLD_PREFIX "trace: "

void input_trace_init(struct input_trace *trace, const struct linker_command *command,
		      struct merge *merge, bool awaits_map)
{
	*trace = (struct input_trace){
		.merge = merge,
		.is_mold = command->family == FAMILY_MOLD,
		.has_lazy_objects = linker_command_has(command, "start-lib"),
		.user_wants_trace = linker_command_has(command, "t trace"),
		.awaits_map = awaits_map,
	};
}

/*
 * The length of the file's path in "FILE" or "ARCHIVE(MEMBER)", or 0 if there is no such file.
 * Either part may have parentheses of its own.
 */
static size_t find_path(const struct input_trace *trace, char *name)
{
	size_t known = trace->last_archive ? strlen(trace->last_archive) : 0;

	if (known && pgo_starts_with(name, trace->last_archive) && name[known] == '(' &&
	    pgo_ends_with(name, ")"))
		return known;
	if (pgo_is_regular_file(name))
		return strlen(name);
	for (char *open = name; pgo_ends_with(name, ")") && (open = strchr(open, '(')); open++) {
		*open = '\0';

		bool found = pgo_is_regular_file(name);

		*open = '(';
		if (found)
			return (size_t)(open - name);
	}
	return 0;
}

/*
 * The runtimes of the toolchain have thousands of members, and mold names them all. They are never
 * judged, so they matter only if they could explain records of the output.
 */
static bool is_worth_reading(const char *archive)
{
	struct pgo_bytes image;
	struct pgo_error err;

	/* Every link has these, which GCC builds for itself and never with a block map. */
	if (strcmp(basename(archive), "libgcc.a") == 0 ||
	    strcmp(basename(archive), "libgcc_eh.a") == 0)
		return false;
	if (!toolchain_is_runtime_file(archive) || !pgo_mapping_open(archive, &image, &err))
		return true;

	bool has_map = memmem(image.data, image.size, MAP_SECTION_NAME, strlen(MAP_SECTION_NAME));

	pgo_mapping_deinit(&image);
	return has_map;
}

static bool describe(struct input_trace *trace, const char *name, size_t path_length,
		     struct merge_source *ret)
{
	struct pgo_arena *arena = &trace->names.arena;

	*ret = (struct merge_source){ .path = name, .role = MERGE_LINKED };
	if (trace->is_mold && (name[path_length] || trace->has_lazy_objects))
		ret->role = MERGE_UNLESS_LAZY;
	if (!name[path_length])
		return true;
	if (!trace->last_archive || strlen(trace->last_archive) != path_length ||
	    !pgo_starts_with(name, trace->last_archive)) {
		trace->last_archive = pgo_arena_text(arena, name, path_length);
		if (!trace->last_archive)
			return false;
		trace->skips_archive = trace->is_mold && !is_worth_reading(trace->last_archive);
	}
	ret->path = trace->skips_archive ? NULL : trace->last_archive;
	ret->member = pgo_arena_text(arena, name + path_length + 1, strlen(name) - path_length - 2);
	return ret->member;
}

static bool add_file(struct input_trace *trace, const char *name, size_t path_length)
{
	uint32_t number = pgo_names_add(&trace->names, name, strlen(name));
	struct traced_file file = { .input = PGO_NO_INDEX };

	if (number < trace->files.count)
		return true;
	if (number == PGO_NO_INDEX ||
	    !describe(trace, pgo_names_text(&trace->names, number), path_length, &file.source))
		return false;

	struct merge_source source = file.source;

	if (trace->awaits_map)
		source.role = MERGE_PREFETCHED;
	if (source.path)
		file.input = merge_add_input(trace->merge, &source);
	return pgo_vec_push(&trace->files, file);
}

/* False if the line is some other output of the linker. */
static bool take_line(struct input_trace *trace, const char *line, size_t length)
{
	char buffer[2 * PATH_MAX], *name = buffer;

	if (length >= sizeof(buffer) || memchr(line, '\0', length))
		return false;
	memcpy(buffer, line, length);
	buffer[length] = '\0';
	if (trace->is_mold && !pgo_starts_with(name, MOLD_PREFIX))
		return false;
	if (trace->is_mold)
		name += strlen(MOLD_PREFIX);

	size_t path_length = find_path(trace, name);

	if (path_length && !trace->failed)
		trace->failed = !add_file(trace, name, path_length);
	return path_length || trace->is_mold;
}

size_t input_trace_take(struct input_trace *trace, struct pgo_bytes bytes)
{
	size_t at = 0;

	for (const uint8_t *end;
	     at < bytes.size && (end = memchr(bytes.data + at, '\n', bytes.size - at));) {
		size_t length = (size_t)(end - bytes.data) - at;

		if (!take_line(trace, (const char *)bytes.data + at, length) ||
		    trace->user_wants_trace)
			pgo_write_bytes(&trace->rest, bytes.data + at, length + 1);
		at += length + 1;
	}
	trace->failed |= trace->rest.failed;
	return at;
}

void input_trace_finish(struct input_trace *trace, bool by_map)
{
	for (size_t i = 0; trace->awaits_map && i < trace->files.count; i++) {
		const struct traced_file *file = &trace->files.items[i];
		struct merge_source source = file->source;

		if (file->in_map)
			source.role = MERGE_LINKED;
		if (source.path && (source.role == MERGE_LINKED || !by_map))
			merge_add_input(trace->merge, &source);
	}
}

void input_trace_deinit(struct input_trace *trace)
{
	pgo_names_deinit(&trace->names);
	pgo_vec_deinit(&trace->files);
	pgo_writer_deinit(&trace->rest);
}
