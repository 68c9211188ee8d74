/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/dwarf_sections.h"

#include <gelf.h>
#include <zstd.h>

#include "base/cursor.h"
#include "support/memory.h"

enum {
	COMPRESS_ZSTD = 2,
	/* Far enough from 0 that code in an object is not taken for discarded. */
	FIRST_ADDRESS = 0x1000
};

struct preparation {
	Elf *elf;
	GElf_Ehdr header;
	size_t names;
	struct dwarf_sections *sections;
	struct source_map *map;
	struct pgo_error *err;
};

static bool fail_elf(const struct preparation *p)
{
	return pgo_fail(p->err, PGO_E_MALFORMED, "%s", elf_errmsg(-1));
}

static const char *describe(const struct preparation *p, Elf_Scn *section, GElf_Shdr *header)
{
	const char *name = NULL;

	if (gelf_getshdr(section, header))
		name = elf_strptr(p->elf, p->names, header->sh_name);
	else
		*header = (GElf_Shdr){ 0 };
	return name ? name : "";
}

static bool is_needed(const char *name)
{
	static const char *const needed[] = { ".debug_info",	   ".debug_abbrev",
					      ".debug_str",	   ".debug_line",
					      ".debug_line_str",   ".debug_addr",
					      ".debug_ranges",	   ".debug_rnglists",
					      ".debug_str_offsets" };

	for (size_t i = 0; i < PGO_LENGTH(needed); i++)
		if (strcmp(name, needed[i]) == 0)
			return true;
	return false;
}

static void *new_buffer(struct preparation *p, size_t size)
{
	vec_push(&p->sections->buffers, new_array(size, 1));
	return p->sections->buffers.items[p->sections->buffers.count - 1];
}

/* Versions of libdw differ in which of the two views they read. */
static bool replace(struct preparation *p, Elf_Scn *section, void *bytes, size_t size)
{
	Elf_Data *views[] = { elf_getdata(section, NULL), elf_rawdata(section, NULL) };
	GElf_Shdr header;

	if (!views[0] || !views[1] || !gelf_getshdr(section, &header))
		return fail_elf(p);
	for (size_t i = 0; i < PGO_LENGTH(views); i++) {
		views[i]->d_buf = bytes;
		views[i]->d_size = size;
	}
	header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	return gelf_update_shdr(section, &header) || fail_elf(p);
}

static bool decompress(struct preparation *p, Elf_Scn *section)
{
	GElf_Chdr header;

	if (!gelf_getchdr(section, &header))
		return fail_elf(p);
	if (header.ch_type != COMPRESS_ZSTD)
		return elf_compress(section, 0, 0) >= 0 || fail_elf(p);

	Elf_Data *data = elf_rawdata(section, NULL);
	size_t skip = gelf_fsize(p->elf, ELF_T_CHDR, 1, EV_CURRENT);
	void *bytes = new_buffer(p, header.ch_size);

	if (ZSTD_decompress(bytes, header.ch_size, (char *)data->d_buf + skip,
			    data->d_size - skip) != header.ch_size)
		return pgo_fail(p->err, PGO_E_MALFORMED, "cannot decompress");
	return replace(p, section, bytes, header.ch_size);
}

static size_t relocation_width(unsigned machine, uint64_t type)
{
	static const struct {
		uint16_t machine, word, double_word;
	} absolute[] = {
		{ EM_X86_64, R_X86_64_32, R_X86_64_64 },	  { EM_386, R_386_32 },
		{ EM_AARCH64, R_AARCH64_ABS32, R_AARCH64_ABS64 }, { EM_ARM, R_ARM_ABS32 },
		{ EM_PPC64, R_PPC64_ADDR32, R_PPC64_ADDR64 },	  { EM_S390, R_390_32, R_390_64 },
	};

	for (size_t i = 0; type && i < PGO_LENGTH(absolute); i++)
		if (absolute[i].machine == machine)
			return type == absolute[i].word		 ? 4
			       : type == absolute[i].double_word ? 8
								 : 0;
	return 0;
}

static bool relocate(struct preparation *p, Elf_Scn *table, const GElf_Shdr *header)
{
	Elf_Scn *target = elf_getscn(p->elf, header->sh_info);
	Elf_Data *data = elf_getdata(target, NULL), *entries = elf_getdata(table, NULL);
	Elf_Data *symbols = elf_getdata(elf_getscn(p->elf, header->sh_link), NULL);
	bool big_endian = p->sections->for_lines.big_endian;

	if (!data || !data->d_buf || !entries || !symbols)
		return fail_elf(p);

	uint8_t *bytes = memcpy(new_buffer(p, data->d_size), data->d_buf, data->d_size);
	struct pgo_cursor c = { bytes, data->d_size, 0, big_endian, p->err };
	GElf_Rela entry = { 0 };
	GElf_Sym symbol;

	for (int i = 0; header->sh_type == SHT_RELA ? !!gelf_getrela(entries, i, &entry)
						    : !!gelf_getrel(entries, i, (GElf_Rel *)&entry);
	     i++) {
		size_t width = relocation_width(p->header.e_machine, GELF_R_TYPE(entry.r_info));
		uint64_t value;

		if (!gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol))
			return fail_elf(p);
		if (!pgo_seek(&c, "relocation", entry.r_offset) ||
		    !pgo_read_uint(&c, "relocation", width, &value))
			return false;
		value = source_address(p->map, symbol.st_shndx, symbol.st_value) +
			(header->sh_type == SHT_RELA ? (uint64_t)entry.r_addend : value);
		for (size_t j = 0; j < width; j++)
			bytes[entry.r_offset + (big_endian ? width - 1 - j : j)] = value >> 8 * j;
	}
	return replace(p, target, bytes, data->d_size);
}

