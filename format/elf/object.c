/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/object.h"

#include <errno.h>
#include <gelf.h>
#include <sys/mman.h>

#include "base/fail.h"
#include "base/mapping.h"
#include "base/out.h"

enum {
	MAX_OVERLAP = 2,
	FAULT_AROUND = 64 << 10
};

void pgo_error_set_libelf(struct pgo_error *err, const char *what)
{
	/* libelf's error codes are private, so its lack of memory shows only in errno. */
	if (errno == ENOMEM)
		pgo_fail_nomem(err);
	else
		pgo_error_set(err, PGO_E_MALFORMED, "%s: %s", what, elf_errmsg(-1));
}

bool pgo_string_table_check(const struct pgo_object *obj, size_t index, struct pgo_error *err)
{
	GElf_Shdr header;

	if (gelf_getshdr(elf_getscn(obj->elf, index), &header) && header.sh_size &&
	    !(header.sh_flags & SHF_COMPRESSED) && !elf_strptr(obj->elf, index, header.sh_size - 1))
		return pgo_fail_libelf(err, "the string table is damaged or does not end in a NUL");
	return true;
}

static bool read_section_header(struct pgo_object *obj, uint32_t index, size_t names,
				struct pgo_error *err)
{
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(obj->elf, index), &header))
		return pgo_fail_libelf(err, "cannot read the section headers");

	const char *name = index && names ? elf_strptr(obj->elf, names, header.sh_name) : "";

	if (!name)
		return pgo_fail_libelf(err, "cannot read the section names");
	obj->sections[index] = (struct pgo_section){
		.name = name,
		.type = header.sh_type,
		.link = header.sh_link,
		.info = header.sh_info,
		.flags = header.sh_flags,
		.address = header.sh_addr,
		.offset = header.sh_offset,
		.size = header.sh_size,
	};
	return true;
}

static int by_address(const void *left, const void *right, void *sections)
{
	const struct pgo_section *all = sections;
	const struct pgo_section *a = all + *(const uint32_t *)left;
	const struct pgo_section *b = all + *(const uint32_t *)right;

	if (a->address != b->address)
		return PGO_COMPARE(a->address, b->address);
	return a->size != b->size ? PGO_COMPARE(a->size, b->size) : PGO_COMPARE(a, b);
}

static void sort_by_address(struct pgo_object *obj, uint32_t *sections, size_t count)
{
	if (count && !pgo_object_is_relocatable(obj))
		qsort_r(sections, count, sizeof(*sections), by_address, obj->sections);
}

static bool code_overlaps(const struct pgo_object *obj)
{
	uint64_t end = 0;

	for (size_t i = 0; i < obj->code.count; i++) {
		const struct pgo_section *section = &obj->sections[obj->code.items[i]];

		if (section->size && section->address < end)
			return true;
		end = PGO_MAX(end, pgo_add_sat(section->address, section->size));
	}
	return false;
}

/* The addresses of .tbss are those of whatever follows it. */
static bool takes_up_addresses(const struct pgo_object *obj, const struct pgo_section *section)
{
	return !pgo_object_is_relocatable(obj) && (section->flags & SHF_ALLOC) &&
	       !(section->flags & SHF_TLS);
}

/* False if memory ran out. */
static bool index_sections(struct pgo_object *obj)
{
	for (uint32_t i = 1; i < obj->section_count; i++) {
		const struct pgo_section *section = &obj->sections[i];
		uint32_t type = section->type;

		if ((type == SHT_REL || type == SHT_RELA || type == SHT_CREL) &&
		    pgo_object_is_relocatable(obj) && section->info < obj->section_count) {
			obj->sections[i].earlier_relocations =
				obj->sections[section->info].relocations;
			obj->sections[section->info].relocations = i;
		}
		if (type == SHT_SYMTAB || (type == SHT_DYNSYM && !obj->symbol_table))
			obj->symbol_table = i;
		if ((type == SHT_LLVM_BB_ADDR_MAP || type == SHT_LLVM_BB_ADDR_MAP_V0) &&
		    !pgo_vec_push(&obj->maps, i))
			return false;
		if (pgo_section_is_code(section) && !pgo_vec_push(&obj->code, i))
			return false;
		if (takes_up_addresses(obj, section) && !pgo_vec_push(&obj->loaded, i))
			return false;
	}
	sort_by_address(obj, obj->code.items, obj->code.count);
	sort_by_address(obj, obj->loaded.items, obj->loaded.count);
	obj->has_overlays = !pgo_object_is_relocatable(obj) && code_overlaps(obj);
	return true;
}

/*
 * Headers that share their bytes would have them read once for each. A section that runs past the
 * end of the file is refused when it is asked for.
 */
