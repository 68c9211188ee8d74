/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/append.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/fail.h"
#include "codec/meta.h"
#include "elf/stored.h"

enum {
	ALIGNMENT = 8
};

struct appendix {
	struct pgo_object *obj;
	uint64_t start;		  /* of `tail` in the file */
	struct pgo_writer tail;	  /* the new contents */
	struct pgo_writer names;  /* the section names */
	struct pgo_writer table;  /* the section headers */
	struct pgo_writer header; /* the ELF header */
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

static bool copy_bytes(struct appendix *a, struct pgo_writer *w, uint64_t offset, uint64_t size,
		       struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(a->obj->image, false, err);
	struct pgo_bytes bytes;

	if (!pgo_seek(&c, "headers", offset) || !pgo_read_bytes(&c, "headers", size, &bytes))
		return false;
	w->big_endian = a->obj->target.big_endian;
	pgo_write_bytes(w, bytes.data, bytes.size);
	return !w->failed || pgo_fail_nomem(err);
}

static uint64_t add_contents(struct appendix *a, const struct pgo_writer *contents)
{
	pgo_write_padding(&a->tail, ALIGNMENT);

	uint64_t offset = a->start + a->tail.bytes.count;

	pgo_write_bytes(&a->tail, contents->bytes.items, contents->bytes.count);
	return offset;
}

static void place_section(struct appendix *a, uint32_t index, const struct pgo_writer *contents)
{
	uint64_t offset = add_contents(a, contents);

	SET_SECTION(a, index, sh_offset, offset);
	SET_SECTION(a, index, sh_size, contents->bytes.count);
}

/* A link that is checked twice, by the plugin and by pgometa-link, keeps the later result. */
static void add_section(struct appendix *a, const char *name, uint32_t type, uint32_t alignment,
			const struct pgo_writer *contents)
{
	static const Elf64_Shdr blank;
	uint32_t index = pgo_section_named(a->obj, name);

	if (!index) {
		index = a->section_count++;
		pgo_write_bytes(&a->table, &blank, SIZE_OF(a, Shdr));
		SET_SECTION(a, index, sh_name, a->names.bytes.count);
		pgo_write_bytes(&a->names, name, strlen(name) + 1);
	}
	SET_SECTION(a, index, sh_type, type);
	SET_SECTION(a, index, sh_addralign, alignment);
	place_section(a, index, contents);
}

static void finish_table(struct appendix *a)
{
	bool extended = a->section_count >= SHN_LORESERVE;

	place_section(a, a->obj->section_names, &a->names);
	SET_SECTION(a, 0, sh_size, extended ? a->section_count : 0);

	uint64_t offset = add_contents(a, &a->table);

	SET(a, &a->header, 0, Ehdr, e_shoff, offset);
	SET(a, &a->header, 0, Ehdr, e_shnum, extended ? 0 : a->section_count);
}

static bool compose(struct appendix *a, const struct pgo_writer *meta,
		    const struct pgo_writer *note, struct pgo_error *err)
{
	const struct pgo_object *obj = a->obj;
	const struct pgo_section *names = &obj->sections[obj->section_names];

	if (!copy_bytes(a, &a->header, 0, SIZE_OF(a, Ehdr), err) ||
	    !copy_bytes(a, &a->table, obj->section_table, obj->section_count * SIZE_OF(a, Shdr),
			err) ||
	    !copy_bytes(a, &a->names, names->offset, names->size, err))
		return false;
	add_section(a, PGO_META_SECTION, SHT_PROGBITS, 1, meta);
	add_section(a, PGO_NOTE_SECTION, SHT_NOTE, PGO_NOTE_ALIGNMENT, note);
	finish_table(a);
	if (a->tail.failed || a->names.failed || a->table.failed)
		return pgo_fail_nomem(err);
	return IS_64(a) || a->start + a->tail.bytes.count <= UINT32_MAX ||
	       pgo_fail(err, PGO_E_LIMIT, "it would outgrow the 4 GiB of a 32-bit file");
}

static bool write_at(int fd, uint64_t offset, const struct pgo_writer *w)
{
	for (size_t done = 0; done < w->bytes.count;) {
		ssize_t written = pwrite(fd, w->bytes.items + done, w->bytes.count - done,
					 (off_t)(offset + done));

		if (written < 0 && errno != EINTR)
			return false;
		done += (size_t)PGO_MAX(written, 0);
	}
	return true;
}

static bool write_out(const struct appendix *a, const char *path, struct pgo_error *err)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return pgo_fail_errno(err, "cannot open");

	bool ok = (write_at(fd, a->start, &a->tail) && write_at(fd, 0, &a->header)) ||
		  pgo_fail_errno(err, "cannot write");

	if (!ok && ftruncate(fd, (off_t)a->obj->image.size) != 0)
		pgo_fail_errno(err, "cannot undo a failed write");
	return (close(fd) == 0 || pgo_fail_errno(err, "cannot write")) && ok;
}

bool merge_append(const char *path, struct pgo_object *obj, const struct pgo_inventory *inventory,
		  struct pgo_error *err)
{
	struct appendix a = { obj, (obj->image.size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT,
			      .section_count = obj->section_count };
	struct pgo_writer meta = { 0 }, note = { 0 };
	struct pgo_identity identity;
	bool ok = pgo_identity_of(obj, true, &identity, err) &&
		  pgo_meta_encode(inventory, &identity, &meta, err) &&
		  pgo_note_encode(&inventory->totals, obj->target.big_endian, &note, err) &&
		  compose(&a, &meta, &note, err) && write_out(&a, path, err);

	pgo_writer_deinit(&meta);
	pgo_writer_deinit(&note);
	pgo_writer_deinit(&a.tail);
	pgo_writer_deinit(&a.names);
	pgo_writer_deinit(&a.table);
	pgo_writer_deinit(&a.header);
	return ok || pgo_fail_within(err, "cannot append " PGO_META_SECTION);
}
