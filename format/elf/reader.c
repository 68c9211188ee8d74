/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/reader.h"

#include "base/writer.h"
#include "codec/record.h"
#include "elf/bolt.h"
#include "elf/gcc_functions.h"
#include "elf/relocations.h"

enum {
	LOONGARCH_ADD_ULEB128 = 107,
	LOONGARCH_SUB_ULEB128 = 108
};

struct pgo_reader {
	struct pgo_object *obj;
	uint32_t map; /* the open section, or PGO_NO_INDEX before the first */
	struct pgo_cursor cursor;
	pgo_relocations relocations;
	struct pgo_writer patched; /* the section's bytes, if relocations had to change them */
	struct pgo_record_buffer buffer;
	const char *damaged_function;
	size_t dropped; /* the pages of the section up to here */
};

struct pgo_reader *pgo_reader_create_unindexed(struct pgo_object *obj, struct pgo_error *err)
{
	/* The records can be read without these. */
	if (obj->maps.count && !pgo_gcc_functions_load(obj, err) && err->fault == PGO_E_NOMEM)
		return NULL;

	struct pgo_reader *reader = calloc(1, sizeof(*reader));

	if (reader)
		*reader = (struct pgo_reader){ .obj = obj, .map = PGO_NO_INDEX };
	else
		pgo_fail_nomem(err);
	return reader;
}

struct pgo_reader *pgo_reader_create(struct pgo_object *obj, struct pgo_error *err)
{
	if (obj->maps.count && !pgo_symbols_index(obj, err))
		return NULL;
	return pgo_reader_create_unindexed(obj, err);
}

void pgo_reader_destroy(struct pgo_reader *reader)
{
	if (!reader)
		return;
	pgo_vec_deinit(&reader->relocations);
	pgo_writer_deinit(&reader->patched);
	pgo_record_buffer_deinit(&reader->buffer);
	free(reader);
}

static const struct pgo_section *open_section(const struct pgo_reader *reader)
{
	return &reader->obj->sections[reader->obj->maps.items[reader->map]];
}

/* Adds to a ULEB128 without changing its length, as a linker does. */
static bool add_to_uleb(struct pgo_writer *w, uint64_t offset, uint64_t amount,
			struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(pgo_writer_bytes(w), false, err);
	uint64_t value;

	if (!pgo_seek(&c, "relocated number", offset) ||
	    !pgo_read_uleb(&c, "relocated number", &value))
		return false;
	value += amount;
	for (size_t at = (size_t)offset; at < c.at; at++, value >>= 7)
		pgo_patch_uint(w, at, (value & 0x7f) | (at + 1 < c.at ? 0x80 : 0), 1);
	return true;
}

/*
 * Where the linker may shorten code, sizes and offsets are relocated. RISC-V objects hold the
 * unrelaxed values already; LoongArch objects hold 0.
 */
static bool apply_differences(struct pgo_reader *reader, struct pgo_bytes *bytes,
			      struct pgo_error *err)
{
	reader->patched.bytes.count = 0;
	pgo_write_bytes(&reader->patched, bytes->data, bytes->size);
	if (reader->patched.failed)
		return pgo_fail_nomem(err);
	*bytes = pgo_writer_bytes(&reader->patched);
	for (size_t i = 0; i < reader->relocations.count; i++) {
		const struct pgo_relocation *relocation = &reader->relocations.items[i];
		uint64_t value = pgo_relocation_value(reader->obj, relocation, 0);
		bool adds = relocation->type == LOONGARCH_ADD_ULEB128;

		if ((adds || relocation->type == LOONGARCH_SUB_ULEB128) &&
		    !add_to_uleb(&reader->patched, relocation->offset, adds ? value : -value, err))
			return pgo_fail_within(err, "%s", open_section(reader)->name);
	}
	return true;
}

/* On failure the section is left open and empty. */
static bool enter_section(struct pgo_reader *reader, uint32_t map, struct pgo_error *err)
{
	struct pgo_object *obj = reader->obj;
	uint32_t index = obj->maps.items[map];
	struct pgo_bytes bytes;

	reader->map = map;
	reader->cursor = (struct pgo_cursor){ 0 };
	reader->dropped = 0;
	if (!pgo_section_data(obj, index, &bytes, err) ||
	    !pgo_relocations_read(obj, index, &reader->relocations, err))
		return false;
	if (obj->target.machine == EM_LOONGARCH && reader->relocations.count &&
	    !apply_differences(reader, &bytes, err))
		return false;
	reader->cursor = pgo_cursor_over(bytes, obj->target.big_endian, err);
	return true;
}

/*
 * The section comes from the relocation's symbol. sh_link cannot serve: it names one section of
 * many after "ld -r", and is 0 after gold and mold.
 */