static bool check_overlap(const struct pgo_object *obj, struct pgo_error *err)
{
	uint64_t sum = 0;

	for (uint32_t i = 1; i < obj->section_count; i++) {
		const struct pgo_section *section = &obj->sections[i];

		if (section->type != SHT_NOBITS &&
		    pgo_add_sat(section->offset, section->size) <= obj->image.size)
			sum += section->size;
		if (sum / MAX_OVERLAP > obj->image.size)
			return pgo_fail(
				err, PGO_E_LIMIT,
				"section %u: the sections overlap, and add up past the limit "
				"of %d times the file's size",
				i, MAX_OVERLAP);
	}
	return true;
}

static bool read_sections(struct pgo_object *obj, const GElf_Ehdr *header, struct pgo_error *err)
{
	size_t count, names = 0;

	if (elf_getshdrnum(obj->elf, &count) != 0 ||
	    (count && elf_getshdrstrndx(obj->elf, &names) != 0))
		return pgo_fail_libelf(err, "cannot read the section headers");
	/* libelf shows a table that runs past the end of the file as no table. */
	if (header->e_shoff && !count)
		return pgo_fail(err, PGO_E_TRUNCATED,
				"file truncated: the section headers at 0x%llx lie past its end",
				(unsigned long long)header->e_shoff);
	obj->sections = calloc(count + 1, sizeof(*obj->sections));
	if (!obj->sections)
		return pgo_fail_nomem(err);
	obj->sections[0].name = "";
	obj->section_count = (uint32_t)count;
	obj->section_names = names < count ? (uint32_t)names : 0;
	obj->section_table = header->e_shoff;
	if (names && !pgo_string_table_check(obj, names, err))
		return pgo_fail_within(err, "cannot read the section names");
	for (uint32_t i = 1; i < count; i++)
		if (!read_section_header(obj, i, names, err))
			return false;
	if (!check_overlap(obj, err))
		return false;
	if (!index_sections(obj))
		return pgo_fail_nomem(err);
	return true;
}

/* Short of memory to convert or align a section, libelf can give it as empty. */
Elf_Data *pgo_section_converted(const struct pgo_object *obj, uint32_t index, struct pgo_error *err)
{
	errno = 0;

	Elf_Data *data = elf_getdata(elf_getscn(obj->elf, index), NULL);

	if (data && (data->d_buf || errno != ENOMEM))
		return data;
	pgo_error_set_libelf(err, obj->sections[index].name);
	return NULL;
}

/* libelf keeps what it converts, so pgo_object_note cannot run out of memory after this. */
static bool convert_notes(const struct pgo_object *obj, struct pgo_error *err)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (obj->sections[i].type == SHT_NOTE && !pgo_section_converted(obj, i, err) &&
		    err->fault == PGO_E_NOMEM)
			return false;
	return true;
}

static bool read_build_id(struct pgo_object *obj, struct pgo_error *err)
{
	struct pgo_bytes id = pgo_object_note(obj, ELF_NOTE_GNU, NT_GNU_BUILD_ID);
	char *hex = pgo_arena_alloc(&obj->arena, id.size + 1, 2);

	if (!hex)
		return pgo_fail_nomem(err);
	obj->build_id = hex;
	for (size_t i = 0; i < id.size; i++)
		hex = pgo_put_hex(hex, id.data[i], 2);
	return true;
}

static bool read_object(struct pgo_object *obj, struct pgo_error *err)
{
	GElf_Ehdr header;

	if (!pgo_is_elf(obj->image))
		return pgo_fail(err, PGO_E_FORMAT, "file format not recognized");
	errno = 0;
	elf_version(EV_CURRENT);
	/* libelf writes to an image only when asked to update or decompress it. */
	obj->elf = elf_memory((char *)obj->image.data, obj->image.size);
	if (!gelf_getehdr(obj->elf, &header))
		return pgo_fail_libelf(err, "the ELF header is damaged or cut short");
	obj->target = (struct pgo_target){ header.e_machine,
					   header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8,
					   header.e_ident[EI_DATA] == ELFDATA2MSB };
	obj->type = header.e_type;
	return read_sections(obj, &header, err) && convert_notes(obj, err) &&
	       read_build_id(obj, err);
}

struct pgo_object *pgo_object_create(const void *image, size_t size, struct pgo_error *err)
{
	struct pgo_object *obj = calloc(1, sizeof(*obj));

	if (!obj) {
		pgo_fail_nomem(err);
		return NULL;
	}
	obj->image = (struct pgo_bytes){ image, size };
	if (!read_object(obj, err)) {
		pgo_object_destroy(obj);
		return NULL;
	}
	return obj;
}

struct pgo_object *pgo_object_open(const char *path, struct pgo_error *err)
{
	struct pgo_bytes image;

	if (!pgo_mapping_open(path, &image, err))
		return NULL;

	struct pgo_object *obj = pgo_object_create(image.data, image.size, err);

	if (obj)
		obj->owns_image = true;
	else
		pgo_mapping_deinit(&image);
	return obj;
}

