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

PGO_INLINE struct pgo_symbol convert(const struct pgo_object *obj, const GElf_Sym *raw,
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

struct table {
	Elf_Data *data, *extended;
	size_t count;
};

static bool open_table(const struct pgo_object *obj, struct table *ret, struct pgo_error *err)
{
	uint32_t indexes = extended_indexes(obj);

	*ret = (struct table){ pgo_section_converted(obj, obj->symbol_table, err) };
	if (!ret->data)
		return false;
	if (ret->data->d_type != ELF_T_SYM)
		return pgo_fail(err, PGO_E_MALFORMED, "%s: it is compressed",
				obj->sections[obj->symbol_table].name);
	if (!pgo_string_table_check(obj, obj->sections[obj->symbol_table].link, err))
		return pgo_fail_within(err, "%s", obj->sections[obj->symbol_table].name);
	ret->count = ret->data->d_size / gelf_fsize(obj->elf, ELF_T_SYM, 1, EV_CURRENT);
	if (indexes)
		ret->extended = pgo_section_converted(obj, indexes, err);
	return !indexes || ret->extended;
}

static bool read_symbol(const struct pgo_object *obj, const struct table *table, size_t index,
			struct pgo_symbol *ret, struct pgo_error *err)
{
	const struct pgo_section *header = &obj->sections[obj->symbol_table];
	Elf32_Word section = 0;
	GElf_Sym raw;

	if (!gelf_getsymshndx(table->data, table->extended, (int)index, &raw, &section))
		return pgo_fail_libelf(err, header->name);
	*ret = convert(obj, &raw, section);
	ret->name = elf_strptr(obj->elf, header->link, raw.st_name);
	if (!ret->name) {
		pgo_error_set_libelf(err, "name");
		return pgo_fail_within(err, "%s: symbol %zu", header->name, index);
	}
	return true;
}

static bool read_symbols(struct pgo_object *obj, struct pgo_error *err)
{
	struct table table;
	uint32_t file = 0;

	if (!open_table(obj, &table, err))
		return false;
	if (!pgo_vec_reserve(&obj->symbols, table.count))
		return pgo_fail_nomem(err);
	for (size_t i = 0; i < table.count; i++) {
		struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (!read_symbol(obj, &table, i, symbol, err))
			return false;
		if (symbol->type == STT_FILE)
			file = (uint32_t)i;
		symbol->file = symbol->binding == STB_LOCAL ? file : 0;
	}
	obj->symbols.count = table.count;
	return true;
}

bool pgo_symbols_load(struct pgo_object *obj, struct pgo_error *err)
{
	return !obj->symbol_table ||
	       pgo_object_load_once(obj, &obj->symbols_loaded, read_symbols, err);
}

/* gelf_getsym costs more than all that is done with most entries. */
PGO_INLINE struct pgo_symbol peek_symbol(const struct pgo_object *obj, const struct table *table,
					 size_t index)
{
	const char *entries = table->data->d_buf; /* in an archive, perhaps not aligned */
	Elf32_Sym narrow;
	GElf_Sym raw;

	if (obj->target.address_size == sizeof(Elf64_Addr)) {
		memcpy(&raw, entries + index * sizeof(raw), sizeof(raw));
	} else {
		memcpy(&narrow, entries + index * sizeof(narrow), sizeof(narrow));
		raw = (GElf_Sym){ .st_info = narrow.st_info,
				  .st_shndx = narrow.st_shndx,
				  .st_value = narrow.st_value };
	}
	return convert(obj, &raw, 0);
}

bool pgo_symbols_read_near(const struct pgo_object *obj, uint32_t section, uint64_t address,
			   pgo_symbol_list *ret, struct pgo_error *err)
{
	uint64_t low = 0, high = UINT64_MAX;
	struct table table = { 0 };

	ret->count = 0;
	if (obj->symbol_table && !open_table(obj, &table, err))
		return false;
	for (size_t i = 1; i < table.count; i++) {
		struct pgo_symbol symbol = peek_symbol(obj, &table, i);

		if (symbol.section != section ||
		    (symbol.type != STT_FUNC && symbol.type != STT_OBJECT))
			continue;
		if (symbol.value <= address)
			low = PGO_MAX(low, symbol.value);
		else
			high = PGO_MIN(high, symbol.value);
	}
	for (size_t i = 1; i < table.count; i++) {
		struct pgo_symbol symbol;

		if (peek_symbol(obj, &table, i).value - low > high - low)
			continue;
		if (!read_symbol(obj, &table, i, &symbol, err))
			return false;
		if (symbol.section == section && !pgo_vec_push(ret, symbol))
			return pgo_fail_nomem(err);
	}
	return true;
}
