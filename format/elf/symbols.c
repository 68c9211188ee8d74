/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/symbols.h"

#include <gelf.h>

#include "base/fail.h"

/* With 65,280 sections or more, a symbol's section number is in a table of its own. */
static uint32_t extended_indexes(const struct pgo_object *obj)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (obj->sections[i].type == SHT_SYMTAB_SHNDX &&
		    obj->sections[i].link == obj->symbol_table)
			return i;
	return 0;
}

static struct pgo_symbol convert(const struct pgo_object *obj, const GElf_Sym *raw,
				 uint32_t extended)
{
	struct pgo_symbol symbol = {
		.value = raw->st_value,
		.size = raw->st_size,
		.type = GELF_ST_TYPE(raw->st_info),
		.binding = GELF_ST_BIND(raw->st_info),
		.defined = raw->st_shndx != SHN_UNDEF,
	};
	uint32_t section = raw->st_shndx < SHN_LORESERVE ? raw->st_shndx : 0;

	if (raw->st_shndx == SHN_XINDEX)
		section = extended;
	symbol.section = section < obj->section_count ? section : 0;
	if (obj->target.machine == EM_ARM && symbol.type == STT_FUNC)
		symbol.value &= ~(uint64_t)1;
	return symbol;
}

static bool read_symbols(struct pgo_object *obj, struct pgo_error *err)
{
	const struct pgo_section *table = &obj->sections[obj->symbol_table];
	uint32_t indexes = extended_indexes(obj);
	Elf_Data *data = pgo_section_converted(obj, obj->symbol_table, err);
	Elf_Data *extended = data && indexes ? pgo_section_converted(obj, indexes, err) : NULL;

	if (!data || (indexes && !extended))
		return false;

	size_t count = data->d_size / gelf_fsize(obj->elf, ELF_T_SYM, 1, EV_CURRENT);
	uint32_t file = 0;

	if (!pgo_vec_reserve(&obj->symbols, count))
		return pgo_fail_nomem(err);
	for (size_t i = 0; i < count; i++) {
		struct pgo_symbol *symbol = &obj->symbols.items[i];
		Elf32_Word section = 0;
		GElf_Sym raw;

		if (!gelf_getsymshndx(data, extended, (int)i, &raw, &section))
			return pgo_fail_libelf(err, table->name);
		*symbol = convert(obj, &raw, section);
		symbol->name = elf_strptr(obj->elf, table->link, raw.st_name);
		if (!symbol->name) {
			pgo_error_set_libelf(err, "name");
			return pgo_fail_within(err, "%s: symbol %zu", table->name, i);
		}
		if (symbol->type == STT_FILE)
			file = (uint32_t)i;
		symbol->file = symbol->binding == STB_LOCAL ? file : 0;
	}
	obj->symbols.count = count;
	return true;
}

bool pgo_symbols_load(struct pgo_object *obj, struct pgo_error *err)
{
	if (!obj->symbols_loaded)
		obj->symbols_loaded = !obj->symbol_table || read_symbols(obj, err);
	return obj->symbols_loaded;
}
