/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/input.h"

#include "base/cursor.h"
#include "base/map.h"
#include "base/mapping.h"
#include "codec/bitcode.h"
#include "elf/probes.h"
#include "elf/taken_addresses.h"
#include "elf/units.h"
#include "merge/hashes.h"
#include "merge/known_records.h"
#include "rules/findings.h"
#include "rules/scan.h"
#include "toolchain/runtimes.h"

/* Below, a function without an error parameter fails only for lack of memory. */
struct reading {
	struct merge_input *input;
	struct pgo_object *obj;
	struct pgo_scan scan;
	struct pgo_map entries; /* (offset, section) -> function */
};

static bool keep(struct merge_input *input, const char **text)
{
	if (!*text)
		return true;
	*text = pgo_arena_strdup(&input->inventory.arena, *text);
	return *text;
}

/* The order of ld.bfd's default script, which gold follows. */
static uint8_t rank_of(const char *section)
{
	static const char *const first[] = { ".text.unlikely", ".text.exit", ".text.startup",
					     ".text.hot" };
	size_t rank = 0;

	for (; rank < PGO_LENGTH(first); rank++)
		if (pgo_section_name_is_in(section, first[rank]))
			break;
	return (uint8_t)rank;
}

static bool is_grouped(const struct pgo_object *obj, const struct pgo_symbol *symbol)
{
	return obj->sections[symbol->section].flags & SHF_GROUP;
}

/* A global name is the surest to reach the output. */
static const struct pgo_symbol *best_name(const struct pgo_object *obj, uint32_t first)
{
	const struct pgo_symbol *all = obj->symbols.items;

	for (uint32_t i = first; i; i = all[i].next_alias)
		if (all[i].binding != STB_LOCAL)
			return &all[i];
	return &all[first];
}

static bool add_copy(void *user, const struct pgo_record *record, bool *check)
{
	struct reading *r = user;
	const struct pgo_outline *outline = r->scan.outline;
	const struct pgo_range *entry = &record->ranges[0];
	const char *section = r->obj->sections[entry->section].name;
	uint32_t index = (uint32_t)r->input->copies.count;
	const uint64_t *first = pgo_map_insert(&r->entries, entry->address, entry->section, index);
	struct merge_copy copy = { .fingerprint = outline ? outline->fingerprint
							  : merge_fingerprint(r->obj, record),
				   .section_hash = merge_name_hash(section),
				   .section = entry->section,
				   .rank = rank_of(section),
				   .local = true };

	(void)check;
	if (!first ||
	    (outline && !pgo_vec_push(&r->input->outline_keys, merge_outline_key(record->bytes))))
		return false;
	if (record->name && *first == index) {
		const struct pgo_symbol *symbol = best_name(r->obj, record->symbol);

		copy.local = symbol->binding == STB_LOCAL;
		copy.weak = symbol->binding == STB_WEAK || is_grouped(r->obj, symbol);
		copy.name_hash = copy.local ? merge_local_name_hash(r->obj, symbol)
					    : merge_name_hash(symbol->name);
	}
	return pgo_vec_push(&r->input->copies, copy);
}

static int by_name_hash(const void *left, const void *right)
{
	const struct merge_definition *a = left, *b = right;

	return PGO_COMPARE(a->name_hash, b->name_hash);
}

static bool read_symbols(struct reading *r)
{
	struct merge_input *input = r->input;

	for (size_t i = 1; i < r->obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &r->obj->symbols.items[i];

		if (symbol->type == STT_FILE && !input->source_file)
			input->source_file = symbol->name;
		if (symbol->type == STT_FUNC && symbol->section && !input->first_function)
			input->first_function = symbol->name;
		if (symbol->binding == STB_LOCAL || !symbol->defined)
			continue;
		if (!symbol->section) {
			input->has_common |= symbol->size != 0;
			continue;
		}

		const uint64_t *function =
			pgo_map_find(&r->entries, symbol->value, symbol->section);
		bool grouped = is_grouped(r->obj, symbol);
		struct merge_definition definition = {
			merge_name_hash(symbol->name),
			(uint32_t)symbol->size,
			function ? (uint32_t)*function : PGO_NO_INDEX,
			grouped || symbol->binding != STB_GLOBAL,
			grouped,
			!r->obj->maps.count && symbol->type == STT_FUNC &&
				pgo_placement_of(r->obj->sections[symbol->section].name) ==
					PGO_PLACED_PLAINLY
		};

		input->runtime |= toolchain_is_runtime_symbol(input->producer, symbol->name);
		if (!pgo_vec_push(&input->definitions, definition))
			return false;
	}
	pgo_vec_sort(&input->definitions, by_name_hash);
	return keep(input, &input->source_file) && keep(input, &input->first_function);
}

