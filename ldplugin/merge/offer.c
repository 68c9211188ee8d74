/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Taking in what the linker says of its inputs. */
#include "base/cursor.h"
#include "base/fail.h"
#include "base/mapping.h"
#include "merge/label.h"
#include "merge/state.h"

static uint32_t fail(struct merge *merge, const char *path)
{
	merge->failed = true;
	pgo_error_prefix(&merge->err, "%s", path);
	return PGO_NO_INDEX;
}

static uint32_t fail_nomem(struct merge *merge)
{
	merge->failed = !pgo_fail_nomem(&merge->err);
	return PGO_NO_INDEX;
}

/* Linkers also offer archives, scripts, shared libraries and bitcode. */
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

static void update_role(struct merge *merge, struct merge_input *input, enum merge_role role)
{
	if (input->role == MERGE_FORESEEN)
		input->arrival = merge->offers++;
	input->role = PGO_MAX(input->role, role);
}

/* Takes the source's image, or else maps its path. */
static uint32_t add_input(struct merge *merge, const struct merge_source *source, const char *path)
{
	uint32_t number = (uint32_t)merge->queue.inputs.count;
	struct pgo_bytes image = source->image;
	bool owns_image = !image.data;

	/* What was only foreseen may be no input at all. */
	if (owns_image && !pgo_mapping_open(path, &image, &merge->err))
		return source->role == MERGE_FORESEEN ? PGO_NO_INDEX : fail(merge, path);

	bool wanted = is_object(image);
	struct merge_input *input = wanted ? calloc(1, sizeof(*input)) : NULL;

	if (!input) {
		if (owns_image)
			pgo_mapping_close(&image);
		return wanted ? fail_nomem(merge) : PGO_NO_INDEX;
	}
	*input = (struct merge_input){ .path = path,
				       .member = source->member,
				       .generated = source->generated,
				       .image = image,
				       .owns_image = owns_image,
				       .number = PGO_NO_INDEX };
	return merge_queue_add(&merge->queue, input) ? number : fail_nomem(merge);
}

/* Here `member` only names the input, and lasts as long as the merge. */
static uint32_t offer_object(struct merge *merge, const struct merge_source *source)
{
	uint32_t path = pgo_names_add(&merge->paths, source->path, strlen(source->path));
	uint64_t *number = path == PGO_NO_INDEX ? NULL
						: pgo_map_insert(&merge->offered, path,
								 source->offset, PGO_NO_INDEX);

	if (!number)
		return fail_nomem(merge);
	if (*number == PGO_NO_INDEX)
		*number = add_input(merge, source, pgo_names_text(&merge->paths, path));
	if (*number != PGO_NO_INDEX)
		update_role(merge, merge->queue.inputs.items[*number], source->role);
	return (uint32_t)*number;
}

static uint32_t offer_member(struct merge *merge, struct merge_archive *archive,
			     struct pgo_member member, enum merge_role role)
{
	struct merge_source source = { .path = member.path, .role = role };

	/* A plugin never learns the name of a thin archive, so its members go by their own. */
	if (member.nested_header) {
		source.member = member.name;
		return merge_offer(merge, &source);
	}
	if (member.path)
		return offer_object(merge, &source);
	source.path = archive->reader.path;
	if (!pgo_archive_read(&archive->reader, &member, &source.image, &merge->err))
		return fail(merge, source.path);
	source.member = member.name;
	source.offset = member.offset;
	return offer_object(merge, &source);
}

static uint32_t offer_from_archive(struct merge *merge, const struct merge_source *source)
{
	struct merge_archive *archive =
		merge_archive_open(&merge->archives, source->path, &merge->err);

	if (!archive)
		return fail(merge, source->path);

	const struct merge_member *members = archive->members.items;
	uint32_t first = merge_archive_find(archive, source->member, source->offset);

	if (first == PGO_NO_INDEX) {
		if (source->member)
			pgo_error_set(&merge->err, PGO_E_MALFORMED, "cannot find the member %s",
				      source->member);
		else
			pgo_error_set(&merge->err, PGO_E_MALFORMED,
				      "cannot find the member that the linker took at 0x%llx",
				      (unsigned long long)source->offset);
		return fail(merge, source->path);
	}
	if (!source->member || members[first].next == PGO_NO_INDEX)
		return offer_member(merge, archive, members[first].member, source->role);
	for (uint32_t i = first; i != PGO_NO_INDEX && !merge->failed; i = members[i].next)
		offer_member(merge, archive, members[i].member,
			     PGO_MIN(source->role, MERGE_UNLESS_LAZY));
	return PGO_NO_INDEX;
}

uint32_t merge_offer(struct merge *merge, const struct merge_source *source)
{
	if (merge->failed)
		return PGO_NO_INDEX;
	return source->member || source->offset ? offer_from_archive(merge, source)
						: offer_object(merge, source);
}

void merge_place(struct merge *merge, uint32_t input, const char *section, uint64_t address,
		 uint64_t size)
{
	if (input == PGO_NO_INDEX || !size)
		return;

	struct merge_placement placement = { address, size, merge_label(section),
					     merge->queue.inputs.items[input] };

	if (!pgo_vec_push(&merge->placements, placement))
		fail_nomem(merge);
}

void merge_expect_lto(struct merge *merge, const char *flags)
{
	merge->lto_flags = flags;
}
