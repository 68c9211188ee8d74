/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_profile_path.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "base/mapping.h"

#define SUFFIX ".gcda"

enum {
	/* The search is only for advice, and must not slow a compile in a huge directory. */
	MAX_ENTRIES_SEARCHED = 10000
};

/* In a profile directory, the whole path is the file's name, with "#" for "/" and "^" for "..". */
static void mangle(char *path)
{
	char *to = path;

	for (const char *from = path; *from;) {
		size_t length = strcspn(from, "/");

		if (length == 2 && pgo_starts_with(from, ".."))
			*to++ = '^';
		else
			to = (char *)memmove(to, from, length) + length;
		from += length;
		if (*from) {
			*to++ = '#';
			from++;
		}
	}
	*to = '\0';
}

const char *gcc_profile_path(const struct gcc_options *options, const char *base,
			     struct pgo_arena *arena)
{
	if (!options->profile_directory)
		return pgo_arena_printf(arena, "%s" SUFFIX, base);
	if (*base == '/')
		return pgo_arena_printf(arena, "%s%s" SUFFIX, options->profile_directory, base);

	char *directory = get_current_dir_name();
	char *name = directory ? pgo_arena_printf(arena, "%s/%s", directory, base) : NULL;

	free(directory);
	if (!name)
		return NULL;
	if (options->profile_prefix && pgo_starts_with(name, options->profile_prefix)) {
		name += strlen(options->profile_prefix);
		name += strspn(name, "/");
	}
	mangle(name);
	return pgo_arena_printf(arena, "%s/%s" SUFFIX, options->profile_directory, name);
}

struct search {
	struct pgo_arena *arena;
	const char *base;
	const char *names[2]; /* after the object, and after the source */
	const char *found;
	size_t entries;
	bool failed; /* for lack of memory */
};

/* Also accepts a mangled path, and the "PROGRAM-" of a command that compiles and links. */
static bool is_named(const char *entry, const char *name)
{
	if (!pgo_ends_with(entry, name))
		return false;

	size_t start = strlen(entry) - strlen(name);

	return start == 0 || entry[start - 1] == '#' || entry[start - 1] == '-';
}

static const char *join(struct search *s, const char *directory, const char *name)
{
	const char *path = pgo_arena_printf(s->arena, "%s%s", directory, name);

	s->failed |= !path;
	return path ? path : "";
}

/* The first in order, so that the answer does not depend on the file system's. */
static void consider(struct search *s, const char *path)
{
	if ((!s->found || strcmp(path, s->found) < 0) && pgo_is_regular_file(path))
		s->found = path;
}

/* `directory` is empty, or ends with a slash. */
static void visit(struct search *s, const char *directory,
		  void (*each)(struct search *, const char *, const struct dirent *))
{
	DIR *stream = opendir(*directory ? directory : ".");

	if (!stream) {
		s->failed |= errno == ENOMEM;
		return;
	}
	for (const struct dirent *entry;
	     s->entries++ < MAX_ENTRIES_SEARCHED && (entry = readdir(stream));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			each(s, directory, entry);
	closedir(stream);
}

static void try_file(struct search *s, const char *directory, const struct dirent *entry)
{
	if (is_named(entry->d_name, s->names[0]) || is_named(entry->d_name, s->names[1]))
		consider(s, join(s, directory, entry->d_name));
}

static void try_subdirectory(struct search *s, const char *directory, const struct dirent *entry)
{
	if (entry->d_type != DT_REG)
		visit(s, join(s, join(s, directory, entry->d_name), "/"), try_file);
}

static void try_neighbour(struct search *s, const char *directory, const struct dirent *entry)
{
	if (entry->d_type != DT_REG)
		consider(s, join(s, join(s, join(s, directory, entry->d_name), "/"),
				 join(s, s->base, SUFFIX)));
}

static void visit_beside(struct search *s, const char *path)
{
	const char *directory = pgo_arena_text(s->arena, path, (size_t)(basename(path) - path));

	s->failed |= !directory;
	if (directory && !s->found)
		visit(s, directory, try_file);
}

bool gcc_profile_find_nearby(const char *missing, const char *base, const char *source,
			     struct pgo_arena *arena, struct gcc_nearby_profile *ret)
{
	const char *file = basename(source), *dot = strrchr(file, '.');
	struct search s = { arena, base };

	s.names[0] = join(&s, basename(base), SUFFIX);
	s.names[1] = pgo_arena_printf(arena, "%.*s" SUFFIX,
				      (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
	if (!s.names[1] || s.failed)
		return false;
	visit_beside(&s, missing);
	visit_beside(&s, base);
	visit_beside(&s, source);
	ret->is_beside = s.found;
	visit_beside(&s, "");
	if (!s.found)
		visit(&s, "../", try_neighbour);
	if (!s.found)
		visit(&s, "", try_subdirectory);
	ret->path = s.found;
	return !s.failed;
}