static void measure_code(struct merge_input *input, const struct pgo_object *obj)
{
	for (size_t i = 0; i < obj->code.count; i++) {
		const struct pgo_section *section = &obj->sections[obj->code.items[i]];
		uint64_t *placed = &input->placed_bytes[pgo_placement_of(section->name)];

		input->code_bytes = pgo_add_sat(input->code_bytes, section->size);
		*placed = pgo_add_sat(*placed, section->size);
	}
}

/* "ld -r" can join objects that have a block map with objects that have none. */
static void measure_unmapped(const struct reading *r)
{
	const struct pgo_object *obj = r->obj;
	size_t files = 0;

	for (size_t i = 1; i < obj->symbols.count && obj->symbols.items[i].binding == STB_LOCAL;
	     i++)
		files += obj->symbols.items[i].type == STT_FILE;
	for (uint32_t i = 1; files > 1 && r->input->copies.count && i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type == STT_FUNC && symbol->section &&
		    !pgo_map_find(&r->entries, symbol->value, symbol->section) &&
		    pgo_symbol_at(obj, symbol->section, symbol->value) == i)
			r->input->unmapped_bytes =
				pgo_add_sat(r->input->unmapped_bytes, symbol->size);
	}
}

static bool read_taken_names(struct merge_input *input, struct pgo_object *obj)
{
	struct pgo_taken_symbols taken;
	bool ok = pgo_taken_symbols_read(obj, &taken);

	input->lists_taken_names = taken.known;
	for (size_t i = 0; ok && i < taken.symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[taken.symbols.items[i]];

		if (symbol->type == STT_FUNC || !symbol->defined)
			ok = pgo_vec_push(&input->taken_names, merge_name_hash(symbol->name));
	}
	pgo_vec_deinit(&taken.symbols);
	return ok;
}

/* The first string of .comment. A damaged one is no concern of ours. */
static bool read_producer(struct merge_input *input, struct pgo_object *obj)
{
	uint32_t section = pgo_section_named(obj, ".comment");
	struct pgo_error err = { 0 };
	struct pgo_bytes bytes;

	if (!section || !pgo_section_data(obj, section, &bytes, &err))
		return err.fault != PGO_E_NOMEM;

	struct pgo_cursor c = pgo_cursor_over(bytes, false, &err);
	const char *text = "";

	while (!*text)
		if (!pgo_read_string(&c, "comment", &text))
			return true;
	input->producer = text;
	return keep(input, &input->producer);
}

/* Static functions of one name are not one function. */
static bool find_local_functions(const struct pgo_object *obj, struct pgo_map *name_hashes)
{
	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type == STT_FUNC && symbol->binding == STB_LOCAL &&
		    !pgo_map_insert(name_hashes, merge_name_hash(symbol->name), 0, 0))
			return false;
	}
	return true;
}

static bool read_checksums(struct merge_input *input, struct pgo_object *obj)
{
	pgo_probe_descriptors descriptors = { 0 };
	struct pgo_map locals = { 0 };
	struct pgo_error err;
	bool ok = pgo_probe_descriptors_read(obj, &descriptors, &err) ||
		  pgo_finding_add_damage(&input->inventory, NULL, &err);

	ok = ok && (!descriptors.count || find_local_functions(obj, &locals));
	for (size_t i = 0; ok && i < descriptors.count; i++) {
		const struct pgo_probe_descriptor *descriptor = &descriptors.items[i];
		const char *name =
			pgo_arena_text(&input->inventory.arena, (const char *)descriptor->name.data,
				       descriptor->name.size);
		struct merge_checksum checksum = { name, descriptor->guid, descriptor->checksum };

		ok = name && (pgo_map_find(&locals, merge_name_hash(name), 0) ||
			      pgo_starts_with(name, "_ZL") || strstr(name, "_GLOBAL__N_") ||
			      pgo_vec_push(&input->checksums, checksum));
	}
	pgo_map_deinit(&locals);
	pgo_vec_deinit(&descriptors);
	return ok;
}

static bool keep_names(struct merge_input *input)
{
	struct pgo_inventory *inventory = &input->inventory;

	for (size_t i = 0; i < inventory->functions.count; i++)
		if (!keep(input, &inventory->functions.items[i].name))
			return false;
	for (size_t i = 0; i < inventory->calls.count; i++)
		if (!keep(input, &inventory->calls.items[i].caller) ||
		    !keep(input, &inventory->calls.items[i].callee))
			return false;
	return true;
}

