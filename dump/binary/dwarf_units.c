/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/dwarf_units.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/cursor.h"
#include "base/map.h"
#include "base/out.h"
#include "binary/debug_info.h"
#include "binary/dwarf_sections.h"
#include "elf/symbols.h"
#include "support/intern.h"
#include "support/text.h"

enum {
	MAX_NAMESPACE_DEPTH = 16,
	/* A clone refers to its function's abstract entry, and that to the source file's. */
	MAX_ORIGIN_CHAIN = 4
};

struct range {
	uint64_t start, end;
};

/* Any number of units can name one string or range list, and each would read it again. */
struct budget {
	uint64_t bytes;
	struct pgo_map seen; /* from the address of a string to its number */
	struct pgo_names *strings;
	struct pgo_error *err;
};

struct reader {
	struct pgo_object *obj;
	struct dwarf_units *units;
	struct dwarf_sections sections;
	struct budget budget;
	PGO_VEC(Dwarf_Die) roots;     /* of the units that were added, from `first` on */
	size_t first;		      /* in units->list */
	struct pgo_map numbers;	      /* from a root's address to its place in units->list */
	PGO_VEC(struct range) ranges; /* of all the code that is accounted for */
};

bool dwarf_units_is_lto_producer(const char *producer)
{
	return producer && pgo_starts_with(producer, "GNU GIMPLE");
}

static bool fail_dwarf(struct reader *r)
{
	return pgo_fail(r->budget.err, PGO_E_MALFORMED, ".debug_info: %s", dwarf_errmsg(-1));
}

static bool spend(struct budget *budget, uint64_t bytes)
{
	if (bytes > budget->bytes)
		return pgo_fail(budget->err, PGO_E_LIMIT,
				"strings or range lists are shared beyond the limit of %d times "
				"the size of the debug information",
				MAX_DWARF_REREADING);
	budget->bytes -= bytes;
	return true;
}

static bool keep_string(struct budget *budget, const char *text, const char **ret)
{
	uint64_t *number = must_have(pgo_map_insert(&budget->seen, (uintptr_t)text, 0, UINT64_MAX));

	if (*number == UINT64_MAX) {
		if (!spend(budget, strlen(text)))
			return false;
		*number = intern(budget->strings, text);
	}
	*ret = pgo_names_text(budget->strings, (uint32_t)*number);
	return true;
}

/* libdw would look for the supplement by itself, on the disk only. */
static bool read_string(struct reader *r, Dwarf_Die *root, unsigned name, struct unit_string *ret)
{
	Dwarf_Attribute attribute;
	uint8_t width;

	if (!dwarf_attr(root, name, &attribute))
		return true;
	if (attribute.form == DW_FORM_GNU_strp_alt || attribute.form == DW_FORM_strp_sup) {
		Dwarf_Word offset;

		if (!dwarf_diecu(root, &(Dwarf_Die){ 0 }, NULL, &width))
			return fail_dwarf(r);
		attribute.form = width == 4 ? DW_FORM_data4 : DW_FORM_data8;
		attribute.code = DW_AT_const_value;
		if (dwarf_formudata(&attribute, &offset) != 0)
			return fail_dwarf(r);
		ret->supplement_offset = pgo_known(offset);
		return true;
	}

	const char *text = dwarf_formstring(&attribute);

	if (!text)
		return fail_dwarf(r);
	return keep_string(&r->budget, text, &ret->text);
}

/* Adds the entry's code to r->ranges, and its size to *bytes. */
static bool add_code(struct reader *r, Dwarf_Die *entry, uint64_t *bytes)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(entry, next, &base, &start, &end)) > 0) {
		if (!spend(&r->budget, SMALLEST_RANGE_BYTES))
			return false;
		if (start < r->sections.code_start || start >= end || end > r->sections.code_end)
			continue;
		vec_push(&r->ranges, (struct range){ start, end });
		*bytes = pgo_add_sat(*bytes, end - start);
	}
	if (next != 0)
		return fail_dwarf(r);
	return true;
}

