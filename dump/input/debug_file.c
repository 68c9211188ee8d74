/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/debug_file.h"

#include <elfutils/libdwelf.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/mapping.h"
#include "support/memory.h"

static const char system_directory[] = "/usr/lib/debug";

struct search {
	const struct debug_reference *reference;
	struct debug_directories directories;
	struct stat self;
	char *found;
};

struct debug_reference debug_reference_of(struct pgo_bytes image)
{
	struct debug_reference reference = { 0 };
	const void *id;

	elf_version(EV_CURRENT);

	Elf *elf = elf_memory((char *)image.data, image.size);

	if (elf_kind(elf) == ELF_K_ELF) {
		ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
		const char *link = dwelf_elf_gnu_debuglink(elf, &reference.crc);

		/* libelf may have answered from a copy, which goes with the handle. */
		if (size > 0 && (id = memmem(image.data, image.size, id, (size_t)size)))
			reference.build_id = (struct pgo_bytes){ id, (size_t)size };
		if (link && !strchr(link, '/'))
			reference.link = link;
	}
	elf_end(elf);
	return reference;
}

bool debug_file_matches(const struct debug_reference *reference, struct pgo_bytes candidate)
{
	struct pgo_bytes ours = reference->build_id,
			 theirs = debug_reference_of(candidate).build_id;

	if (ours.size && theirs.size)
		return ours.size == theirs.size && memcmp(ours.data, theirs.data, ours.size) == 0;
	return reference->link && crc32_z(0, candidate.data, candidate.size) == reference->crc;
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
	struct pgo_bytes image = { 0 };
	struct pgo_error ignored;

	if (!search->found && !is_self(search, path) && pgo_mapping_open(path, &image, &ignored) &&
	    debug_file_matches(search->reference, image))
		search->found = path;
	else
		free(path);
	pgo_mapping_close(&image);
}

static const char *directory_at(const struct search *search, size_t i)
{
	return i < search->directories.count ? search->directories.items[i] : system_directory;
}

static void search_by_build_id(struct search *search, struct pgo_bytes id)
{
	char *hex = new_array(id.size + 1, 2);

	for (size_t i = 0; i < id.size; i++)
		snprintf(hex + 2 * i, 3, "%02x", id.data[i]);
	for (size_t i = 0; i <= search->directories.count; i++)
		try_path(search, new_text("%s/.build-id/%.2s/%s.debug", directory_at(search, i),
					  hex, hex + 2));
	free(hex);
}

static void search_by_link(struct search *search, const char *path, const char *link)
{
	char *real = realpath(path, NULL);

	if (!real)
		real = new_text("%s", path);

	const char *home = dirname(real);

	try_path(search, new_text("%s/%s", home, link));
	try_path(search, new_text("%s/.debug/%s", home, link));
	for (size_t i = 0; i <= search->directories.count; i++) {
		try_path(search, new_text("%s/%s/%s", directory_at(search, i), home, link));
		try_path(search, new_text("%s/%s", directory_at(search, i), link));
	}
	free(real);
}

char *debug_file_find(const char *path, const struct debug_reference *reference,
		      struct debug_directories directories)
{
	struct search search = { reference, directories };

	(void)stat(path, &search.self);
	if (reference->build_id.size)
		search_by_build_id(&search, reference->build_id);
	if (reference->link)
		search_by_link(&search, path, reference->link);
	return search.found;
}
