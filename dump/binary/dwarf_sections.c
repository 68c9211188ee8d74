/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/dwarf_sections.h"

#include <gelf.h>

#include "base/cursor.h"
#include "elf/relocations.h"
#include "support/memory.h"

enum {
	/* Between an object's sections, and before them lest code be taken for discarded. */
	GAP = 16
};

struct preparation {
	struct pgo_object *obj;
	Elf *elf;
	struct dwarf_sections *sections;
	struct source_map *map;
	struct pgo_error *err;
};

/* The relocation types that store an address or an offset. Others are for variables. */
static const struct absolute_types {
	uint16_t machine, of_4_bytes, of_8_bytes;
} absolute_types[] = {
	{ EM_X86_64, R_X86_64_32, R_X86_64_64 },	  { EM_386, R_386_32 },
	{ EM_AARCH64, R_AARCH64_ABS32, R_AARCH64_ABS64 }, { EM_ARM, R_ARM_ABS32 },
	{ EM_PPC64, R_PPC64_ADDR32, R_PPC64_ADDR64 },	  { EM_S390, R_390_32, R_390_64 },
};

/* Sections in groups hold type units, which libdw passes over too. */
static uint32_t debug_section(const struct pgo_object *obj, const char *name)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (!(obj->sections[i].flags & SHF_GROUP) && obj->sections[i].type != SHT_NOBITS &&
		    strcmp(obj->sections[i].name, name) == 0)
			return i;
	return 0;
}

bool dwarf_sections_present(const struct pgo_object *obj)
{
	return debug_section(obj, ".debug_info") != 0;
}

/* Versions of libdw differ in which of the two views they read. */
static bool replace(struct preparation *p, uint32_t index, struct pgo_bytes bytes)
{
	Elf_Scn *section = elf_getscn(p->elf, index);
	Elf_Data *views[] = { elf_getdata(section, NULL), elf_rawdata(section, NULL) };
	GElf_Shdr header;

	if (!views[0] || !views[1] || !gelf_getshdr(section, &header))
		return pgo_fail_libelf(p->err, p->obj->sections[index].name);
	for (size_t i = 0; i < PGO_LENGTH(views); i++) {
		views[i]->d_buf = (void *)bytes.data;
		views[i]->d_size = bytes.size;
	}
	header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	if (!gelf_update_shdr(section, &header))
		return pgo_fail_libelf(p->err, p->obj->sections[index].name);
	return true;
}

static const struct absolute_types *types_of(uint16_t machine)
{
	for (size_t i = 0; i < PGO_LENGTH(absolute_types); i++)
		if (absolute_types[i].machine == machine)
			return &absolute_types[i];
	return NULL;
}

static bool apply(struct preparation *p, const struct absolute_types *types,
		  const struct pgo_relocation *relocation, uint8_t *data, size_t size)
{
	struct pgo_cursor c = { data, size, 0, p->obj->target.big_endian, p->err };
	size_t width = relocation->type == types->of_4_bytes ? 4 : 8;
	uint64_t value;

	if (!relocation->type || (width == 8 && relocation->type != types->of_8_bytes))
		return true;
	if (!pgo_seek(&c, "relocation", relocation->offset) ||
	    !pgo_read_uint(&c, "relocation", width, &value))
		return false;
	value = source_address(p->map, p->obj->symbols.items[relocation->symbol].section,
			       pgo_relocation_value(p->obj, relocation, value));
	for (size_t i = 0; i < width; i++)
		data[relocation->offset + (c.big_endian ? width - 1 - i : i)] =
			(uint8_t)(value >> 8 * i);
	return true;
}

/* Replaces *bytes with a relocated copy. */
static bool relocate(struct preparation *p, uint32_t index, struct pgo_bytes *bytes)
{
	const struct absolute_types *types = types_of(p->obj->target.machine);
	pgo_relocations relocations = { 0 };

	if (!types)
		return pgo_fail(
			p->err, PGO_E_VERSION,
			"debug information for ELF machine %u can be read only after the link",
			p->obj->target.machine);

	uint8_t *data = must_have(
		pgo_arena_text(&p->sections->relocated, (const char *)bytes->data, bytes->size));
	bool ok = pgo_relocations_read(p->obj, index, &relocations, p->err);

	for (size_t i = 0; ok && i < relocations.count; i++) {
		ok = apply(p, types, &relocations.items[i], data, bytes->size);
		if (!ok)
			pgo_error_prefix(p->err, "%s", p->obj->sections[index].name);
	}
	pgo_vec_deinit(&relocations);
	bytes->data = data;
	return ok;
}

static bool prepare(struct preparation *p, const char *name, struct pgo_bytes *ret)
{
	uint32_t index = debug_section(p->obj, name);
	bool relocatable = pgo_object_is_relocatable(p->obj) && p->obj->sections[index].relocations;

	if (!index)
		return true;
	if (!pgo_section_data(p->obj, index, ret, p->err))
		return false;
	p->sections->size += ret->size;
	return (!relocatable || relocate(p, index, ret)) && replace(p, index, *ret);
}

/* So that libdw spends no time on the sections that nothing here reads. */
static bool empty_compressed_sections(struct preparation *p)
{
	for (uint32_t i = 1; i < p->obj->section_count; i++)
		if ((p->obj->sections[i].flags & SHF_COMPRESSED) &&
		    pgo_starts_with(p->obj->sections[i].name, ".debug_") &&
		    !replace(p, i, (struct pgo_bytes){ 0 }))
			return false;
	return true;
}

static void place_code(struct preparation *p)
{
	struct dwarf_sections *sections = p->sections;

	if (pgo_object_is_relocatable(p->obj)) {
		p->map->section_count = p->obj->section_count;
		p->map->section_addresses = memory_array(p->obj->section_count, sizeof(uint64_t));
	}
	sections->code_start = UINT64_MAX;
	for (uint32_t i = 1; i < p->obj->section_count; i++) {
		const struct pgo_section *section = &p->obj->sections[i];
		uint64_t address = section->address;

		if (!pgo_section_is_code(section))
			continue;
		if (p->map->section_addresses) {
			address = p->map->section_addresses[i] = sections->code_end + GAP;
			vec_push(&p->map->sections,
				 (struct source_range){ address, address + section->size, i });
		}
		sections->code_start = PGO_MIN(sections->code_start, address);
		sections->code_end = PGO_MAX(sections->code_end, address + section->size);
	}
}

bool dwarf_sections_prepare(struct pgo_object *obj, Elf *elf, struct dwarf_sections *ret,
			    struct source_map *map, struct pgo_error *err)
{
	static const char *const for_libdw[] = { ".debug_info",	    ".debug_abbrev",
						 ".debug_addr",	    ".debug_ranges",
						 ".debug_rnglists", ".debug_str_offsets" };
	struct preparation p = { obj, elf, ret, map, err };
	struct line_sections *lines = &ret->for_lines;
	struct pgo_bytes bytes;

	place_code(&p);
	if (!empty_compressed_sections(&p))
		return false;
	for (size_t i = 0; i < PGO_LENGTH(for_libdw); i++)
		if (!prepare(&p, for_libdw[i], &bytes))
			return false;
	lines->big_endian = obj->target.big_endian;
	return (ret->skip_lines || prepare(&p, ".debug_line", &lines->lines)) &&
	       prepare(&p, ".debug_line_str", &lines->line_strings) &&
	       prepare(&p, ".debug_str", &lines->strings);
}