static bool has_fs_marker(const struct preparation *p, Elf_Scn *table, const GElf_Shdr *header)
{
	Elf_Data *symbols = elf_getdata(table, NULL);
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(p->elf, header->sh_link, symbol.st_name);

		if (name && strcmp(name, PGO_FS_MARKER_SYMBOL) == 0)
			return true;
	}
	return false;
}

static void place_code(struct preparation *p, size_t index, const GElf_Shdr *header)
{
	struct dwarf_sections *sections = p->sections;
	uint64_t address = header->sh_addr;

	if (p->map->section_addresses)
		address = p->map->section_addresses[index] = sections->code_end + FIRST_ADDRESS;
	sections->code_start = PGO_MIN(sections->code_start, address);
	sections->code_end = PGO_MAX(sections->code_end, address + header->sh_size);
}

static bool survey(struct preparation *p, Elf_Scn *section)
{
	GElf_Shdr header;
	const char *name = describe(p, section, &header);

	if (header.sh_flags & SHF_EXECINSTR)
		place_code(p, elf_ndxscn(section), &header);
	if (pgo_starts_with(name, ".pseudo_probe"))
		p->map->encoding = PGO_ENCODING_PROBE;
	if (header.sh_type == SHT_SYMTAB && p->map->encoding == PGO_ENCODING_PLAIN &&
	    has_fs_marker(p, section, &header))
		p->map->encoding = PGO_ENCODING_FS;
	if (!pgo_starts_with(name, ".debug_") || !(header.sh_flags & SHF_COMPRESSED))
		return true;
	return (is_needed(name) ? decompress(p, section) : replace(p, section, NULL, 0)) ||
	       pgo_fail_within(p->err, "%s", name);
}

static bool apply_relocations(struct preparation *p, Elf_Scn *section)
{
	GElf_Shdr header, target;

	describe(p, section, &header);
	if (header.sh_type != SHT_REL && header.sh_type != SHT_RELA)
		return true;

	const char *name = describe(p, elf_getscn(p->elf, header.sh_info), &target);

	return !is_needed(name) || relocate(p, section, &header) ||
	       pgo_fail_within(p->err, "%s", name);
}

static void collect(struct preparation *p, Elf_Scn *section)
{
	struct line_sections *lines = &p->sections->for_lines;
	GElf_Shdr header;
	const char *name = describe(p, section, &header);
	Elf_Data *data = is_needed(name) ? elf_getdata(section, NULL) : NULL;

	if (!data || !data->d_buf)
		return;

	struct pgo_bytes bytes = { data->d_buf, data->d_size };

	if (strcmp(name, ".debug_info") == 0)
		p->sections->has_units = true;
	else if (strcmp(name, ".debug_line") == 0)
		lines->lines = bytes;
	else if (strcmp(name, ".debug_line_str") == 0)
		lines->line_strings = bytes;
	else if (strcmp(name, ".debug_str") == 0)
		lines->strings = bytes;
}

bool dwarf_sections_prepare(Elf *elf, struct dwarf_sections *ret, struct source_map *map,
			    struct pgo_error *err)
{
	struct preparation p = { .elf = elf, .sections = ret, .map = map, .err = err };
	size_t count;

	*ret = (struct dwarf_sections){ .code_start = UINT64_MAX };
	if (!gelf_getehdr(elf, &p.header))
		return pgo_fail(err, PGO_E_FORMAT, "not an ELF file");
	if (elf_getshdrstrndx(elf, &p.names) != 0 || elf_getshdrnum(elf, &count) != 0)
		return fail_elf(&p);
	ret->for_lines.big_endian = p.header.e_ident[EI_DATA] == ELFDATA2MSB;
	if (p.header.e_type == ET_REL) {
		map->section_addresses = new_array(count, sizeof(uint64_t));
		map->section_count = count;
	}
	for (size_t i = 1; i < count; i++)
		if (!survey(&p, elf_getscn(elf, i)))
			return false;
	for (size_t i = 1; i < map->section_count; i++)
		if (!apply_relocations(&p, elf_getscn(elf, i)))
			return false;
	for (size_t i = 1; i < count; i++)
		collect(&p, elf_getscn(elf, i));
	return true;
}

void dwarf_sections_free(struct dwarf_sections *sections)
{
	for (size_t i = 0; i < sections->buffers.count; i++)
		free(sections->buffers.items[i]);
	pgo_vec_free(&sections->buffers);
}
