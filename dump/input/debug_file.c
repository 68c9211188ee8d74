/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/debug_file.h"

#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/cursor.h"
#include "base/mapping.h"
#include "elf/object.h"
#include "support/memory.h"

static const char system_directory[] = "/usr/lib/debug";

struct search {
	const struct debug_reference *reference;
	struct debug_directories directories;
	struct stat self;
	char *found;
};

/* .gnu_debuglink holds a name, padding to four bytes, and the CRC. */
static void read_link(struct pgo_object *obj, struct debug_reference *reference)
{
	uint32_t index = pgo_section_named(obj, ".gnu_debuglink");
	struct pgo_error ignored;
	struct pgo_bytes bytes;
	const char *link;
	uint64_t crc;

	/* Decompressed contents would go with `obj`. */
	if ((obj->sections[index].flags & SHF_COMPRESSED) ||
	    !pgo_section_data(obj, index, &bytes, &ignored))
		return;

	struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, &ignored);

	if (pgo_read_string(&c, "name", &link) && !strchr(link, '/') &&
	    pgo_seek(&c, "padding", (c.at + 3) / 4 * 4) && pgo_read_uint(&c, "CRC", 4, &crc)) {
		reference->link = link;
		reference->crc = (uint32_t)crc;
	}
}

struct debug_reference debug_reference_of(struct pgo_bytes image)
{
	struct debug_reference reference = { 0 };
	struct pgo_error ignored;
	struct pgo_object *obj = pgo_object_create(image.data, image.size, &ignored);

	if (obj && obj->section_count) {
		struct pgo_bytes id = pgo_object_note(obj, ELF_NOTE_GNU, NT_GNU_BUILD_ID);

		/* The note can be a copy that goes with `obj`, so point at its original. */
		if (id.size && (id.data = memmem(image.data, image.size, id.data, id.size)))
			reference.build_id = id;
		read_link(obj, &reference);
	}
	pgo_object_destroy(obj);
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