static bool is_assembly(Dwarf_Die *root)
{
	Dwarf_Attribute attribute;
	Dwarf_Word language;

	return dwarf_formudata(dwarf_attr(root, DW_AT_language, &attribute), &language) == 0 &&
	       language == DW_LANG_Mips_Assembler;
}

static unsigned name_attribute(Dwarf_Die *root)
{
	if (dwarf_hasattr(root, DW_AT_dwo_name))
		return DW_AT_dwo_name;
	return dwarf_hasattr(root, DW_AT_GNU_dwo_name) ? DW_AT_GNU_dwo_name : DW_AT_name;
}

static bool read_roots(struct reader *r, Dwarf *dwarf)
{
	Dwarf_Off next;
	size_t header_size;
	int result;

	for (Dwarf_Off at = 0;
	     (result = dwarf_nextcu(dwarf, at, &next, &header_size, NULL, NULL, NULL)) == 0;
	     at = next) {
		struct dwarf_unit unit = { 0 };
		Dwarf_Die root;

		if (!dwarf_offdie(dwarf, at + header_size, &root))
			return fail_dwarf(r);
		if (dwarf_tag(&root) == DW_TAG_invalid)
			return fail_dwarf(r);
		if (dwarf_tag(&root) != DW_TAG_compile_unit &&
		    dwarf_tag(&root) != DW_TAG_skeleton_unit)
			continue;

		unsigned name = name_attribute(&root);

		unit.is_split = name != DW_AT_name;
		if (!read_string(r, &root, name, &unit.name) ||
		    !read_string(r, &root, DW_AT_producer, &unit.producer))
			return false;
		unit.is_assembly = is_assembly(&root);
		must_have(
			pgo_map_insert(&r->numbers, (uintptr_t)root.addr, 0, r->units->list.count));
		vec_push(&r->units->list, unit);
		vec_push(&r->roots, root);
	}
	if (result <= 0)
		return fail_dwarf(r);
	return true;
}

/* The total that a function's code belongs to, if its origin is outside its own unit; else NULL. */
static uint64_t *owner_of(struct reader *r, Dwarf_Die *function, bool *is_source_file)
{
	Dwarf_Die origin = *function, root;
	Dwarf_Attribute attribute;

	for (unsigned i = 0; i < MAX_ORIGIN_CHAIN && origin.cu == function->cu; i++) {
		if (!dwarf_attr(&origin, DW_AT_abstract_origin, &attribute))
			return NULL;
		if (attribute.form == DW_FORM_GNU_ref_alt || attribute.form == DW_FORM_ref_sup4 ||
		    attribute.form == DW_FORM_ref_sup8)
			return &r->units->shared_bytes;
		if (!dwarf_formref_die(&attribute, &origin))
			return NULL;
	}
	if (origin.cu == function->cu || !dwarf_diecu(&origin, &root, NULL, NULL))
		return NULL;

	const uint64_t *number = pgo_map_find(&r->numbers, (uintptr_t)root.addr, 0);

	*is_source_file |= number != NULL;
	return number ? &r->units->list.items[*number].code_bytes : &r->units->shared_bytes;
}

/* Gives the code of the functions in `parent` to the source files that they came from. */
static bool attribute_functions(struct reader *r, Dwarf_Die *parent, unsigned depth, bool *any)
{
	Dwarf_Die entry;
	int result = dwarf_child(parent, &entry);

	for (; result == 0; result = dwarf_siblingof(&entry, &entry)) {
		int tag = dwarf_tag(&entry);
		bool has_code = tag == DW_TAG_subprogram && (dwarf_hasattr(&entry, DW_AT_low_pc) ||
							     dwarf_hasattr(&entry, DW_AT_ranges));
		uint64_t *owner = has_code ? owner_of(r, &entry, any) : NULL;

		if (owner && !add_code(r, &entry, owner))
			return false;
		if ((tag == DW_TAG_namespace || tag == DW_TAG_module) &&
		    depth < MAX_NAMESPACE_DEPTH && !attribute_functions(r, &entry, depth + 1, any))
			return false;
	}
	if (result <= 0)
		return fail_dwarf(r);
	return true;
}