static void locate(const struct pgo_reader *reader, struct pgo_range *range)
{
	const struct pgo_object *obj = reader->obj;

	if (!pgo_object_is_relocatable(obj)) {
		range->section = pgo_code_section_at(obj, range->address);
		return;
	}

	const struct pgo_relocation *relocation =
		pgo_relocation_at(&reader->relocations, range->address_field);

	if (relocation) {
		range->section = obj->symbols.items[relocation->symbol].section;
		range->address = pgo_relocation_value(obj, relocation, range->address);
	}
}

static uint32_t symbol_of(const struct pgo_reader *reader, const struct pgo_range *range)
{
	const struct pgo_object *obj = reader->obj;
	uint32_t symbol =
		range->section ? pgo_symbol_at(obj, range->section, range->address) : PGO_NO_INDEX;

	if (symbol != PGO_NO_INDEX && pgo_bolt_moved(obj, &obj->symbols.items[symbol]))
		return PGO_NO_INDEX;
	return symbol;
}

/* Overlays share their addresses, so there a function is told from the others by its size. */
static uint32_t symbol_in_overlay(const struct pgo_object *obj, uint32_t first,
				  struct pgo_range *range)
{
	static const unsigned max_aliases = 256;
	uint32_t index = first == PGO_NO_INDEX ? 0 : first;

	for (unsigned tried = 0; index && tried < max_aliases; tried++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[index];

		if (symbol->size == range->size &&
		    pgo_section_is_code(&obj->sections[symbol->section])) {
			range->section = symbol->section;
			return index;
		}
		index = symbol->next_alias;
	}
	return first;
}

static const char *name_of(const struct pgo_reader *reader, uint32_t symbol)
{
	return symbol == PGO_NO_INDEX ? NULL : reader->obj->symbols.items[symbol].name;
}

/* The damage came before the record's address, so look where an address can be. */
static const char *guess_damaged_function(const struct pgo_reader *reader)
{
	/* After the version, one or two bytes of features, and perhaps a range count. */
	static const size_t header_sizes[] = { 3, 2, 4 };
	struct pgo_error unused;
	struct pgo_cursor c = reader->cursor;

	c.err = &unused;
	for (size_t i = 0; i < PGO_LENGTH(header_sizes); i++) {
		struct pgo_range range = { .address_field = reader->cursor.at + header_sizes[i] };

		if (!pgo_seek(&c, "address", range.address_field) ||
		    !pgo_read_uint(&c, "address", reader->obj->target.address_size, &range.address))
			continue;
		locate(reader, &range);

		const char *name = name_of(reader, symbol_of(reader, &range));

		if (name)
			return name;
	}
	return NULL;
}

/* Even a nameless reader names the function whose record is damaged. */
static const char *find_damaged_function(const struct pgo_reader *reader)
{
	struct pgo_error unused;

	if (!pgo_symbols_index(reader->obj, &unused))
		return NULL;
	if (!reader->buffer.ranges.count)
		return guess_damaged_function(reader);
	return name_of(reader, symbol_of(reader, &reader->buffer.ranges.items[0]));
}

/* In an object, a range whose address no relocation covers shows that decoding lost its step. */
static bool check_relocated(const struct pgo_reader *reader, struct pgo_error *err)
{
	for (size_t i = 0; reader->relocations.count && i < reader->buffer.ranges.count; i++) {
		uint64_t field = reader->buffer.ranges.items[i].address_field;

		if (!pgo_relocation_at(&reader->relocations, field))
			return pgo_fail_field(err, PGO_E_MALFORMED, field, "address",
					      "it has no relocation");
	}
	return true;
}

static void drop_pages_behind(struct pgo_reader *reader)
{
	const struct pgo_cursor *c = &reader->cursor;

	if (c->at < reader->dropped + PGO_PAGE_WINDOW)
		return;
	pgo_object_drop_pages(reader->obj, (struct pgo_bytes){ c->data + reader->dropped,
							       c->at - reader->dropped });
	reader->dropped = c->at;
}

/* Finds the sections and the name of the record in the buffer, or of as much as was read. */
static void place_record(struct pgo_reader *reader, bool whole)
{
	struct pgo_record_buffer *buffer = &reader->buffer;
	struct pgo_record *record = &buffer->record;

	for (size_t i = 0; i < buffer->ranges.count; i++)
		locate(reader, &buffer->ranges.items[i]);
	if (buffer->ranges.count)
		record->symbol = symbol_of(reader, &buffer->ranges.items[0]);
	if (whole && reader->obj->has_overlays)
		record->symbol =
			symbol_in_overlay(reader->obj, record->symbol, &buffer->ranges.items[0]);
	record->name = name_of(reader, record->symbol);
	record->map = reader->map;
	reader->dropped = PGO_MIN(reader->dropped, (size_t)record->offset);
	drop_pages_behind(reader);
	record->from_gcc = whole && pgo_gcc_function_find(reader->obj, record,
							  &(struct pgo_gcc_function){ 0 });
}

