/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/append.h"

#include <errno.h>
#include <unistd.h>

#include "base/cursor.h"

enum {
	ALIGNMENT = 8
};

struct composer {
	const struct pgo_object *obj;
	struct pgo_appendix *result;
	struct pgo_writer names; /* the section names */
	struct pgo_writer table; /* the section headers */
	uint32_t section_count;
};

#define IS_64(a) ((a)->obj->target.address_size == 8)
#define SIZE_OF(a, type) (IS_64(a) ? sizeof(Elf64_##type) : sizeof(Elf32_##type))

/* Sets a field of the ELF structure that starts at `base` in the writer. */
#define SET_AS(w, base, type, field, value) \
	pgo_patch_uint(w, (base) + offsetof(type, field), value, sizeof(((type *)NULL)->field))
#define SET(a, w, base, type, field, value)                     \
	(IS_64(a) ? SET_AS(w, base, Elf64_##type, field, value) \
		  : SET_AS(w, base, Elf32_##type, field, value))
#define SET_SECTION(a, index, field, value) \
	SET(a, &(a)->table, (index) * SIZE_OF(a, Shdr), Shdr, field, value)

static bool copy_bytes(struct composer *a, struct pgo_writer *w, uint64_t offset, uint64_t size,
		       struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(a->obj->image, false, err);
	struct pgo_bytes bytes;

	if (!pgo_seek(&c, "headers", offset) || !pgo_read_bytes(&c, "headers", size, &bytes))
		return false;
	w->big_endian = a->obj->target.big_endian;
	pgo_write_bytes(w, bytes.data, bytes.size);
	if (w->failed)
		return pgo_fail_nomem(err);
	return true;
}

static uint64_t add_contents(struct composer *a, struct pgo_bytes contents)
{
	pgo_write_padding(&a->result->tail, ALIGNMENT);

	uint64_t offset = a->result->start + a->result->tail.bytes.count;

	pgo_write_bytes(&a->result->tail, contents.data, contents.size);
	return offset;
}

static void place_section(struct composer *a, uint32_t index, struct pgo_bytes contents)
{
	uint64_t offset = add_contents(a, contents);

	SET_SECTION(a, index, sh_offset, offset);
	SET_SECTION(a, index, sh_size, contents.size);
}

static void add_section(struct composer *a, const struct pgo_new_section *section)
{
	static const Elf64_Shdr blank;
	uint32_t index = pgo_section_named(a->obj, section->name);

	if (!index) {
		index = a->section_count++;
		pgo_write_bytes(&a->table, &blank, SIZE_OF(a, Shdr));
		SET_SECTION(a, index, sh_name, a->names.bytes.count);
		pgo_write_bytes(&a->names, section->name, strlen(section->name) + 1);
	}
	SET_SECTION(a, index, sh_type, section->type);
	SET_SECTION(a, index, sh_flags, section->flags);
	SET_SECTION(a, index, sh_addralign, section->alignment);
	place_section(a, index, section->contents);
}

static void finish_table(struct composer *a)
{
	bool extended = a->section_count >= SHN_LORESERVE;

	place_section(a, a->obj->section_names, pgo_writer_bytes(&a->names));
	SET_SECTION(a, 0, sh_size, extended ? a->section_count : 0);

	uint64_t offset = add_contents(a, pgo_writer_bytes(&a->table));

	SET(a, &a->result->header, 0, Ehdr, e_shoff, offset);
	SET(a, &a->result->header, 0, Ehdr, e_shnum, extended ? 0 : a->section_count);
}

/* Where the contents end, leaving out the section names and the section table. */
static uint64_t end_of_contents(const struct composer *a)
{
	uint64_t end = SIZE_OF(a, Ehdr);

	for (uint32_t i = 1; i < a->obj->section_count; i++) {
		const struct pgo_section *section = &a->obj->sections[i];

		if (i != a->obj->section_names && section->type != SHT_NOBITS)
			end = PGO_MAX(end, pgo_add_sat(section->offset, section->size));
	}
	return PGO_MIN(end, a->obj->image.size);
}

static bool compose(struct composer *a, const struct pgo_new_section *sections, size_t count,
		    struct pgo_error *err)
{
	const struct pgo_object *obj = a->obj;
	const struct pgo_section *names = &obj->sections[obj->section_names];
	struct pgo_appendix *result = a->result;

	if (!copy_bytes(a, &result->header, 0, SIZE_OF(a, Ehdr), err) ||
	    !copy_bytes(a, &a->table, obj->section_table, obj->section_count * SIZE_OF(a, Shdr),
			err) ||
	    !copy_bytes(a, &a->names, names->offset, names->size, err))
		return false;
	for (size_t i = 0; i < count; i++)
		add_section(a, &sections[i]);
	finish_table(a);
	if (result->tail.failed || a->names.failed || a->table.failed)
		return pgo_fail_nomem(err);
	if (!IS_64(a) && result->start + result->tail.bytes.count > UINT32_MAX)
		return pgo_fail(err, PGO_E_LIMIT, "it would outgrow the 4 GiB of a 32-bit file");
	return true;
}

bool pgo_appendix_init(struct pgo_appendix *appendix, const struct pgo_object *obj,
		       const struct pgo_new_section *sections, size_t count,
		       enum pgo_append_mode mode, struct pgo_error *err)
{
	struct composer a = { obj, appendix, .section_count = obj->section_count };
	uint64_t end = mode == PGO_APPEND_COMPACT ? end_of_contents(&a) : obj->image.size;

	*appendix = (struct pgo_appendix){ .start = pgo_divide_up(end, ALIGNMENT) * ALIGNMENT };

	bool ok = compose(&a, sections, count, err);

	pgo_writer_deinit(&a.names);
	pgo_writer_deinit(&a.table);
	return ok;
}

void pgo_appendix_deinit(struct pgo_appendix *appendix)
{
	pgo_writer_deinit(&appendix->tail);
	pgo_writer_deinit(&appendix->header);
}

bool pgo_write_at(int fd, uint64_t offset, struct pgo_bytes bytes)
{
	for (size_t done = 0; done < bytes.size;) {
		ssize_t written =
			pwrite(fd, bytes.data + done, bytes.size - done, (off_t)(offset + done));

		if (written < 0 && errno != EINTR)
			return false;
		done += (size_t)PGO_MAX(written, 0);
	}
	return true;
}