/*
 * Under GCC's LTO a source file's unit has no code, and the back end's units refer to it. Where the
 * producer is in the supplement, only such references tell the two kinds apart.
 */
static bool measure_unit(struct reader *r, Dwarf_Die *root, struct dwarf_unit *unit)
{
	bool is_lto = dwarf_units_is_lto_producer(unit->producer.text);
	uint64_t shared_bytes = r->units->shared_bytes;

	if (!dwarf_hasattr(root, DW_AT_low_pc) && !dwarf_hasattr(root, DW_AT_ranges))
		return true;
	if ((is_lto || unit->producer.supplement_offset.known) &&
	    !attribute_functions(r, root, 0, &is_lto))
		return false;
	if (is_lto)
		return true;
	r->units->shared_bytes = shared_bytes;
	return add_code(r, root, &unit->code_bytes);
}

static int by_start(const void *a, const void *b)
{
	return PGO_COMPARE(((const struct range *)a)->start, ((const struct range *)b)->start);
}

/* Afterwards they are sorted, and none touches another. Returns their size. */
static uint64_t join_ranges(struct reader *r)
{
	struct range *ranges = r->ranges.items;
	uint64_t bytes = 0;
	size_t kept = 0;

	pgo_vec_sort(&r->ranges, by_start);
	for (size_t i = 0; i < r->ranges.count; i++) {
		if (kept && ranges[i].start <= ranges[kept - 1].end)
			ranges[kept - 1].end = PGO_MAX(ranges[kept - 1].end, ranges[i].end);
		else
			ranges[kept++] = ranges[i];
	}
	r->ranges.count = kept;
	for (size_t i = 0; i < kept; i++)
		bytes += ranges[i].end - ranges[i].start;
	return bytes;
}

static bool is_described(const struct reader *r, uint64_t address)
{
	size_t after = pgo_vec_lower_bound(&r->ranges, &(struct range){ address + 1 }, by_start);

	return after && address < r->ranges.items[after - 1].end;
}

/* The start files, libgcc and libc_nonshared.a come without debug information on some systems. */
static bool is_from_toolchain(const char *name)
{
	if (*name == '_')
		return name[1] == '_' || strcmp(name, "_start") == 0 ||
		       pgo_starts_with(name, "_dl_");
	return strcmp(name, "atexit") == 0 || strcmp(name, "call_weak_fn") == 0;
}

/* Symbols leave out the padding and the linker's stubs, which are most of a small program. */
static bool measure_undescribed(struct reader *r)
{
	struct pgo_object *obj = r->obj;
	uint64_t described = join_ranges(r), bytes = 0;
	struct pgo_map counted = { 0 };

	if (!pgo_symbols_load(obj, r->budget.err))
		return false;
	if (pgo_object_is_relocatable(obj) || pgo_object_is_stripped(obj)) {
		for (size_t i = 0; i < obj->code.count; i++)
			bytes = pgo_add_sat(bytes, obj->sections[obj->code.items[i]].size);
		r->units->undescribed_bytes += bytes - PGO_MIN(bytes, described);
		return true;
	}
	for (size_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type == STT_FUNC &&
		    pgo_section_is_code(&obj->sections[symbol->section]) &&
		    !is_described(r, symbol->value) && !is_from_toolchain(symbol->name) &&
		    *(uint64_t *)must_have(pgo_map_insert(&counted, symbol->value, 0, i)) == i)
			bytes = pgo_add_sat(bytes, symbol->size);
	}
	pgo_map_deinit(&counted);
	r->units->undescribed_bytes = bytes;
	return true;
}

static bool read_units(struct reader *r, Elf *elf)
{
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);

	if (!dwarf)
		return fail_dwarf(r);
	r->budget.bytes = r->sections.size * MAX_DWARF_REREADING;

	bool ok = read_roots(r, dwarf);

	for (size_t i = 0; ok && i < r->roots.count; i++)
		ok = measure_unit(r, &r->roots.items[i], &r->units->list.items[r->first + i]);
	dwarf_end(dwarf);
	return ok && measure_undescribed(r);
}