static const struct pgo_record *read_record(struct pgo_reader *reader, struct pgo_error *err)
{
	const struct pgo_section *section = open_section(reader);
	struct pgo_record_buffer *buffer = &reader->buffer;
	struct pgo_record *record = &buffer->record;

	reader->cursor.err = err;

	bool ok = pgo_record_decode(&reader->cursor, section->type == SHT_LLVM_BB_ADDR_MAP,
				    reader->obj->target.address_size, buffer);

	place_record(reader, ok);
	if (ok && check_relocated(reader, err))
		return record;

	reader->damaged_function = find_damaged_function(reader);
	reader->cursor.at = reader->cursor.size;
	pgo_error_prefix(err, "%s", section->name);
	return NULL;
}

enum pgo_step pgo_reader_next(struct pgo_reader *reader, const struct pgo_record **ret,
			      struct pgo_error *err)
{
	reader->damaged_function = NULL;
	while (!pgo_cursor_left(&reader->cursor)) {
		uint32_t next = reader->map + 1;

		if (next >= reader->obj->maps.count)
			return PGO_STEP_END;
		if (!enter_section(reader, next, err))
			return PGO_STEP_ERROR;
	}
	*ret = read_record(reader, err);
	return *ret ? PGO_STEP_ITEM : PGO_STEP_ERROR;
}

struct pgo_bytes pgo_reader_peek(struct pgo_reader *reader)
{
	const struct pgo_cursor *c = &reader->cursor;
	uint32_t map = reader->map;
	struct pgo_error unused;

	/* pgo_reader_next meets the same failure again, and reports it. */
	if (!pgo_cursor_left(c) && map + 1 < reader->obj->maps.count &&
	    !enter_section(reader, map + 1, &unused))
		reader->map = map;
	if (!pgo_cursor_left(c))
		return (struct pgo_bytes){ 0 };
	return (struct pgo_bytes){ c->data + c->at, pgo_cursor_left(c) };
}

const struct pgo_record *pgo_reader_outlined(struct pgo_reader *reader,
					     struct pgo_outline_view outline)
{
	const struct pgo_outline *head = outline.head;
	struct pgo_record_buffer *buffer = &reader->buffer;
	struct pgo_cursor c = reader->cursor;
	struct pgo_error unused;

	c.err = &unused;
	buffer->ranges.count = 0;
	for (uint32_t i = 0; i < head->range_count; i++) {
		struct pgo_range range = {
			.address_field = reader->cursor.at + outline.ranges[i].address_field,
			.size = outline.ranges[i].size,
			.stated_block_count = outline.ranges[i].block_count,
		};

		if (!pgo_seek(&c, "address", range.address_field) ||
		    !pgo_read_uint(&c, "address", reader->obj->target.address_size,
				   &range.address) ||
		    !pgo_vec_push(&buffer->ranges, range))
			return NULL;
	}
	buffer->record = (struct pgo_record){
		.offset = reader->cursor.at,
		.bytes = { c.data + reader->cursor.at, head->size },
		.entry_count = { head->entry_count, head->flags & PGO_OUTLINE_HAS_ENTRY_COUNT },
		.ranges = buffer->ranges.items,
		.range_count = head->range_count,
	};
	place_record(reader, true);
	return check_relocated(reader, &unused) ? &buffer->record : NULL;
}

void pgo_reader_skip(struct pgo_reader *reader, const struct pgo_record *record)
{
	reader->cursor.at += record->bytes.size;
}

const struct pgo_record *pgo_reader_at(struct pgo_reader *reader, uint32_t map, uint64_t offset,
				       struct pgo_error *err)
{
	reader->damaged_function = NULL;
	if (map >= reader->obj->maps.count) {
		if (reader->obj->maps.count)
			pgo_error_set(err, PGO_E_MALFORMED,
				      "there is no block map section %u; the last is %zu", map,
				      reader->obj->maps.count - 1);
		else
			pgo_error_set(err, PGO_E_MALFORMED,
				      "the block map is gone, as after llvm-strip");
		return NULL;
	}
	if ((map != reader->map || !reader->cursor.size) && !enter_section(reader, map, err))
		return NULL;
	reader->cursor.err = err;
	if (pgo_seek(&reader->cursor, "record", offset))
		return read_record(reader, err);
	pgo_error_prefix(err, "%s", open_section(reader)->name);
	return NULL;
}

const char *pgo_reader_damaged_function(const struct pgo_reader *reader)
{
	return reader->damaged_function;
}

const struct pgo_object *pgo_reader_object(const struct pgo_reader *reader)
{
	return reader->obj;
}

struct pgo_block *pgo_reader_blocks(struct pgo_reader *reader)
{
	return reader->buffer.blocks.items;
}
