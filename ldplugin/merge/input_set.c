/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/input_set.h"

#include "base/cursor.h"
#include "base/fail.h"
#include "base/mapping.h"
#include "codec/bitcode.h"
#include "merge/hashes.h"
#include "toolchain/runtimes.h"

static uint32_t fail(struct merge_input_set *set, const char *path)
{
	set->failed = true;
	pgo_error_prefix(&set->err, "%s", path);
	return PGO_NO_INDEX;
}

static uint32_t fail_nomem(struct merge_input_set *set)
{
	set->failed = true;
	pgo_fail_nomem(&set->err);
	return PGO_NO_INDEX;
}

/* Linkers also name archives, scripts and shared libraries. */
static bool is_object(struct pgo_bytes image)
{
	struct pgo_error unused;
	struct pgo_cursor c = pgo_cursor_over(image, false, &unused);
	uint64_t order, type;

	if (!pgo_is_elf(image) || !pgo_seek(&c, "byte order", EI_DATA) ||
	    !pgo_read_uint(&c, "byte order", 1, &order))
		return false;
	c = pgo_cursor_over(image, order == ELFDATA2MSB, &unused);
	return pgo_seek(&c, "type", EI_NIDENT) && pgo_read_uint(&c, "type", 2, &type) &&
	       type == ET_REL;
}

static void update_role(struct merge_input_set *set, struct merge_input *input,
			const struct merge_source *source)
{
	if (input->role == MERGE_PREFETCHED)
		input->arrival = set->arrivals++;
	input->role = PGO_MAX(input->role, source->role);
	input->claimed |= source->claimed;
	/* A linker puts what LTO generates wherever it likes. */
	set->order_unknown |= source->generated;
}

/* The members of an archive come in runs, and share the text of its path. */
static bool is_runtime(struct merge_input_set *set, const char *path)
{
	if (set->last_path != path)
		set->last_is_runtime = toolchain_is_runtime_file(path);
	set->last_path = path;
	return set->last_is_runtime;
}

/* Takes the source's image, or else maps its path. */
static uint32_t open_input(struct merge_input_set *set, const struct merge_source *source,
			   const char *path)
{
	uint32_t number = (uint32_t)set->queue.inputs.count;
	struct pgo_bytes image = source->image;
	bool owns_image = !image.data;

	/* What was only prefetched may be no input at all, and a device is at most a script. */
	if (owns_image && !pgo_mapping_open(path, &image, &set->err)) {
		bool harmless = source->role == MERGE_PREFETCHED ? set->err.fault != PGO_E_NOMEM
								 : set->err.fault == PGO_E_FORMAT;

		return harmless ? PGO_NO_INDEX : fail(set, path);
	}

	bool wanted = is_object(image) || pgo_is_bitcode(image);
	struct merge_input *input = wanted ? calloc(1, sizeof(*input)) : NULL;

	if (!input) {
		if (owns_image)
			pgo_mapping_deinit(&image);
		return wanted ? fail_nomem(set) : PGO_NO_INDEX;
	}
	*input = (struct merge_input){ .path = path,
				       .member = source->member,
				       .generated = source->generated,
				       .runtime = is_runtime(set, path),
				       .image = image,
				       .owns_image = owns_image,
				       .number = PGO_NO_INDEX };
	return merge_queue_add(&set->queue, input) ? number : fail_nomem(set);
}

/* Here `member` only names the input, and lasts as long as the merge. */
static uint32_t add_object(struct merge_input_set *set, const struct merge_source *source)
{
	uint32_t path = pgo_names_add(&set->paths, source->path, strlen(source->path));
	uint64_t *number = path == PGO_NO_INDEX ? NULL
						: pgo_map_insert(&set->places, path, source->offset,
								 PGO_NO_INDEX);

	if (!number)
		return fail_nomem(set);
	if (*number == PGO_NO_INDEX)
		*number = open_input(set, source, pgo_names_text(&set->paths, path));
	if (*number != PGO_NO_INDEX)
		update_role(set, set->queue.inputs.items[*number], source);
	return (uint32_t)*number;
}