/* The section holds a path, and then the build ID. */
static void read_supplement_link(struct reader *r)
{
	struct pgo_error ignored;
	struct pgo_bytes bytes, id;
	const char *path;

	if (!pgo_section_data(r->obj, pgo_section_named(r->obj, ".gnu_debugaltlink"), &bytes,
			      &ignored))
		return;

	struct pgo_cursor c = pgo_cursor_over(bytes, false, &ignored);

	if (!pgo_read_string(&c, "path", &path) ||
	    !pgo_read_bytes(&c, "build ID", pgo_cursor_left(&c), &id) || !id.size)
		return;

	char *hex = text_hex(id);

	r->units->supplement_path = intern_copy(r->budget.strings, path, strlen(path));
	r->units->supplement_id = intern_copy(r->budget.strings, hex, 2 * id.size);
	free(hex);
}

static void copy_part(uint8_t *copy, struct pgo_bytes image, uint64_t offset, uint64_t size)
{
	if (offset < image.size)
		memcpy(copy + offset, image.data + offset, PGO_MIN(size, image.size - offset));
}

/*
 * libelf must be able to write to the section headers, and the image may be read-only. The pages
 * of this copy that stay zero are never touched: the sections that matter are supplied apart.
 */
static uint8_t *copy_headers(const struct pgo_object *obj)
{
	const struct pgo_section *names = &obj->sections[obj->section_names];
	uint8_t *copy = memory_array(obj->image.size, 1);

	copy_part(copy, obj->image, 0, sizeof(Elf64_Ehdr));
	copy_part(copy, obj->image, obj->section_table, obj->section_count * sizeof(Elf64_Shdr));
	copy_part(copy, obj->image, names->offset, names->size);
	return copy;
}

bool dwarf_units_read(struct dwarf_units *units, struct pgo_object *obj, struct pgo_names *strings,
		      struct pgo_error *err)
{
	struct reader r = { obj, units, .sections.skip_lines = true,
			    .budget = { .strings = strings, .err = err },
			    .first = units->list.count };
	struct source_map map = { 0 };
	uint8_t *headers = copy_headers(obj);
	Elf *elf = elf_memory((char *)headers, obj->image.size);
	bool ok = false;

	if (elf)
		ok = dwarf_sections_prepare(obj, elf, &r.sections, &map, err) &&
		     read_units(&r, elf);
	else
		pgo_error_set_libelf(err, "cannot read the debug information");
	if (ok)
		read_supplement_link(&r);
	else
		units->list.count = r.first;
	elf_end(elf);
	free(headers);
	free(map.section_addresses);
	pgo_vec_deinit(&map.sections);
	pgo_arena_deinit(&r.sections.relocated);
	pgo_map_deinit(&r.budget.seen);
	pgo_map_deinit(&r.numbers);
	pgo_vec_deinit(&r.roots);
	pgo_vec_deinit(&r.ranges);
	return ok;
}

static bool supply_string(struct budget *budget, struct pgo_bytes debug_str,
			  struct unit_string *string)
{
	if (!string->supplement_offset.known)
		return true;
	if (string->supplement_offset.value >= debug_str.size || debug_str.data[debug_str.size - 1])
		return pgo_fail(budget->err, PGO_E_MALFORMED,
				"a string lies outside the supplementary file's .debug_str");
	return keep_string(budget, (const char *)debug_str.data + string->supplement_offset.value,
			   &string->text);
}

bool dwarf_units_supply(struct dwarf_units *units, struct pgo_bytes debug_str,
			struct pgo_names *strings, struct pgo_error *err)
{
	struct budget budget = { (uint64_t)debug_str.size * MAX_DWARF_REREADING, .strings = strings,
				 .err = err };
	bool ok = true;

	for (size_t i = 0; ok && i < units->list.count; i++)
		ok = supply_string(&budget, debug_str, &units->list.items[i].name) &&
		     supply_string(&budget, debug_str, &units->list.items[i].producer);
	units->supplement_path = units->supplement_id = NULL;
	pgo_map_deinit(&budget.seen);
	return ok;
}

void dwarf_units_deinit(struct dwarf_units *units)
{
	pgo_vec_deinit(&units->list);
}