static bool is_slim(const struct pgo_object *obj)
{
	for (size_t i = 1; i < obj->symbols.count; i++)
		if (strcmp(obj->symbols.items[i].name, "__gnu_lto_slim") == 0)
			return true;
	return false;
}

/* A fat object can lack code too, if its source has only data. */
static enum merge_contents contents_of(const struct merge_input *input, struct pgo_object *obj)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (pgo_starts_with(obj->sections[i].name, ".gnu.lto_"))
			return !input->code_bytes && is_slim(obj) ? MERGE_IR : MERGE_FAT_GCC_LTO;
	return pgo_section_named(obj, PGO_FAT_LTO_SECTION) ? MERGE_FAT_LLVM_LTO
							   : MERGE_MACHINE_CODE;
}

static bool read_object(struct merge_input *input, struct pgo_object *obj)
{
	struct reading r = { input, obj };
	struct pgo_error err;

	r.scan = (struct pgo_scan){ .check = true,
				    .skip_summary = true,
				    .visit = add_copy,
				    .user = &r,
				    .outlines =
					    merge_linker_relaxes(obj) ? NULL : &input->outlines };
	measure_code(input, obj);

	bool ok = pgo_map_reserve(&r.entries, obj->maps.count) &&
		  pgo_vec_reserve(&input->copies, obj->maps.count) &&
		  pgo_scan_map(obj, &r.scan, &input->inventory, &err) &&
		  (input->inventory.damaged || pgo_symbols_load(obj, &err) ||
		   pgo_finding_add_damage(&input->inventory, NULL, &err)) &&
		  read_producer(input, obj) && read_symbols(&r) && read_checksums(input, obj) &&
		  keep_names(input) && (r.scan.facts.recorded || read_taken_names(input, obj));

	input->contents = contents_of(input, obj);
	input->facts = r.scan.facts;
	for (size_t i = 0; i < input->facts.units.count; i++)
		pgo_outlines_deinit(&input->facts.units.items[i].outlines);
	measure_unmapped(&r);
	pgo_map_deinit(&r.entries);
	return ok && keep(input, &input->facts.tally.instrumentation) &&
	       keep(input, &input->facts.tally.guessed_function);
}

static void release_image(struct merge_input *input)
{
	if (input->owns_image)
		pgo_mapping_deinit(&input->image);
}

/* A damaged symbol table is no concern of ours. */
static bool read_bitcode_source(struct merge_input *input)
{
	struct pgo_bitcode_symbols table;
	struct pgo_error unused;

	if (!pgo_bitcode_symbols_open(input->image, &table, &unused) || !table.source.size)
		return true;
	input->source_file = pgo_arena_text(&input->inventory.arena,
					    (const char *)table.source.data, table.source.size);
	return input->source_file;
}

static bool read_bitcode(struct merge_input *input)
{
	struct pgo_error err;

	input->contents = MERGE_IR;
	if (!pgo_bitcode_units(input->image, &input->facts.units, &err))
		return pgo_finding_add_damage(&input->inventory, NULL, &err);
	input->facts.recorded = input->facts.units.count != 0;
	return read_bitcode_source(input);
}

static bool read_elf(struct merge_input *input)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_create(input->image.data, input->image.size, &err);

	if (!obj)
		return pgo_finding_add_damage(&input->inventory, NULL, &err);

	bool ok = read_object(input, obj);

	pgo_object_destroy(obj);
	return ok;
}

void merge_input_read(struct merge_input *input)
{
	input->failed = pgo_is_bitcode(input->image) ? !read_bitcode(input) : !read_elf(input);
	release_image(input);
}

void merge_input_destroy(struct merge_input *input)
{
	release_image(input);
	pgo_inventory_deinit(&input->inventory);
	pgo_facts_deinit(&input->facts);
	pgo_vec_deinit(&input->copies);
	pgo_outlines_deinit(&input->outlines);
	pgo_vec_deinit(&input->outline_keys);
	pgo_vec_deinit(&input->definitions);
	pgo_vec_deinit(&input->checksums);
	pgo_vec_deinit(&input->taken_names);
	free(input);
}

const struct merge_definition *merge_input_definition(const struct merge_input *input,
						      uint64_t name_hash)
{
	struct merge_definition key = { .name_hash = name_hash };
	size_t at = pgo_vec_lower_bound(&input->definitions, &key, by_name_hash);

	return at < input->definitions.count && input->definitions.items[at].name_hash == name_hash
		       ? &input->definitions.items[at]
		       : NULL;
}