static uint32_t add_member(struct merge_input_set *set, struct merge_archive *archive,
			   struct pgo_member member, enum merge_role role, bool claimed)
{
	struct merge_source source = { .path = member.path, .role = role, .claimed = claimed };

	/* A plugin never learns the name of a thin archive, so its members go by their own. */
	if (member.nested_header) {
		source.member = member.name;
		return merge_input_set_add(set, &source);
	}
	if (member.path)
		return add_object(set, &source);
	source.path = archive->reader.path;
	if (!pgo_archive_read(&archive->reader, &member, &source.image, &set->err))
		return fail(set, source.path);
	source.member = member.name;
	source.offset = member.offset;
	return add_object(set, &source);
}

static uint32_t add_from_archive(struct merge_input_set *set, const struct merge_source *source)
{
	struct merge_archive *archive = merge_archive_open(&set->archives, source->path, &set->err);

	if (!archive)
		return fail(set, source->path);

	const struct merge_member *members = archive->members.items;
	uint32_t first = merge_archive_find(archive, source->member, source->offset);

	if (first == PGO_NO_INDEX) {
		if (source->member)
			pgo_error_set(&set->err, PGO_E_MALFORMED, "cannot find the member %s",
				      source->member);
		else
			pgo_error_set(&set->err, PGO_E_MALFORMED,
				      "cannot find the member that the linker took at 0x%llx",
				      (unsigned long long)source->offset);
		return fail(set, source->path);
	}
	if (!source->member || members[first].next == PGO_NO_INDEX)
		return add_member(set, archive, members[first].member, source->role,
				  source->claimed);
	for (uint32_t i = first; i != PGO_NO_INDEX && !set->failed; i = members[i].next)
		add_member(set, archive, members[i].member,
			   PGO_MIN(source->role, MERGE_UNLESS_LAZY), source->claimed);
	return PGO_NO_INDEX;
}

uint32_t merge_input_set_add(struct merge_input_set *set, const struct merge_source *source)
{
	if (set->failed)
		return PGO_NO_INDEX;
	return source->member || source->offset ? add_from_archive(set, source)
						: add_object(set, source);
}

void merge_input_set_place(struct merge_input_set *set, uint32_t input, const char *section,
			   uint64_t address, uint64_t size)
{
	if (input == PGO_NO_INDEX || !size)
		return;

	struct merge_placement placement = { address, size, merge_name_hash(section),
					     set->queue.inputs.items[input] };

	if (!pgo_vec_push(&set->placements, placement))
		fail_nomem(set);
}

static int by_address(const void *left, const void *right)
{
	const struct merge_placement *a = left, *b = right;

	return PGO_COMPARE(a->address, b->address);
}

bool merge_input_set_finish(struct merge_input_set *set)
{
	merge_queue_drain(&set->queue);
	pgo_vec_sort(&set->placements, by_address);
	for (size_t i = 0; i < set->queue.inputs.count; i++)
		if (set->queue.inputs.items[i]->failed)
			return false;
	return true;
}

const struct merge_placement *merge_input_set_placement_at(const struct merge_input_set *set,
							   uint64_t address)
{
	struct merge_placement key = { .address = address + 1 };
	size_t after = pgo_vec_lower_bound(&set->placements, &key, by_address);
	const struct merge_placement *placement = after ? &set->placements.items[after - 1] : NULL;

	return placement && address - placement->address < placement->size ? placement : NULL;
}

void merge_input_set_init(struct merge_input_set *set, bool threaded)
{
	*set = (struct merge_input_set){ 0 };
	merge_queue_init(&set->queue, threaded);
}

void merge_input_set_deinit(struct merge_input_set *set)
{
	merge_queue_deinit(&set->queue);
	merge_archives_deinit(&set->archives);
	pgo_names_deinit(&set->paths);
	pgo_map_deinit(&set->places);
	pgo_vec_deinit(&set->placements);
}
