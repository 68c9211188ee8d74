/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/debug_file.h"

#include <elfutils/libdwelf.h>
#include <libgen.h>
#include <sys/stat.h>
#include <zlib.h>

#include "support/memory.h"

static const char system_directory[] = "/usr/lib/debug";

struct search {
	const char *build_id;
	struct debug_link link;
	string_list directories;
	struct stat self;
	char *found;
};

struct debug_link debug_file_link(const struct pgo_object *obj)
{
	struct debug_link link = { 0 };
	const char *name = dwelf_elf_gnu_debuglink(obj->elf, &link.crc);

	/* A path could lead the search out of its directories. */
	if (name && !strchr(name, '/'))
		link.name = name;
	return link;
}

uint32_t debug_file_crc(struct pgo_bytes image)
{
	return (uint32_t)crc32_z(0, image.data, image.size);
}

static bool matches(const struct search *search, const struct pgo_object *candidate)
{
	if (*search->build_id && *candidate->build_id)
		return strcmp(search->build_id, candidate->build_id) == 0;
	return search->link.name && debug_file_crc(candidate->image) == search->link.crc;
}

/* A link often repeats the stripped file's own name, whose build ID matches too. */
static bool is_self(const struct search *search, const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && status.st_dev == search->self.st_dev &&
	       status.st_ino == search->self.st_ino;
}

/* Takes over `path`. */
static void try_path(struct search *search, char *path)
{
	struct pgo_error ignored;
	struct pgo_object *candidate =
		search->found || is_self(search, path) ? NULL : pgo_object_open(path, &ignored);

	if (candidate && matches(search, candidate))
		search->found = path;
	else
		free(path);
	pgo_object_destroy(candidate);
}

static const char *directory_at(const struct search *search, size_t i)
{
	return i < search->directories.count ? search->directories.items[i] : system_directory;
}

static void search_by_build_id(struct search *search, const char *hex)
{
	for (size_t i = 0; i <= search->directories.count; i++)
		try_path(search, memory_printf("%s/.build-id/%.2s/%s.debug",
					       directory_at(search, i), hex, hex + 2));
}

static void search_by_link(struct search *search, const char *path, const char *link)
{
	char *real = realpath(path, NULL);

	if (!real)
		real = memory_printf("%s", path);

	const char *home = dirname(real);

	try_path(search, memory_printf("%s/%s", home, link));
	try_path(search, memory_printf("%s/.debug/%s", home, link));
	for (size_t i = 0; i <= search->directories.count; i++) {
		try_path(search, memory_printf("%s/%s/%s", directory_at(search, i), home, link));
		try_path(search, memory_printf("%s/%s", directory_at(search, i), link));
	}
	free(real);
}

char *debug_file_find_supplement(const char *path, const char *link, const char *build_id,
				 string_list directories)
{
	struct search search = { build_id, .directories = directories };
	char *real = realpath(path, NULL);

	search_by_build_id(&search, build_id);
	for (size_t i = 0; pgo_starts_with(link, system_directory) && i < directories.count; i++)
		try_path(&search, memory_printf("%s%s", directories.items[i],
						link + strlen(system_directory)));
	if (*link == '/')
		try_path(&search, memory_printf("%s", link));
	else if (real)
		try_path(&search, memory_printf("%s/%s", dirname(real), link));
	free(real);
	return search.found;
}

char *debug_file_find(const char *path, struct pgo_object *obj, string_list directories)
{
	struct search search = { obj->build_id, debug_file_link(obj), directories };

	(void)stat(path, &search.self);
	if (*search.build_id)
		search_by_build_id(&search, search.build_id);
	if (search.link.name)
		search_by_link(&search, path, search.link.name);
	return search.found;
}
