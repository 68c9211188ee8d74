/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/map_files.h"

#include "base/hash.h"
#include "base/mapping.h"
#include "launcher/lto_objects.h"
#include "merge/input_names.h"

#define NOT_GIVEN SIZE_MAX

struct reader {
	struct map_files *files;
	const char *lto_path;
	enum map_layout layout;
	struct pgo_map given; /* a hash of a path on the command line -> its place there */
	struct lto_objects kept;
	bool out_of_order; /* ld.bfd named a file only after its discarded sections */
};

/* mold's map drops a leading "./". */
static uint64_t path_key(const char *path)
{
	while (pgo_starts_with(path, "./"))
		path += strlen("./");
	return pgo_hash(path, strlen(path), 0);
}

static bool index_command(struct reader *r, const struct link_command *command)
{
	for (size_t i = 0; i < command->inputs.count; i++) {
		const char *word = command->inputs.items[i];

		if (pgo_starts_with(word, "-l:"))
			word += strlen("-l:");
		else if (pgo_starts_with(word, "-l"))
			word = pgo_arena_printf(&r->files->arena, "lib%s.a", word + strlen("-l"));
		if (!word || !pgo_map_insert(&r->given, path_key(word), 0, i + 1))
			return false;
	}
	return true;
}

static size_t place_of(const struct reader *r, const struct merge_source *source)
{
	const uint64_t *place = pgo_map_find(&r->given, path_key(source->path), 0);

	if (!place && source->member)
		place = pgo_map_find(&r->given, path_key(basename(source->path)), 0);
	return place ? (size_t)*place : NOT_GIVEN;
}

static bool is_named_by_llvm(const struct reader *r, const char *name)
{
	return (r->lto_path && pgo_starts_with(name, r->lto_path)) || strstr(name, ".lto.") ||
	       strstr(name, "lto-llvm-") || strstr(name, "llvmcache-") ||
	       strcmp(name, "lto.tmp") == 0;
}

/* Either part of "ARCHIVE(MEMBER)" may have parentheses of its own. */
static bool split_member(struct reader *r, struct map_file *file)
{
	char *copy = pgo_arena_strdup(&r->files->arena, file->name);

	if (!copy)
		return false;
	copy[strlen(copy) - 1] = '\0';
	for (char *open = strchr(copy, '('); open; open = strchr(open + 1, '(')) {
		*open = '\0';
		if (pgo_is_regular_file(copy)) {
			file->source.path = copy;
			file->source.member = open + 1;
			break;
		}
		*open = '(';
	}
	return true;
}

static bool identify(struct reader *r, struct map_file *file)
{
	struct merge_source *source = &file->source;

	if (pgo_is_regular_file(file->name))
		source->path = file->name;
	else if (pgo_ends_with(file->name, ")") && !split_member(r, file))
		return false;
	if (source->path)
		file->place = place_of(r, source);
	if (file->place != NOT_GIVEN || source->member)
		return true;
	if (is_named_by_llvm(r, file->name)) {
		source->generated = r->files->has_llvm_lto = true;
		/* A file of the name that lld made up would be left from another link. */
		if (r->layout == MAP_LLD && r->lto_path)
			source->path = NULL;
	} else {
		source->generated =
			strstr(file->name, ".ltrans") || pgo_ends_with(file->name, ".debug.temp.o");
	}
	return true;
}

static bool add_entry(struct reader *r, const struct map_entry *entry, bool past_loads)
{
	struct map_files *files = r->files;
	uint32_t number = pgo_names_add(&files->names, entry->file.start, entry->file.length);

	if (number == PGO_NO_INDEX)
		return false;
	if (number == files->all.count) {
		struct map_file file = { .name = pgo_names_text(&files->names, number),
					 .source.role = MERGE_LINKED,
					 .place = NOT_GIVEN,
					 .number = number };

		if (!identify(r, &file) || !pgo_vec_push(&files->all, file))
			return false;
		r->out_of_order |= past_loads && file.source.path;
	}

	struct merge_source *source = &files->all.items[number].source;
	const char *kept =
		source->generated && !source->path ? lto_objects_find(&r->kept, entry) : NULL;

	return !kept || (source->path = pgo_arena_strdup(&files->arena, kept));
}

static int by_place(const void *left, const void *right)
{
	const struct map_file *a = left, *b = right;

	return a->place != b->place ? PGO_COMPARE(a->place, b->place)
				    : PGO_COMPARE(a->number, b->number);
}

static bool sort_by_loads(struct reader *r, struct pgo_bytes map)
{
	struct linker_map lines = linker_map_over(map);
	struct map_text load;

	pgo_map_deinit(&r->given);
	while (linker_map_next_load(&lines, &load)) {
		const char *path = pgo_arena_text(&r->files->arena, load.start, load.length);

		if (!path || !pgo_map_insert(&r->given, path_key(path), 0, r->given.count))
			return false;
	}
	for (size_t i = 0; i < r->files->all.count; i++) {
		struct map_file *file = &r->files->all.items[i];

		if (file->source.path)
			file->place = place_of(r, &file->source);
	}
	pgo_vec_sort(&r->files->all, by_place);
	return true;
}

/*
 * GNU's maps begin with each file's discarded sections, in the order of loading. If a file has
 * none, as is common with ld.bfd 2.46, the LOAD lines decide. Other maps go by address, so there
 * the command line decides, and the driver's own files come first or last.
 */
static bool sort_files(struct reader *r, struct pgo_bytes map)
{
	struct map_files *files = r->files;

	if (r->out_of_order && !sort_by_loads(r, map))
		return false;
	if (r->layout != MAP_GNU) {
		for (size_t i = 0; i < files->all.count; i++) {
			struct map_file *file = &files->all.items[i];

			if (file->place == NOT_GIVEN && merge_is_startup_file(file->name))
				file->place = 0;
		}
		pgo_vec_sort(&files->all, by_place);
	}
	files->positions = pgo_arena_alloc(&files->arena, files->all.count + 1, sizeof(uint32_t));
	for (uint32_t i = 0; files->positions && i < files->all.count; i++)
		files->positions[files->all.items[i].number] = i;
	return files->positions;
}

bool map_files_read(struct map_files *ret, struct pgo_bytes map, const struct link_command *command,
		    const char *lto_path)
{
	struct linker_map lines = linker_map_over(map);
	struct reader r = { ret, lto_path, lines.layout };
	struct map_entry entry;

	*ret = (struct map_files){ 0 };

	bool ok = index_command(&r, command) &&
		  (!lto_path || r.layout != MAP_LLD || lto_objects_read(&r.kept, lto_path));

	while (ok && linker_map_next(&lines, &entry))
		ok = add_entry(&r, &entry, lines.past_loads);
	ok = ok && sort_files(&r, map);
	lto_objects_free(&r.kept);
	pgo_map_deinit(&r.given);
	return ok;
}

struct map_file *map_files_of(const struct map_files *files, const struct map_entry *entry)
{
	uint32_t number = pgo_names_find(&files->names, entry->file.start, entry->file.length);

	return &files->all.items[files->positions[number]];
}

void map_files_free(struct map_files *files)
{
	pgo_vec_deinit(&files->all);
	pgo_names_deinit(&files->names);
	pgo_arena_deinit(&files->arena);
}
