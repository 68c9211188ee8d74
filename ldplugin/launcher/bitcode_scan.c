/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/bitcode_scan.h"

#include <limits.h>
#include <stdio.h>

#include "base/mapping.h"
#include "codec/bitcode.h"
#include "elf/archive.h"
#include "elf/units.h"

struct scanner {
	struct bitcode_scan result;
	bool wants_profile;
	bool every_member; /* else an archive is taken to be all like its first */
	bool fat_objects;  /* an ELF object may hold bitcode */
};

static bool is_done(const struct scanner *s)
{
	return s->result.found && (s->result.has_profile || !s->wants_profile);
}

static void scan_object(struct scanner *s, struct pgo_bytes image)
{
	struct pgo_units units = { 0 };
	struct pgo_error err;

	if (pgo_is_bitcode(image)) {
		s->result.found = true;
		if (s->wants_profile)
			pgo_bitcode_units(image, &units, &err);
	} else if (s->fat_objects && pgo_is_elf(image)) {
		struct pgo_object *obj = pgo_object_create(image.data, image.size, &err);

		if (obj && pgo_section_named(obj, PGO_FAT_LTO_SECTION)) {
			s->result.found = true;
			pgo_object_units(obj, &units, &err);
		}
		pgo_object_destroy(obj);
	}
	for (size_t i = 0; i < units.count; i++)
		s->result.has_profile |= units.items[i].profile.path != NULL;
	pgo_units_deinit(&units);
}

static void scan_archive(struct scanner *s, const char *path, struct pgo_bytes image)
{
	struct pgo_archive archive = pgo_archive_open(path, image);
	struct pgo_member member;
	struct pgo_bytes contents;
	struct pgo_error err;

	while (!is_done(s) && pgo_archive_next(&archive, &member, &err) == PGO_STEP_ITEM) {
		if (pgo_archive_read(&archive, &member, &contents, &err))
			scan_object(s, contents);
		if (!s->every_member && !s->result.found)
			break;
	}
	pgo_archive_deinit(&archive);
}

/* False if there is no such file. */
static bool scan_file(struct scanner *s, const char *path)
{
	struct pgo_bytes image;
	struct pgo_error err;

	if (!pgo_is_regular_file(path) || !pgo_mapping_open(path, &image, &err))
		return false;
	if (pgo_archive_has_magic(image))
		scan_archive(s, path, image);
	else
		scan_object(s, image);
	pgo_mapping_deinit(&image);
	return true;
}

/* The value of the one-letter option at that word, joined to it or not. */
static const char *value_at(const word_list *words, size_t at)
{
	const char *joined = words->items[at] + strlen("-l");

	return *joined || at + 1 == words->count ? joined : words->items[at + 1];
}

static void scan_library(struct scanner *s, const word_list *words, const char *name)
{
	char path[PATH_MAX];

	for (size_t i = 0; i < words->count; i++) {
		if (!pgo_starts_with(words->items[i], "-L"))
			continue;

		const char *directory = value_at(words, i);

		if (*name == ':')
			snprintf(path, sizeof(path), "%s/%s", directory, name + 1);
		else
			snprintf(path, sizeof(path), "%s/lib%s.a", directory, name);
		if (scan_file(s, path))
			return;
	}
}

struct bitcode_scan bitcode_scan(const struct linker_command *command, bool wants_profile)
{
	const word_list *words = &command->arguments;
	/* clang passes these options for -flto. */
	struct scanner s = {
		.wants_profile = wants_profile,
		.every_member = linker_command_mentions(command, "-plugin-opt=mcpu=") ||
				linker_command_mentions(command, "-plugin-opt=O") ||
				linker_command_mentions(command, "-plugin-opt=thinlto"),
		.fat_objects =
			command->lto_plugin || linker_command_has(command, "fat-lto-objects"),
	};

	for (size_t i = 0; i < words->count && !is_done(&s); i++) {
		if (pgo_starts_with(words->items[i], "-l"))
			scan_library(&s, words, value_at(words, i));
		else if (*words->items[i] != '-')
			scan_file(&s, words->items[i]);
	}
	return s.result;
}