void pgo_object_destroy(struct pgo_object *obj)
{
	if (!obj)
		return;
	for (uint32_t i = 0; i < obj->section_count; i++)
		free((void *)obj->sections[i].inflated.data);
	free(obj->sections);
	pgo_vec_deinit(&obj->maps);
	pgo_vec_deinit(&obj->code);
	pgo_vec_deinit(&obj->loaded);
	pgo_map_deinit(&obj->gcc_functions);
	pgo_vec_deinit(&obj->symbols);
	pgo_vec_deinit(&obj->symbols_by_place);
	pgo_arena_deinit(&obj->arena);
	elf_end(obj->elf);
	if (obj->owns_image)
		pgo_mapping_deinit(&obj->image);
	free(obj);
}

struct pgo_target pgo_object_target(const struct pgo_object *obj)
{
	return obj->target;
}

const char *pgo_object_build_id(const struct pgo_object *obj)
{
	return obj->build_id;
}

void pgo_object_drop_pages(const struct pgo_object *obj, struct pgo_bytes bytes)
{
	size_t start = (uintptr_t)bytes.data - (uintptr_t)obj->image.data;

	/* A section that was decompressed lies elsewhere. */
	if (!obj->drops_pages || !obj->owns_image || start >= obj->image.size)
		return;

	/* The kernel maps the pages around one that is read, so the range is widened likewise. */
	size_t end = PGO_MIN(pgo_divide_up(start + bytes.size, FAULT_AROUND) * FAULT_AROUND,
			     obj->image.size);

	start -= start % FAULT_AROUND;
	madvise((void *)(obj->image.data + start), end - start, MADV_DONTNEED);
}

bool pgo_object_load_once(struct pgo_object *obj, struct pgo_once *once,
			  bool (*load)(struct pgo_object *, struct pgo_error *),
			  struct pgo_error *err)
{
	if (once->succeeded)
		return true;
	if (once->failure) {
		*err = *once->failure;
		return false;
	}
	once->succeeded = load(obj, err);
	if (once->succeeded || err->fault == PGO_E_NOMEM)
		return once->succeeded;

	struct pgo_error *failure = pgo_arena_alloc(&obj->arena, 1, sizeof(*failure));

	if (!failure)
		return pgo_fail_nomem(err);
	*failure = *err;
	once->failure = failure;
	return false;
}

uint32_t pgo_section_named(const struct pgo_object *obj, const char *name)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (pgo_same_text(obj->sections[i].name, name))
			return i;
	return 0;
}

/* Of the code sections that start at or before an address, this many are tried. */
enum {
	MAX_OVERLAYS = 256
};

struct section_key {
	const struct pgo_section *sections;
	uint64_t address;
};

static int starts_by(const void *index, const void *wanted)
{
	const struct section_key *key = wanted;

	return key->sections[*(const uint32_t *)index].address <= key->address ? -1 : 1;
}

static uint32_t find_section(const struct pgo_object *obj, const uint32_t *sorted, size_t count,
			     uint64_t address)
{
	struct section_key key = { obj->sections, address };
	size_t low = pgo_lower_bound(sorted, count, sizeof(*sorted), &key, starts_by);

	if (!low)
		return 0;

	uint32_t index = sorted[low - 1];

	return address - obj->sections[index].address <= obj->sections[index].size ? index : 0;
}

uint32_t pgo_code_section_at(const struct pgo_object *obj, uint64_t address)
{
	uint32_t found = find_section(obj, obj->code.items, obj->code.count, address);

	if (found || !obj->has_overlays)
		return found;

	/* The last overlay to start may be shorter than those before it. */
	struct section_key key = { obj->sections, address };
	size_t end = pgo_vec_lower_bound(&obj->code, &key, starts_by);

	for (size_t tried = 0; !found && tried < PGO_MIN(end, MAX_OVERLAYS); tried++)
		found = find_section(obj, obj->code.items + end - 1 - tried, 1, address);
	return found;
}

uint32_t pgo_section_at(const struct pgo_object *obj, uint64_t address)
{
	return find_section(obj, obj->loaded.items, obj->loaded.count, address);
}

struct pgo_bytes pgo_section_note(const struct pgo_object *obj, uint32_t index, const char *owner,
				  uint32_t type)
{
	Elf_Data *data = obj->sections[index].type == SHT_NOTE
				 ? elf_getdata(elf_getscn(obj->elf, index), NULL)
				 : NULL;
	size_t next = 0, name, descriptor;
	GElf_Nhdr note;

	while (data && (next = gelf_getnote(data, next, &note, &name, &descriptor))) {
		const uint8_t *bytes = data->d_buf;

		if (note.n_type == type && note.n_namesz == strlen(owner) + 1 &&
		    memcmp(bytes + name, owner, note.n_namesz) == 0)
			return (struct pgo_bytes){ bytes + descriptor, note.n_descsz };
	}
	return (struct pgo_bytes){ 0 };
}

struct pgo_bytes pgo_object_note(const struct pgo_object *obj, const char *owner, uint32_t type)
{
	for (uint32_t i = 1; i < obj->section_count; i++) {
		struct pgo_bytes note = pgo_section_note(obj, i, owner, type);

		if (note.data)
			return note;
	}
	return (struct pgo_bytes){ 0 };
}
