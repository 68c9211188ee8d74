/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/collect.h"

#include "base/mapping.h"
#include "codec/bitcode.h"
#include "elf/archive.h"
#include "support/intern.h"
#include "support/memory.h"

static void note_trouble(void *user, const char *shown, const struct pgo_error *err)
{
	struct check_inputs *inputs = ((struct collector *)user)->inputs;

	vec_push(&inputs->unreadable,
		 (struct unreadable){ check_inputs_keep(inputs, shown),
				      check_inputs_keep(inputs, err->message) });
}

static bool accepts(void *user, const struct walk_place *place)
{
	struct collector *collector = user;

	if (collector->progress)
		collector->progress(place->shown, collector->inputs->files.count);
	return !pgo_policy_excludes(collector->policy,
				    &(struct pgo_judged){ place->path, place->shown });
}

static void note_hard_link(void *user, const struct walk_place *place,
			   const struct walk_place *first)
{
	struct check_inputs *inputs = ((struct collector *)user)->inputs;
	struct hard_link link = { check_inputs_keep_name(inputs, place->path, place->shown),
				  check_inputs_keep_name(inputs, first->path, first->shown),
				  !accepts(user, first) };

	vec_push(&inputs->hard_links, link);
}

static void note_skipped(void *user, const struct walk_place *first)
{
	intern(&((struct collector *)user)->inputs->skipped, first->shown);
}

static struct checked_file new_file(struct collector *collector, const struct walk_place *place,
				    bool debug_only)
{
	return (struct checked_file){ check_inputs_keep_name(collector->inputs, place->path,
							     place->shown),
				      check_inputs_keep(collector->inputs, place->disk_path),
				      place->package, .debug_only = debug_only };
}

/* Returns the object, to be destroyed, if a debug file could tell more; else NULL. */
static struct pgo_object *add_elf(struct collector *collector, const struct walk_place *place,
				  struct pgo_bytes image, bool debug_only)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_create(image.data, image.size, &err);

	if (!obj) {
		note_trouble(collector, place->shown, &err);
		return NULL;
	}

	struct checked_file file = new_file(collector, place, debug_only);
	struct debug_link link = debug_file_link(obj);

	check_inputs_examine(collector->inputs, obj, &file);
	build_record_find_supplement(file.record, place->path, collector->debug_directories,
				     &collector->inputs->recorded_strings);
	file.debug_link = check_inputs_keep(collector->inputs, link.name);
	file.debug_link_crc = link.crc;
	collector->wants_crc |= file.debug_link && !*file.build_id;
	if ((debug_only || !file.has_code) && (collector->wants_crc || !*file.build_id))
		file.crc = pgo_known(debug_file_crc(image));
	vec_push(&collector->inputs->files, file);
	if (!debug_only && file.is_linked && file.has_code &&
	    (file.metadata != METADATA_STORED || !file.record->has_dwarf))
		return obj;
	pgo_object_destroy(obj);
	return NULL;
}

static void add_debug_file(struct collector *collector, const struct walk_place *place,
			   struct pgo_object *obj)
{
	char *installed = memory_printf("%s%s", place->on_disk ? "" : "/", place->path);
	char *path = debug_file_find(installed, obj, collector->debug_directories);
	struct pgo_bytes found = { 0 };
	struct pgo_error err;

	if (path && pgo_mapping_open(path, &found, &err))
		add_elf(collector, &(struct walk_place){ path, path, path }, found, true);
	else if (path)
		note_trouble(collector, path, &err);
	pgo_mapping_deinit(&found);
	free(path);
	free(installed);
}

static bool add_member(struct collector *collector, struct pgo_archive *archive,
		       struct pgo_member *member, struct checked_file *file, struct pgo_error *err)
{
	struct pgo_bytes image;

	if (!pgo_archive_read(archive, member, &image, err))
		return pgo_fail_within(err, "%s", member->name);
	/* It cannot be read, but it is code, so no requirement may pass over it. */
	if (pgo_is_bitcode(image))
		check_inputs_note_bitcode(collector->inputs, file);
	if (!pgo_is_elf(image))
		return true;

	struct pgo_object *obj = pgo_object_create(image.data, image.size, err);

	if (!obj)
		return pgo_fail_within(err, "%s", member->name);
	check_inputs_examine_member(collector->inputs, obj, member->name, file);
	pgo_object_destroy(obj);
	return true;
}

/* The members of a thin archive are links of a kind, so they are followed only if it was named. */
static void add_archive(struct collector *collector, const struct walk_place *place,
			struct pgo_bytes contents)
{
	struct pgo_archive archive = pgo_archive_open(place->path, contents);
	struct checked_file file = new_file(collector, place, false);
	bool wanted = !archive.thin || (place->on_disk && !place->package);
	struct pgo_member member;
	struct pgo_error err;

	for (enum pgo_step step; wanted && (step = pgo_archive_next(&archive, &member, &err));)
		if (step == PGO_STEP_ERROR ||
		    !add_member(collector, &archive, &member, &file, &err))
			note_trouble(collector, place->shown, &err);
	if (file.is_archive)
		vec_push(&collector->inputs->files, file);
	pgo_archive_deinit(&archive);
}

static void visit(void *user, const struct walk_place *place, struct pgo_bytes contents)
{
	struct collector *collector = user;

	if (!pgo_is_elf(contents)) {
		if (!collector->debug_only)
			add_archive(collector, place, contents);
		return;
	}

	struct pgo_object *obj = add_elf(collector, place, contents, collector->debug_only);

	if (obj)
		add_debug_file(collector, place, obj);
	pgo_object_destroy(obj);
}

static struct walker *walker_of(struct collector *collector)
{
	collector->walker = (struct walker){ accepts,
					     visit,
					     note_hard_link,
					     note_skipped,
					     note_trouble,
					     collector,
					     collector->max_member_size,
					     collector->walker.packages };
	return &collector->walker;
}

void collect_path(struct collector *collector, const char *path)
{
	walk_path(walker_of(collector), path);
}

void collect_bytes(struct collector *collector, const char *path, struct pgo_bytes contents)
{
	walk_file(walker_of(collector), &(struct walk_place){ path, path, path }, contents);
}

void collect_finish(struct collector *collector)
{
	check_inputs_expand_links(collector->inputs);
	check_inputs_supply_records(collector->inputs);
}

void collect_debug_package(struct collector *collector, const char *path)
{
	collector->debug_only = true;
	collect_path(collector, path);
}
